//! How a universe is set up, and the defaults that suit this machine.

use std::sync::OnceLock;

use crate::engine::Tuning;
use crate::{Engine, Kernel};

/// Settings for [`Universe::with_options`](crate::Universe::with_options). None changes any cell.
///
/// ```
/// use hashlife::{Options, Universe};
///
/// let universe = Universe::with_options(Options::default().threads(1).memory(256 << 20))?;
/// assert_eq!(universe.threads(), 1);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) threads: Option<usize>,
    pub(crate) memory: Option<u64>,
    pub(crate) engine: Engine,
    pub(crate) kernel: Option<Kernel>,
    pub(crate) tuning: Tuning,
}

impl Options {
    /// The most threads that a run uses. Small jobs use one.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// A hard cap, in bytes, on the universe's tables and on the work done in it. At least 1 MiB.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// The algorithm.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The instruction set. The default is the one that the environment variable
    /// `HASHLIFE_KERNEL` names, or else the fastest.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel: Some(kernel), ..self }
    }

    /// Every core that this process may use.
    pub fn default_threads() -> usize {
        static THREADS: OnceLock<usize> = OnceLock::new();
        *THREADS.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Half the memory of the machine, or of this process's control group if that has less.
    pub fn default_memory() -> u64 {
        static MEMORY: OnceLock<u64> = OnceLock::new();
        *MEMORY.get_or_init(|| available_memory().map_or(1 << 30, |bytes| (bytes / 2).max(1 << 20)))
    }
}

#[cfg(not(target_os = "linux"))]
fn available_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

#[cfg(target_os = "linux")]
fn available_memory() -> Option<u64> {
    linux_memory(|path| std::fs::read_to_string(path).ok())
}

/// The least of the machine's memory and the limits on this process's groups and their parents.
#[cfg(any(target_os = "linux", test))]
fn linux_memory(read: impl Fn(&std::path::Path) -> Option<String>) -> Option<u64> {
    use std::path::Path;

    let mut limits = Vec::new();
    let meminfo = read(Path::new("/proc/meminfo")).unwrap_or_default();
    if let Some(total) = meminfo.lines().find_map(|line| line.strip_prefix("MemTotal:")) {
        limits.extend(total.trim_end_matches("kB").trim().parse::<u64>().map(|kib| kib << 10));
    }
    for line in read(Path::new("/proc/self/cgroup")).unwrap_or_default().lines() {
        let (mount, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
                ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group)
            }
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let limit = read(&Path::new(mount).join(group).join(file));
            limits.extend(limit.and_then(|text| text.trim().parse::<u64>().ok()));
        }
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    use super::linux_memory;

    fn memory_with(files: &[(&str, &str)]) -> Option<u64> {
        let meminfo = [("/proc/meminfo", "MemTotal:        8388608 kB\nMemFree: 5 kB\n")];
        linux_memory(|path| {
            let file = files.iter().chain(&meminfo).find(|(name, _)| path.as_os_str() == *name);
            file.map(|(_, text)| text.to_string())
        })
    }

    #[cfg(unix)]
    #[test]
    fn the_tightest_control_group_sets_the_memory() {
        assert_eq!(memory_with(&[]), Some(8 << 30));
        let version_2 = [
            ("/proc/self/cgroup", "0::/jobs/7\n"),
            ("/sys/fs/cgroup/jobs/7/memory.max", "max\n"),
            ("/sys/fs/cgroup/jobs/memory.max", "1000000\n"),
        ];
        assert_eq!(memory_with(&version_2), Some(1_000_000));
        let version_1 = [
            ("/proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/a\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "2000000\n"),
        ];
        assert_eq!(memory_with(&version_1), Some(2_000_000));
    }
}
