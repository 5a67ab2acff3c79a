//! Checkpoints: macrocells with two extra comments, which `docs/long-runs.md` specifies.
//!
//! The header says which run the file belongs to. The last line is a checksum of all before it,
//! since a macrocell that has lost its end is still a macrocell, of another pattern.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use flate2::{Crc, CrcWriter};
use hashlife::format::{self, Format, ReadOptions};
use hashlife::{Control, Pattern};

use crate::failure::usage;
use crate::output::Output;
use crate::signals::Shield;

const VERSION: &str = "1";
const HEADER: &str = "hashlife-checkpoint ";
const TRAILER: &str = "hashlife-checksum ";

/// Longer lines are checked in pieces. A header is far shorter.
const LONGEST_LINE: u64 = 1 << 16;

/// The checkpoint file of one run.
#[derive(Clone)]
pub struct Checkpoint {
    output: Output,
    header: Header,
}

/// The pattern that a run began with.
#[derive(Clone)]
struct Header {
    cells: String,
    generation: String,
    rule: String,
}

impl Checkpoint {
    /// Checks that `path` can be written, for a run that begins with `start`.
    pub fn new(path: &Path, start: &Pattern) -> Result<Self> {
        let output = Output::new(path, Some("mc"), &["mc"])?;
        if output.is_stdout() || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(usage(format!("--checkpoint {} is not a regular file", path.display())));
        }
        output.sweep();
        let header = Header {
            cells: format!("{:032x}", start.fingerprint()?),
            generation: start.generation().to_string(),
            rule: start.rule().to_string(),
        };
        Ok(Self { output, header })
    }

    pub fn path(&self) -> &Path {
        self.output.path()
    }

    /// Where the run from `start` has got to, if the file exists.
    pub fn load(&self, start: &Pattern, control: &Control) -> Result<Option<Pattern>> {
        let load = || {
            let file = match File::open(self.path()) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                file => file?,
            };
            self.header.expect_same(&verify(file)?)?;
            let options = ReadOptions::default().rule(start.rule().clone());
            let loaded = format::open(start.universe(), self.path(), &options, control)?;
            anyhow::Ok(Some(loaded.pattern.with_metadata(start.metadata().clone())))
        };
        load().with_context(|| format!("cannot carry on from {}", self.path().display()))
    }

    /// Replaces the file. A signal does not interrupt this.
    pub fn save(&self, pattern: &Pattern) -> Result<()> {
        let _shield = Shield::raise();
        let mut metadata = pattern.metadata().clone();
        metadata.comments.insert(0, self.header.comment());
        let pattern = pattern.with_metadata(metadata);
        self.output.write(|writer| {
            let mut summed = CrcWriter::new(writer);
            format::write(&pattern, Format::Macrocell, &mut summed, &Control::new())?;
            let trailer = trailer(summed.crc());
            Ok(summed.into_inner().write_all(trailer.as_bytes())?)
        })
    }
}

impl Header {
    fn comment(&self) -> String {
        let Self { cells, generation, rule } = self;
        format!("{HEADER}version={VERSION} cells={cells} generation={generation} rule={rule}")
    }

    fn parse(fields: &str) -> Result<Self> {
        let field = |key: &str| {
            let mut pairs = fields.split_whitespace().filter_map(|pair| pair.split_once('='));
            let (_, value) = pairs.find(|pair| pair.0 == key).context("its header is damaged")?;
            anyhow::Ok(value.to_owned())
        };
        let version = field("version")?;
        ensure!(version == VERSION, "it has version {version}, and this program reads {VERSION}");
        Ok(Self { cells: field("cells")?, generation: field("generation")?, rule: field("rule")? })
    }

    fn expect_same(&self, found: &Self) -> Result<()> {
        ensure!(found.rule == self.rule, "it is of a run under {}, not {}", found.rule, self.rule);
        ensure!(
            (&found.cells, &found.generation) == (&self.cells, &self.generation),
            "it is of a run that began with another pattern"
        );
        Ok(())
    }
}

fn trailer(crc: &Crc) -> String {
    format!("#C {TRAILER}crc32={:08x}\n", crc.sum())
}

/// Reads the whole file, in constant memory, and returns its header if it is intact.
fn verify(file: File) -> Result<Header> {
    let mut file = BufReader::new(file);
    let mut reader: Box<dyn BufRead> = match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(BufReader::new(MultiGzDecoder::new(file))),
        _ => Box::new(file),
    };
    let mut next = |line: &mut Vec<u8>| -> io::Result<bool> {
        line.clear();
        Ok(reader.by_ref().take(LONGEST_LINE).read_until(b'\n', line)? > 0)
    };
    let (mut header, mut crc) = (None, Crc::new());
    let (mut line, mut last) = (Vec::new(), Vec::new());
    while next(&mut line).context("it is damaged")? {
        crc.update(&last);
        if header.is_none() {
            let text = String::from_utf8_lossy(&line);
            let fields = text.strip_prefix("#C ").and_then(|text| text.strip_prefix(HEADER));
            header = fields.map(Header::parse).transpose()?;
        }
        std::mem::swap(&mut line, &mut last);
    }
    let Some(header) = header else { bail!("it is not a checkpoint") };
    ensure!(last == trailer(&crc).as_bytes(), "it is damaged or cut short");
    Ok(header)
}

fn is_ours(comment: &str) -> bool {
    comment.starts_with(HEADER) || comment.starts_with(TRAILER)
}

/// A warning, if `pattern` was read from a checkpoint that is not intact.
pub fn doubt(path: &Path, pattern: &Pattern) -> Option<String> {
    pattern.metadata().comments.iter().find(|comment| is_ours(comment))?;
    let cause = verify(File::open(path).ok()?).err()?;
    Some(format!("this checkpoint may not hold the cells that were saved: {cause:#}"))
}

/// `pattern` without a checkpoint's comments, which would be untrue of anything made from it.
pub fn without_header(pattern: Pattern) -> Pattern {
    if !pattern.metadata().comments.iter().any(|comment| is_ours(comment)) {
        return pattern;
    }
    let mut metadata = pattern.metadata().clone();
    metadata.comments.retain(|comment| !is_ours(comment));
    pattern.with_metadata(metadata)
}
