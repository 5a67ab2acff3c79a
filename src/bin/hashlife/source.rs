//! What a PATTERN argument stands for: a file, stdin, an apgcode or a bundled pattern.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, bail};
use hashlife::format::{self, Bundled, Loaded, ReadOptions};
use hashlife::{Control, Rule, Universe};

use crate::{checkpoint, console, text};

const BUFFER: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    argument: &'a Path,
    kind: Kind<'a>,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Stdin,
    File,
    /// A pipe or a device.
    Stream,
    Apgcode(&'a str),
    Bundled(&'static Bundled),
}

impl<'a> Source<'a> {
    /// A file that exists always wins over a name.
    pub fn find(argument: &'a Path) -> Result<Self> {
        if argument == Path::new("-") {
            return Ok(Self { argument, kind: Kind::Stdin });
        }
        let word = argument.to_str().unwrap_or_default();
        let named = || match format::find_bundled(word) {
            Some(bundled) => Some(Kind::Bundled(bundled)),
            None => format::is_apgcode(word).then_some(Kind::Apgcode(word)),
        };
        let name = || label(argument);
        let kind = match fs::metadata(argument) {
            Ok(metadata) if metadata.is_file() => Kind::File,
            Ok(metadata) if !metadata.is_dir() => Kind::Stream,
            Ok(_) => named().with_context(|| format!("{}: it is a folder", name()))?,
            Err(error) => match named() {
                Some(kind) => kind,
                None if error.kind() == ErrorKind::NotFound => {
                    bail!("{}: no such file{}", name(), suggestion(word))
                }
                None => return Err(error).context(name()),
            },
        };
        Ok(Self { argument, kind })
    }

    pub fn name(&self) -> String {
        label(self.argument)
    }

    /// Whether it can be read twice.
    pub fn is_repeatable(&self) -> bool {
        !matches!(self.kind, Kind::Stdin | Kind::Stream)
    }

    /// Says what the user may not expect of it.
    pub fn announce(&self) {
        match self.kind {
            Kind::Bundled(bundled) => {
                console::note(format_args!("using the bundled pattern {}", bundled.name));
            }
            Kind::Stdin if io::stdin().is_terminal() => {
                console::note("paste a pattern, then press Ctrl-D");
            }
            _ => {}
        }
    }

    /// The bytes of a file or a stream; `None` for a name.
    pub fn open(&self) -> io::Result<Option<Box<dyn BufRead>>> {
        Ok(match self.kind {
            Kind::Stdin => Some(Box::new(BufReader::with_capacity(BUFFER, io::stdin()))),
            Kind::File | Kind::Stream => {
                Some(Box::new(BufReader::with_capacity(BUFFER, File::open(self.argument)?)))
            }
            Kind::Apgcode(_) | Kind::Bundled(_) => None,
        })
    }

    /// Reads the pattern. It prints nothing, and its errors name the source.
    pub fn load(
        &self,
        universe: &Universe,
        rule: Option<&Rule>,
        control: &Control,
    ) -> Result<Loaded> {
        let options = read_options(rule);
        let read = |reader: &mut dyn BufRead| format::read(universe, reader, &options, control);
        let mut loaded = match self.kind {
            Kind::Stdin => read(&mut BufReader::with_capacity(BUFFER, io::stdin())),
            Kind::Apgcode(code) => read(&mut code.as_bytes()),
            Kind::Bundled(bundled) => read(&mut bundled.text.as_bytes()),
            Kind::File | Kind::Stream => format::open(universe, self.argument, &options, control),
        }
        .with_context(|| self.name())?;
        if matches!(self.kind, Kind::File) {
            loaded.warnings.extend(checkpoint::doubt(self.argument, &loaded.pattern));
        }
        loaded.pattern = checkpoint::without_header(loaded.pattern);
        Ok(loaded)
    }
}

pub fn read_options(rule: Option<&Rule>) -> ReadOptions {
    match rule {
        Some(rule) => ReadOptions::default().rule(rule.clone()),
        None => ReadOptions::default(),
    }
}

/// What messages call a PATTERN argument.
pub fn label(argument: &Path) -> String {
    match argument.to_string_lossy() {
        name if name == "-" => "stdin".to_owned(),
        name => text::safe(&name),
    }
}

/// For a bare name that is no file: the bundled pattern that was perhaps meant.
fn suggestion(word: &str) -> String {
    if word.contains(std::path::is_separator) {
        return String::new();
    }
    let word = word.to_lowercase();
    let stem = word.split('.').next().unwrap_or_default();
    let likeness = |name: &str| {
        let is_part = stem.len() >= 3 && name.contains(stem);
        strsim::jaro_winkler(stem, name).max(if is_part { 0.85 } else { 0.0 })
    };
    let scored = format::bundled().iter().map(|bundled| (likeness(bundled.name), bundled.name));
    match scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, name)) => format!("; did you mean the bundled pattern `{name}`?"),
        None => ", and `hashlife patterns` lists no such name".to_owned(),
    }
}
