//! Turns the bytes of a file into text with `\n` line ends, a chunk at a time.

mod gzip;
mod mapped;
mod signature;
mod wide;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::path::Path;

use memchr::{memchr, memchr_iter, memrchr};

use crate::{Control, Error, Result};

/// How much is taken from the input at once. It stays in the second-level cache.
const CHUNK: usize = 1 << 16;

/// How far a reader may look ahead, and so the longest line that is seen whole.
pub(super) const WINDOW: usize = 1 << 16;

/// Browsers and servers sometimes compress a `.gz` file once more.
const MAX_GZIP_LAYERS: usize = 3;

/// Text in a row that may hold no cell and no node. A small gzip file can unpack to terabytes.
const MAX_IDLE: usize = 4 << 20;

type Input<'a> = Box<dyn BufRead + 'a>;

/// Text with a cursor that knows its line and column.
pub(super) struct Source<'a> {
    input: Input<'a>,
    control: Control,
    buffer: Vec<u8>,
    cursor: usize,
    /// The place of `buffer[counted]`, from 0. Lines are counted in bulk, when somebody asks.
    counted: usize,
    line: u64,
    column: u64,
    /// Carriage returns just read. With a line feed after them they are all one line end.
    returns: usize,
    /// Bytes read since a reader last found something.
    idle: usize,
    ended: bool,
}

impl<'a> Source<'a> {
    /// Maps the file where it can. `threads` may allow a second thread to inflate it.
    pub fn open(path: &Path, threads: usize, control: &Control) -> Result<Self> {
        let file = File::open(path)?;
        let Some(mut mapped) = mapped::Mapped::new(&file) else {
            return Self::new(BufReader::with_capacity(CHUNK, file), control);
        };
        if threads > 1 && mapped.len() >= gzip::WORTH_A_THREAD && gzip::begins(mapped.fill_buf()?) {
            return Self::new(gzip::inflate_ahead(mapped)?, control);
        }
        Self::new(mapped, control)
    }

    pub fn new(input: impl BufRead + 'a, control: &Control) -> Result<Self> {
        let (mut head, mut input) = look_ahead(Box::new(input))?;
        for _ in 0..MAX_GZIP_LAYERS {
            if gzip::begins(&head) {
                (head, input) = look_ahead(Box::new(gzip::inflate(input)))?;
            }
        }
        if let Some(kind) = signature::identify(&head) {
            return Err(refusal(format!("not a pattern, but {kind}")));
        }
        if let Some(encoding) = wide::Encoding::detect(&head) {
            input = Box::new(BufReader::new(wide::Narrowed::new(input, encoding)));
        }
        let (control, buffer) = (control.clone(), Vec::new());
        let (cursor, counted, line, column, returns, idle) = (0, 0, 0, 0, 0, 0);
        Ok(Self {
            input,
            control,
            buffer,
            cursor,
            counted,
            line,
            column,
            returns,
            idle,
            ended: false,
        })
    }

