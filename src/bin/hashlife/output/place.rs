//! What an output path leads to.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};

/// Linux gives up at the same depth.
const MAX_LINKS: usize = 40;

pub enum Place {
    Stdout,
    /// A pipe, a device or an open descriptor: it is written to, never replaced.
    Stream(PathBuf),
    /// A regular file, which need not exist, at the end of any symbolic links.
    File(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            if ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new).contains(&&*path) {
                return Ok(Self::Stdout);
            }
            if path.to_string_lossy().ends_with(is_separator) {
                return Err(ErrorKind::IsADirectory.into());
            }
            let kind = match fs::symlink_metadata(&path) {
                Ok(metadata) => metadata.file_type(),
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::File(path)),
                Err(error) => return Err(error),
            };
            // A descriptor's link names a file that its owner would lose hold of in a rename.
            let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc");
            if kind.is_dir() {
                return Err(ErrorKind::IsADirectory.into());
            } else if is_descriptor || !(kind.is_file() || kind.is_symlink()) {
                return Ok(Self::Stream(path));
            } else if kind.is_file() {
                return Ok(Self::File(path));
            }
            path = folder_of(&path).join(fs::read_link(&path)?);
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    pub fn canonical_file(&self) -> Option<PathBuf> {
        let Self::File(path) = self else { return None };
        Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?))
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
