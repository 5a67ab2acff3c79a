//! Cuts a stream of many patterns into single ones.

use std::io::BufRead;
use std::mem;

use super::detect::{announced, may_precede_header, resembles_rle};
use super::input::{Source, WINDOW};
use super::{Format, is_apgcode, text};
use crate::{Control, Error, Result};

/// Bytes in one pattern of a stream.
const MAX_PIECE: usize = 16 << 20;

/// The text of one pattern in a stream, for [`read`](super::read).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// The line of the stream on which the text begins, counted from 1.
    pub line: u64,
    /// The pattern, with the comments above it.
    pub text: Vec<u8>,
}

/// Cuts the output of a search program, or files joined end to end, into patterns.
///
/// It finds RLEs, with or without a header, lines that begin with an apgcode, and the formats that
/// have a header line. Other text between them is passed over. Each piece is given as soon as it
/// is complete, so the stream may be endless. A stream in which nothing is found is one piece.
///
/// ```
/// let stream = "Found one!\nx = 3, y = 1\n3o!\nSearching...\nxs4_33 1021\n";
/// let pieces = hashlife::format::split(stream.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(pieces.iter().map(|piece| piece.line).collect::<Vec<_>>(), [2, 5]);
/// # Ok::<(), hashlife::Error>(())
/// ```
pub fn split<'a>(input: impl BufRead + 'a) -> impl Iterator<Item = Result<Piece>> + 'a {
    let (mut input, mut splitter) = (Some(input), None);
    std::iter::from_fn(move || {
        if let Some(input) = input.take() {
            match Source::new(input, &Control::new()) {
                Ok(source) => splitter = Some(Splitter::new(source)),
                Err(error) => return Some(Err(error)),
            }
        }
        let next = splitter.as_mut()?.next_piece().transpose();
        if !matches!(next, Some(Ok(_))) {
            splitter = None;
        }
        next
    })
}

struct Splitter<'a> {
    source: Source<'a>,
    /// All the text so far, until a first pattern is found.
    unclaimed: Option<Vec<u8>>,
    /// The comments of the next RLE, which were read in search of the last pattern's end.
    next: Piece,
}

impl<'a> Splitter<'a> {
    fn new(source: Source<'a>) -> Self {
        Self { source, unclaimed: Some(Vec::new()), next: Piece::default() }
    }

    fn next_piece(&mut self) -> Result<Option<Piece>> {
        let mut piece = mem::take(&mut self.next);
        loop {
            if piece.text.is_empty() {
                piece.line = self.source.line();
            }
            let Some(raw) = self.source.peek_line()? else {
                let text = self.unclaimed.take().filter(|text| !text.trim_ascii().is_empty());
                return Ok(text.map(|text| Piece { line: 1, text }));
            };
            let line = text::plain(raw);
            let first_word = line.split([' ', ',', ';']).next().unwrap_or_default();
            let bare_rle = || !line.starts_with(['#', '!']) && is_bare_rle(&line);
            if let Some(format) = announced(&line).or_else(|| bare_rle().then_some(Format::Rle)) {
                self.unclaimed = None;
                self.read_pattern(format, &mut piece.text)?;
                return Ok(Some(piece));
            } else if is_apgcode(first_word) {
                self.unclaimed = None;
                piece.text.extend(first_word.bytes());
                self.source.progressed();
                self.source.skip_line()?;
                return Ok(Some(piece));
            }
            let mut skipped = Vec::new();
            self.copy_line(&mut skipped, false)?;
            self.unclaimed = self.unclaimed.take().filter(|text| text.len() < MAX_PIECE);
            self.unclaimed.iter_mut().for_each(|text| text.extend(&skipped));
            let belongs = line.starts_with('#') || line.is_empty() && !piece.text.is_empty();
            if belongs && piece.text.len() < MAX_PIECE / 2 {
                piece.text.append(&mut skipped);
            } else {
                piece.text.clear();
            }
        }
    }

    /// Copies up to an RLE's `!`, or else up to the next pattern.
    fn read_pattern(&mut self, format: Format, text: &mut Vec<u8>) -> Result<()> {
        let mut first = true;
        // The length of the text and the number of the next line, after the latest cells.
        let mut cells_end = None;
        while let Some(raw) = self.source.peek_line()? {
            let line = text::plain(raw);
            let header = announced(&line);
            if !mem::take(&mut first) && (header.is_some() || is_apgcode(&line)) {
                if let Some((length, line)) = cells_end.filter(|_| header == Some(Format::Rle)) {
                    self.next = Piece { line, text: text.split_off(length) };
                }
                break;
            }
            if self.copy_line(text, format == Format::Rle && !line.starts_with('#'))? {
                break;
            } else if header.is_none() && !may_precede_header(&line) {
                cells_end = Some((text.len(), self.source.line()));
            }
        }
        Ok(())
    }

    /// Copies a line, or only up to `!` if that `ends` the pattern. Returns whether it did.
    fn copy_line(&mut self, text: &mut Vec<u8>, ends: bool) -> Result<bool> {
        while !self.source.peek(1)?.is_empty() {
            let rest = self.source.rest();
            let stop = memchr::memchr2(b'\n', if ends { b'!' } else { b'\n' }, rest);
            let length = stop.map_or(rest.len(), |stop| stop + 1);
            text.extend_from_slice(&rest[..length]);
            self.source.consume(length);
            self.source.progressed();
            if text.len() > MAX_PIECE {
                let (line, limit) = (self.source.line(), MAX_PIECE >> 20);
                let cause =
                    format!("line {line}: a pattern in a stream may have {limit} MiB at most");
                return Err(Error::Limit(cause));
            } else if stop.is_some() {
                break;
            }
        }
        Ok(ends && text.ends_with(b"!"))
    }
}

/// Chatter is stricter here than in a file: rows of dots or digits show a search's progress.
fn is_bare_rle(line: &str) -> bool {
    let cells = line.split_inclusive('!').next().unwrap_or_default();
    let short = cells.ends_with("o!") && cells.bytes().all(|byte| b"bo!".contains(&byte));
    let long = line.len() >= WINDOW / 2 || cells.contains(['$', '!', 'b']);
    short || long && resembles_rle(line) && cells.contains(['o', 'O', 'A'])
}
