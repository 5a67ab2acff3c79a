//! Where results are written. Paths are checked before the work, and files are written whole or
//! not at all.

mod pending;
mod place;

use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hashlife::format::{self, Format};
use hashlife::{Control, Pattern};

pub use self::pending::Pending;
use self::place::Place;
use crate::failure::usage;
use crate::text;

/// The extensions that patterns are saved under.
pub const PATTERN_KINDS: &[&str] = &["rle", "mc", "cells", "lif"];

/// The value of one `-o`.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    kind: String,
    gzip: bool,
    is_stdout: bool,
    sync: bool,
}

impl Output {
    /// Checks that `path` can be written, and as one of `kinds`.
    ///
    /// An extension among `kinds` decides. Otherwise `format` does, and a stream without either
    /// gets the first of `kinds`.
    pub fn new(path: &Path, format: Option<&str>, kinds: &[&str]) -> Result<Self> {
        let known = |kind: &str| kinds.contains(&kind);
        let choices = || kinds.join(", ");
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (stem, gzip) = without_gz(&name);
        let extension = stem.rsplit_once('.').map(|(_, extension)| extension);
        let format = format.map(|format| format.trim_start_matches('.').to_lowercase());
        let format = format.as_deref().map(without_gz);
        if let Some((kind, _)) = format.filter(|(kind, _)| !known(kind)) {
            return Err(usage(format!("--format {kind} is not one of {}", choices())));
        }

        let mut output =
            Self { path: path.into(), kind: String::new(), gzip, is_stdout: false, sync: true };
        let place = Place::of(&output.numbered(0).path).with_context(|| output.failure())?;
        output.is_stdout = matches!(place, Place::Stdout);
        output.kind = match (extension.filter(|kind| known(kind)), format, &place) {
            (Some(kind), ..) => kind,
            (None, Some((kind, gzip)), _) => {
                output.gzip |= gzip;
                kind
            }
            (None, None, Place::Stdout | Place::Stream(_)) => kinds[0],
            (None, None, Place::File(_)) => {
                let (path, choices) = (path.display(), choices());
                return Err(usage(format!(
                    "cannot tell what to write to {path}: its extension, or --format, \
                     must be one of {choices}"
                )));
            }
        }
        .to_owned();
        if let Place::File(file) = place {
            pending::rehearse(&file).with_context(|| output.failure())?;
        }
        Ok(output)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The extension that picks the format, in lower case and without `.gz`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    pub fn is_stdout(&self) -> bool {
        self.is_stdout
    }

    /// Whether the file's name holds `%d` or the like of `%05d`.
    pub fn is_numbered(&self) -> bool {
        self.file_name().and_then(placeholder).is_some()
    }

    /// The output with `number` in the place of its `%05d`, if it has one.
    pub fn numbered(&self, number: impl ToString) -> Self {
        let mut output = self.clone();
        let name = self.file_name().unwrap_or_default();
        if let Some((range, width)) = placeholder(name) {
            let (before, after) = (&name[..range.start], &name[range.end..]);
            output.path.set_file_name(format!("{before}{:0>width$}{after}", number.to_string()));
        }
        output
    }

    /// The output without the wait for the disk, for frames by the hundred. A file is still whole
    /// or absent after a kill or a full disk, but perhaps not after a power cut.
    pub fn unsynced(self) -> Self {
        Self { sync: false, ..self }
    }

    /// Opens the output. A file takes its place only when it is committed.
    pub fn create(&self) -> Result<Pending> {
        let open = || Pending::open(Place::of(&self.path)?, self);
        open().with_context(|| self.failure())
    }

    /// Creates the output, fills it and commits it.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut pending = self.create()?;
        fill(&mut pending).with_context(|| self.failure())?;
        pending.commit()
    }

    /// Writes `pattern`, for one of [`PATTERN_KINDS`].
    pub fn save(&self, pattern: &Pattern, control: &Control) -> Result<()> {
        self.write(|writer| {
            let format = Format::from_extension(&self.kind).context("it is no pattern format")?;
            let is_shown = self.is_stdout && io::stdout().is_terminal();
            let pattern = if is_shown { &safe_to_show(pattern) } else { pattern };
            Ok(format::write(pattern, format, writer, control)?)
        })
    }

    /// Deletes what killed processes left of their attempts at this file.
    pub fn sweep(&self) {
        if let Ok(Place::File(file)) = Place::of(&self.path) {
            pending::sweep(&file);
        }
    }

    /// Whether writing one would replace the other.
    pub fn collides_with(&self, other: &Path) -> bool {
        let file = |path| Place::of(path).ok()?.canonical_file();
        file(&self.path).is_some_and(|this| Some(this) == file(other))
    }

    fn file_name(&self) -> Option<&str> {
        self.path.file_name()?.to_str()
    }

    fn failure(&self) -> String {
        if self.is_stdout {
            return "cannot write to stdout".to_owned();
        }
        format!("cannot write {}", self.path.display())
    }
}

/// `pattern` with the control characters of its description spelled out.
fn safe_to_show(pattern: &Pattern) -> Pattern {
    let mut about = pattern.metadata().clone();
    for words in about.name.iter_mut().chain(&mut about.author).chain(&mut about.comments) {
        *words = text::safe(words);
    }
    pattern.with_metadata(about)
}

fn without_gz(name: &str) -> (&str, bool) {
    name.strip_suffix(".gz").map_or((name, false), |stem| (stem, true))
}

/// Where the first `%d` or `%05d` in `name` is, and its width.
fn placeholder(name: &str) -> Option<(Range<usize>, usize)> {
    name.match_indices('%').find_map(|(start, _)| {
        let (digits, _) = name[start + 1..].split_once('d')?;
        let is_width = digits.len() <= 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_width.then(|| (start..start + digits.len() + 2, digits.parse().unwrap_or(0)))
    })
}
