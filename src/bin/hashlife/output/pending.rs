//! An output that is being written: a temporary file, then a sync, then a rename.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::Output;
use super::place::{Place, folder_of};
use crate::console::bar_line;
use crate::{signals, unfinished};

const BUFFER: usize = 1 << 16;
const SUFFIX: &str = ".hashlife-tmp";

/// A buffered output. If it is a file, dropping it leaves the old one as it was.
pub struct Pending {
    writer: BufWriter<Encoder>,
    sync: bool,
    failure: String,
}

impl Pending {
    pub(super) fn open(place: Place, output: &Output) -> io::Result<Self> {
        let sink = match place {
            Place::Stdout => Sink::Stdout,
            Place::Stream(path) => Sink::Stream(OpenOptions::new().append(true).open(path)?),
            Place::File(path) => {
                signals::catch();
                Sink::File(Temporary::beside(&path)?, path)
            }
        };
        let encoder = match output.gzip {
            // Higher levels take several times as long over patterns, for a few percent.
            true => Encoder::Gzip(Box::new(GzEncoder::new(sink, Compression::new(3)))),
            false => Encoder::Plain(sink),
        };
        Ok(Self {
            writer: BufWriter::with_capacity(BUFFER, encoder),
            sync: output.sync,
            failure: output.failure(),
        })
    }

    /// Flushes the output, and puts a file in its place.
    pub fn commit(self) -> Result<()> {
        let commit = || {
            let mut sink = match self.writer.into_inner()? {
                Encoder::Plain(sink) => sink,
                Encoder::Gzip(encoder) => encoder.finish()?,
            };
            sink.flush()?;
            match sink {
                Sink::File(temporary, path) => temporary.replace(&path, self.sync),
                Sink::Stdout | Sink::Stream(_) => Ok(()),
            }
        };
        commit().context(self.failure)
    }
}

impl Write for Pending {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

enum Encoder {
    Plain(Sink),
    Gzip(Box<GzEncoder<Sink>>),
}

impl Write for Encoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(sink) => sink.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(sink) => sink.flush(),
            Self::Gzip(encoder) => encoder.flush(),
        }
    }
}

enum Sink {
    Stdout,
    Stream(File),
    File(Temporary, PathBuf),
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => bar_line::make_way_for_stdout(|| io::stdout().write(bytes)),
            Self::Stream(file) | Self::File(Temporary { file, .. }, _) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout => bar_line::make_way_for_stdout(|| io::stdout().flush()),
            Self::Stream(_) | Self::File(..) => Ok(()),
        }
    }
}

/// A hidden file that is deleted when dropped, unless it has been renamed.
struct Temporary {
    file: File,
    path: PathBuf,
}

impl Temporary {
    /// Creates it in the folder of `target`, with the owner and permissions that `target` has.
    fn beside(target: &Path) -> io::Result<Self> {
        let old = fs::metadata(target).ok();
        if old.is_some() {
            // A rename would replace a write-protected file without a word.
            OpenOptions::new().write(true).open(target)?;
        }
        let mut unfinished = unfinished::files();
        let (file, path) = tempfile::Builder::new()
            .prefix(&prefix(target))
            .suffix(SUFFIX)
            .disable_cleanup(true)
            .make_in(folder_of(target), |path| File::create_new(path))?
            .keep()?;
        unfinished.push(path.clone());
        drop(unfinished);

        // Not every file system has locks, owners or permissions.
        let _ = file.try_lock();
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, None, Some(old.gid()));
                let _ = fchown(&file, Some(old.uid()), None);
            }
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file, path })
    }

    fn replace(self, target: &Path, sync: bool) -> io::Result<()> {
        if sync {
            self.file.sync_all()?;
        }
        fs::rename(&self.path, target)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        unfinished::files().retain(|path| *path != self.path);
    }
}

/// The start of the temporary names for `target`, short enough for any file system.
fn prefix(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.", name.chars().take(50).collect::<String>())
}

/// Finds out now whether `target` could be replaced later.
pub(super) fn rehearse(target: &Path) -> io::Result<()> {
    match Temporary::beside(target) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(io::Error::other(format!("there is no folder {}", folder_of(target).display())))
        }
        result => result.map(drop),
    }
}

/// Deletes the temporary files for `target` that hold data, and that no process has locked.
pub(super) fn sweep(target: &Path) {
    let prefix = prefix(target);
    for entry in fs::read_dir(folder_of(target)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(&prefix)
            && name.ends_with(SUFFIX)
            && entry.metadata().is_ok_and(|metadata| metadata.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
