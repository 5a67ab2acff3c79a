//! Plaintext (`.cells`): a picture of `.` and `O`, with `!` before comments.

use super::build::Canvas;
use super::detect::announced;
use super::input::WINDOW;
use super::output::Output;
use super::reader::Reader;
use super::scan;
use super::text::{self, MAX_MARKUP};
use crate::store::Editor;
use crate::tree::Tree;
use crate::{Error, Pattern, Result};

/// Cells, live or dead, that a picture may have.
const MAX_AREA: u64 = 1_000_000_000;

/// Whether a symbol of a picture is a live cell. None if it is no cell.
pub(super) fn cell(symbol: u8) -> Option<bool> {
    match symbol {
        b'.' => Some(false),
        b'O' | b'o' | b'*' | b'X' | b'x' => Some(true),
        _ => None,
    }
}

/// Reads a row of a picture up to its line end, and passes on its cells 64 at a time.
/// Blanks are dead cells if `spaced`. Returns whether there were blanks between cells.
pub(super) fn read_row(
    reader: &mut Reader,
    spaced: bool,
    mut write: impl FnMut(u64, u64) -> Result<()>,
) -> Result<bool> {
    let (mut after_blank, mut gaps) = (false, false);
    loop {
        let ahead = reader.source.peek(MAX_MARKUP)?;
        let cells = ahead.iter().take(64).map_while(|&symbol| cell(symbol));
        let (bits, count) =
            cells.fold((0, 0), |(bits, x), alive| (bits | u64::from(alive) << x, x + 1));
        let (blank, markup) = (text::blank(ahead), text::markup(ahead));
        if count > 0 {
            write(bits, count)?;
            gaps |= after_blank;
            reader.source.progressed();
            reader.source.consume(count as usize);
        } else if blank > 0 {
            after_blank = true;
            write(0, (spaced && ahead[0] != 0xef).into())?;
            reader.source.consume(blank);
        } else if markup > 0 {
            reader.source.consume(markup);
        } else if matches!(ahead.first(), None | Some(b'\n')) {
            return Ok(gaps);
        } else {
            let found = text::first_character(ahead);
            return Err(reader
                .source
                .error(format!("{found} is not a cell: those are '.' and 'O'")));
        }
    }
}

pub(super) fn read(reader: &mut Reader, editor: &mut Editor) -> Result<Tree> {
    // Some pictures have spaces for dead cells, and then no dots.
    let window = reader.source.peek(WINDOW)?;
    let dotted = |line: &[u8]| !text::plain(line).starts_with(['!', '#']) && line.contains(&b'.');
    let spaced = !window.split(|&byte| byte == b'\n').any(dotted);
    reader.floating = reader.position.is_none();
    let mut canvas = Canvas::new(editor, &reader.position.clone().unwrap_or_default());

    let mut layout = Layout::default();
    let mut skipped = reader.blank_lines;
    while let Some(raw) = reader.source.peek_line()? {
        let margin = text::margin(raw);
        let blanks = raw[..margin].iter().filter(|byte| b" \t\xa0".contains(byte)).count();
        match raw.get(margin) {
            None if text::is_closing_line(raw) && layout.rows > 0 => break,
            None if raw.len() < WINDOW => skipped += 1,
            Some(&first) if first != b'.' && announced(&text::plain(raw)).is_some() => break,
            Some(b'!') => {
                reader.read_comment()?;
                layout.interrupted = true;
                continue;
            }
            _ => {
                if skipped > 0 {
                    canvas.down(skipped)?;
                }
                canvas.run(false, if spaced { blanks as u64 } else { 0 })?;
                reader.source.consume(margin);
                layout.add_row(blanks, skipped);
                layout.gaps |= read_row(reader, spaced, |bits, count| canvas.cells(bits, count))?;
                skipped = 1;
            }
        }
        reader.source.skip_line()?;
    }
    layout.report(reader, spaced);
    canvas.finish()
}

/// The features of a picture that allow a second reading.
#[derive(Default)]
struct Layout {
    rows: u64,
    /// Rows that have exactly one blank line above them.
    double_spaced: u64,
    indent: Option<usize>,
    ragged: bool,
    gaps: bool,
    interrupted: bool,
    resumed: bool,
}

impl Layout {
    fn add_row(&mut self, indent: usize, rows_down: u64) {
        self.double_spaced += u64::from(self.rows > 0 && rows_down == 2);
        self.ragged |= *self.indent.get_or_insert(indent) != indent;
        self.resumed |= self.interrupted;
        self.rows += 1;
    }

    fn report(&self, reader: &mut Reader, spaced: bool) {
        if self.gaps || self.ragged {
            reader.warn(if spaced {
                "the picture has no dots, so its spaces are read as dead cells"
            } else {
                "the picture has dots for dead cells, so its spaces are ignored"
            });
        }
        if self.rows > 2 && self.double_spaced == self.rows - 1 {
            reader.warn("every other line is blank, and is read as a row of dead cells");
        }
        if self.resumed {
            reader.warn("rows follow a comment, and are read as part of the same picture");
        }
    }
}

pub(super) fn write(pattern: &Pattern, output: &mut Output) -> Result<()> {
    let bounds = pattern.bounds().unwrap_or_default();
    if &bounds.width * &bounds.height > MAX_AREA.into() {
        return Err(Error::Limit(format!(
            "the pattern covers more than {MAX_AREA} cells, too many for plaintext: \
             save it as RLE (.rle) or macrocell (.mc)"
        )));
    }
    let (rule, generation, bounded) =
        (pattern.rule(), pattern.generation(), pattern.rule().grid().is_some());
    // Only on a bounded grid does the position change what happens.
    let corner = if bounded { format!("{},{}", bounds.x, bounds.y) } else { "0,0".into() };
    output.labelled(
        pattern.metadata(),
        "!",
        &[
            ("Rule", rule, rule.is_life()),
            ("Generation", generation, generation.bits() == 0),
            ("Position", &corner, !bounded),
        ],
    )?;

    let width = u64::try_from(&bounds.width).unwrap_or_default().max(1);
    let end_row = |output: &mut Output, column: u64| {
        output.repeat(b'.', width - column)?;
        output.end_line()
    };
    let (mut column, mut row) = (0, 0);
    scan::for_each_run(pattern, &bounds, output.control, |&x: &u64, &y, length| {
        while row < y {
            end_row(output, column)?;
            (column, row) = (0, row + 1);
        }
        output.repeat(b'.', x - column)?;
        column = x + length;
        output.repeat(b'O', length)
    })?;
    end_row(output, column)
}
