//! Tells a file's format from its content, and reads what stands before the cells.
//!
//! A header line settles the matter, even below a title. Without one, the lines must look like
//! cells and like nothing else: prose is full of `b` and `o`.

use super::input::{WINDOW, refusal};
use super::number::quoted;
use super::reader::Reader;
use super::rle::Header;
use super::text::{self, after};
use super::{Format, apgcode};
use crate::Result;

/// Lines of text that may stand above cells that have no header.
const MAX_TITLE_LINES: usize = 20;

/// The format that this line is the header of. The line is [`text::plain`].
pub(super) fn announced(line: &str) -> Option<Format> {
    if let Some(version) = after(line, "#life") {
        return match version.trim().get(..4) {
            Some("1.05") => Some(Format::Life105),
            Some("1.06") => Some(Format::Life106),
            _ => None,
        };
    }
    let names_mcell = |rest: &str| !rest.trim_start().starts_with(char::is_alphabetic);
    if after(line, "#mcell").is_some_and(names_mcell) {
        Some(Format::MCell)
    } else if after(line, "[m2]").is_some() {
        Some(Format::Macrocell)
    } else {
        Header::begins(line).then_some(Format::Rle)
    }
}

/// Whether a line is evidently cells in RLE, though it may have a slip in it.
pub(super) fn resembles_rle(line: &str) -> bool {
    let cells = line.split_inclusive('!').next().unwrap_or_default().as_bytes();
    let count = |set: &[u8]| cells.iter().filter(|byte| set.contains(byte)).count();
    let (known, blanks) = (count(b"0123456789bo$!BO.ACDEFxyz"), count(b" "));
    let counted = |pair: &[u8]| pair[0].is_ascii_digit() && b"boBOA.".contains(&pair[1]);
    let shaped = count(b"$") > 0 || cells.windows(2).any(counted) && count(b"!") > 0;
    let marked = count(b"oOAxy") > 0 && shaped || cells.len() >= 40 && blanks == 0;
    marked && 10 * known >= 9 * (cells.len() - blanks)
}

/// Whether RLE without a header starts with the first of these lines.
fn begins_bare_rle(mut lines: impl Iterator<Item = String>) -> bool {
    let mut joined = String::new();
    while joined.len() < 1000 && !joined.contains('!') {
        let Some(line) = lines.next() else { break };
        let only_cells = line.bytes().all(|byte| b"0123456789bo$! ".contains(&byte));
        let evident = resembles_rle(&line) && !is_row(&line) && !is_numbers(&line);
        if evident {
            return true;
        } else if !only_cells {
            break;
        }
        joined += &line;
    }
    // `3o!` needs no more proof, but `boo!` would.
    let word = matches!(joined.as_str(), "boo!" | "bob!" | "boob!" | "bobo!" | "booo!");
    let finished = joined.ends_with('!') && joined.contains('o') && !joined.contains(' ') && !word;
    finished || joined.contains('$') && resembles_rle(&joined)
}

/// Whether a line is a row of a picture, though it may have a slip in it.
fn is_row(line: &str) -> bool {
    let cells = line.bytes().filter(|byte| b".O*oXx".contains(byte)).count();
    let others = line.bytes().filter(|&byte| byte != b' ').count() - cells;
    cells > 0 && others * 4 <= cells && !line.contains(['$', '!', 'b'])
}

/// Whether a line below a finished pattern is evidently the start of another. It is [`text::plain`].
pub(super) fn begins_another(line: &str) -> bool {
    let picture = line.contains('.')
        && line.contains(['O', '*'])
        && line.bytes().all(|byte| b".O*".contains(&byte));
    let bare_rle = !line.starts_with('#') && resembles_rle(line);
    announced(line).is_some() || bare_rle || picture || apgcode::is_apgcode(line)
}

/// Whether a line would have been more cells, had the pattern not ended above it.
pub(super) fn continues(format: Format, line: &str) -> bool {
    let only = |symbols: &[u8]| line.bytes().all(|byte| symbols.contains(&byte));
    let row = only(b".Oo*Xx") && !only(b".");
    match format {
        Format::Plaintext => row,
        Format::Life105 | Format::Life106 => row || text::pair(line).is_some(),
        Format::Macrocell => is_numbers(line) && line.split_whitespace().count() == 5,
        Format::MCell => after(line, "#l ").is_some(),
        Format::Rle | Format::Apgcode => false,
    }
}

/// Whether a line may stand above an RLE's header, as a part of that RLE. MCell's cells may not.
pub(super) fn may_precede_header(line: &str) -> bool {
    line.is_empty() || line.starts_with('#') && after(line, "#l").is_none()
}

fn is_numbers(line: &str) -> bool {
    line.bytes().all(|byte| b"0123456789-+ ,;()".contains(&byte))
}