    /// What has been read from the input and not yet consumed.
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.cursor..]
    }

    pub fn consume(&mut self, bytes: usize) {
        self.cursor += bytes;
    }

    /// Notes that the text so far was of use. Without this, reading soon fails.
    pub fn progressed(&mut self) {
        self.idle = 0;
    }

    /// Makes [`rest`](Self::rest) longer, or returns false at the end of the input.
    pub fn fill(&mut self) -> Result<bool> {
        self.count_lines();
        self.buffer.drain(..self.cursor);
        (self.cursor, self.counted) = (0, 0);
        let before = self.buffer.len();
        while self.buffer.len() == before && !self.ended {
            self.control.check()?;
            if self.idle > MAX_IDLE {
                let (line, limit) = (self.line(), MAX_IDLE >> 20);
                return Err(Error::Limit(format!(
                    "line {line}: more than {limit} MiB of text in a row hold no cell, which is the limit"
                )));
            }
            let chunk = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                chunk => chunk.map_err(read_failure)?,
            };
            let chunk = &chunk[..chunk.len().min(CHUNK)];
            let taken = append_text(&mut self.buffer, chunk, &mut self.returns);
            self.ended = chunk.is_empty();
            self.idle += taken;
            self.input.consume(taken);
        }
        Ok(self.buffer.len() > before)
    }

    /// The next `bytes` bytes, or fewer if the input ends first.
    pub fn peek(&mut self, bytes: usize) -> Result<&[u8]> {
        while self.rest().len() < bytes && self.fill()? {}
        Ok(&self.rest()[..bytes.min(self.rest().len())])
    }

    /// The rest of the line, without its end and cut to [`WINDOW`]. None at the end of the input.
    pub fn peek_line(&mut self) -> Result<Option<&[u8]>> {
        let mut searched = 0;
        let length = loop {
            let visible = self.rest().len().min(WINDOW);
            if let Some(end) = memchr(b'\n', &self.rest()[searched..visible]) {
                break searched + end;
            }
            searched = visible;
            if searched == WINDOW || !self.fill()? {
                if searched == 0 {
                    return Ok(None);
                }
                break searched;
            }
        };
        Ok(Some(&self.rest()[..length]))
    }

    /// Moves to the start of the next line. False if the input ends first.
    pub fn skip_line(&mut self) -> Result<bool> {
        loop {
            if let Some(end) = memchr(b'\n', self.rest()) {
                self.cursor += end + 1;
                return Ok(true);
            }
            self.cursor = self.buffer.len();
            if !self.fill()? {
                return Ok(false);
            }
        }
    }

    /// Reads on to the end, where a compressed file has its checksum, unless that is far away.
    pub fn drain(&mut self) -> Result<()> {
        self.progressed();
        loop {
            self.cursor = self.buffer.len();
            match self.fill() {
                Ok(true) => {}
                Ok(false) | Err(Error::Limit(_)) => return Ok(()),
                Err(error) => return Err(error),
            }
        }
    }

    /// The cursor's line, from 1.
    pub fn line(&mut self) -> u64 {
        self.count_lines();
        self.line + 1
    }

    /// A fault in the cursor's line.
    pub fn line_error(&mut self, cause: impl Into<String>) -> Error {
        Error::Parse { line: Some(self.line()), column: None, cause: cause.into() }
    }

    /// A fault at the cursor.
    pub fn error(&mut self, cause: impl Into<String>) -> Error {
        Error::Parse { line: Some(self.line()), column: Some(self.column + 1), cause: cause.into() }
    }

    fn count_lines(&mut self) {
        let mut passed = &self.buffer[self.counted..self.cursor];
        if let Some(last) = memrchr(b'\n', passed) {
            self.line += memchr_iter(b'\n', passed).count() as u64;
            (self.column, passed) = (0, &passed[last + 1..]);
        }
        let starts_character = |byte: &&u8| **byte & 0xc0 != 0x80;
        self.column += passed.iter().filter(starts_character).count() as u64;
        self.counted = self.cursor;
    }
}

/// A fault of the file as a whole.
pub(super) fn refusal(cause: impl Into<String>) -> Error {
    Error::Parse { line: None, column: None, cause: cause.into() }
}

/// The decoders report bad data through `io::Error`, with our own error inside.
fn read_failure(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::Io)
}

/// The first few bytes, and the input with those bytes put back.
fn look_ahead(mut input: Input<'_>) -> Result<(Vec<u8>, Input<'_>)> {
    let mut head = Vec::new();
    input.by_ref().take(signature::LENGTH).read_to_end(&mut head).map_err(read_failure)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(input))))
}

/// Appends `chunk` with every kind of line end as `\n`, and returns how much of it was taken.
fn append_text(text: &mut Vec<u8>, chunk: &[u8], returns: &mut usize) -> usize {
    let mut at = 0;
    while let Some(&byte) = chunk.get(at) {
        if byte == b'\r' {
            text.extend((*returns == 0).then_some(b'\n'));
            (*returns, at) = (*returns + 1, at + 1);
        } else if byte == b'\n' && *returns > 0 {
            (*returns, at) = (0, at + 1);
        } else if *returns > 1 {
            // No line feed came, so the later returns were blank lines.
            let lines = (*returns - 1).min(CHUNK);
            text.resize(text.len() + lines, b'\n');
            *returns -= lines;
            if *returns > 1 {
                break;
            }
        } else {
            let end = memchr(b'\r', &chunk[at..]).map_or(chunk.len(), |length| at + length);
            text.extend_from_slice(&chunk[at..end]);
            (*returns, at) = (0, end);
        }
    }
    at
}

/// `Read::read` for a type whose real work is in `BufRead`.
fn read_buffered(input: &mut impl BufRead, into: &mut [u8]) -> io::Result<usize> {
    let length = input.fill_buf()?.read(into)?;
    input.consume(length);
    Ok(length)
}