pub(super) fn lines(window: &[u8]) -> impl Iterator<Item = String> {
    window.split(|&byte| byte == b'\n').map(text::plain)
}

/// The format of cells that start with the window's first line and have no header.
fn unannounced(window: &[u8], below_title: bool) -> Option<Format> {
    let filled = || lines(window).filter(|line| !line.is_empty());
    let first = filled().next()?;
    let holds_cell = |line: &String| line.contains(['O', '*', 'o', 'X', 'x']);
    if apgcode::is_apgcode(&first) {
        Some(Format::Apgcode)
    } else if text::pair(&first).is_some() {
        (!below_title).then_some(Format::Life106)
    } else if !is_numbers(&first) && begins_bare_rle(filled()) {
        Some(Format::Rle)
    } else if is_row(&first) {
        // In prose, `...` and `***` are punctuation.
        let rows = || filled().take_while(|line| is_row(line));
        let evident = || rows().nth(1).is_some() && rows().any(|line| holds_cell(&line));
        // An `x` alone is what is left of a header.
        let doubtful = below_title || first.eq_ignore_ascii_case("x");
        (!doubtful || evident()).then_some(Format::Plaintext)
    } else {
        None
    }
}

/// Whether a header comes further down, with no finished pattern before it.
fn header_follows(window: &[u8]) -> bool {
    let finished = |line: &str| resembles_rle(line) && line.contains('$') && line.contains('!');
    let mut rows = 0;
    for line in lines(window) {
        rows = if is_row(&line) { rows + 1 } else { 0 };
        if announced(&line).is_some() {
            return true;
        } else if rows > 1 || !line.starts_with('#') && finished(&line) {
            break;
        }
    }
    false
}

/// What a file that is surely no pattern is instead.
fn foreign(window: &[u8], first_line: &str) -> Option<&'static str> {
    const PAGES: [&str; 7] = ["<!doctype", "<html", "<head", "<body", "<?xml", "<svg", "<meta"];
    let control = |&byte: &u8| matches!(byte, 0..=8 | 0x0e..=0x19);
    if PAGES.iter().any(|start| after(first_line, start).is_some()) {
        Some("a web page (HTML or XML)")
    } else {
        window.iter().take(1024).any(control).then_some("binary data")
    }
}

/// Reads comments and titles, and stops at the start of the header or of the first cells.
pub(super) fn detect(reader: &mut Reader) -> Result<Format> {
    let mut title: Option<(u64, String)> = None;
    let mut title_lines = 0;
    let mut awaits_header = false;
    let mut commented = false;
    let format = loop {
        let Some(raw) = reader.source.peek_line()? else { break None };
        let line = text::plain(raw);
        if let Some(format) = announced(&line) {
            break Some(format);
        }
        if line.is_empty() {
            let only_blanks = !raw.iter().any(|byte| b"`~[<\"".contains(byte));
            reader.blank_lines = if only_blanks { reader.blank_lines + 1 } else { 0 };
            reader.source.skip_line()?;
            continue;
        }
        let window = reader.source.peek(WINDOW)?;
        let opens_block = after(&line, "#p").is_some_and(|at| at.is_empty() || at.starts_with(' '));
        if opens_block && lines(window).nth(1).is_some_and(|next| is_row(&next)) {
            break Some(Format::Life105);
        }
        if line.starts_with(['#', '!']) {
            (reader.blank_lines, commented) = (0, true);
            reader.read_comment()?;
            continue;
        }
        let bare = if awaits_header { None } else { unannounced(window, title.is_some()) };
        if let Some(kind) = foreign(window, &line).filter(|_| bare.is_none()) {
            return Err(refusal(format!("not a pattern, but {kind}")));
        }
        // A long run of cells is no title, whatever follows it.
        let could_be_title = bare.is_none() || line.len() < 40 && !line.contains('$');
        awaits_header = awaits_header || could_be_title && header_follows(window);
        if !awaits_header && (bare.is_some() || title_lines == MAX_TITLE_LINES) {
            break bare;
        }
        (reader.blank_lines, title_lines) = (0, title_lines + 1);
        let text = reader.read_title()?;
        title.get_or_insert(text);
    };
    match (format, title) {
        (Some(format), None) => Ok(format),
        (Some(format), Some((line, text))) => {
            reader.warn(format!("line {line}: {} is taken as a comment", quoted(&text)));
            Ok(format)
        }
        (None, Some((line, text))) => Err(crate::Error::Parse {
            line: Some(line),
            column: None,
            cause: format!(
                "not a pattern: {} is not RLE, macrocell, plaintext, Life 1.0x, MCell or an apgcode",
                quoted(&text)
            ),
        }),
        (None, None) if commented => Err(refusal("no pattern follows the comments")),
        (None, None) => Err(refusal("the file is empty")),
    }
}
