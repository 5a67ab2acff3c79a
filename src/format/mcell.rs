//! MCell: settings in `#` lines, and then RLE in `#L` lines.

use super::build::Canvas;
use super::number::quoted;
use super::reader::Reader;
use super::rle::Body;
use super::states::States;
use super::text;
use crate::store::Editor;
use crate::tree::Tree;
use crate::{Point, Result};

/// The games whose `#RULE` is written in a notation that the rule parser knows, if only to refuse.
const KNOWN_GAMES: [&str; 3] = ["life", "generations", "larger than life"];

#[derive(Default)]
struct Settings {
    game: Option<String>,
    /// Golly's own line, which replaces the game, the rule and the board.
    golly: bool,
    board: Option<(u32, u32)>,
    wraps: bool,
    coloured: bool,
}

pub(super) fn read(reader: &mut Reader, editor: &mut Editor) -> Result<Tree> {
    reader.source.skip_line()?;
    let settings = read_settings(reader)?;
    if !settings.golly {
        let unknown = |game: &String| !KNOWN_GAMES.contains(&game.to_ascii_lowercase().as_str());
        if let Some(game) = settings.game.filter(unknown).filter(|_| !reader.rule_is_given()) {
            let cause =
                format!("the MCell game {} is not a two-state, Life-like one", quoted(&game));
            return Err(super::input::refusal(cause));
        }
        reader.rule()?;
        if let Some((width, height)) = settings.board {
            let rule = reader.stated_rule().unwrap_or("B3/S23");
            let topology = if settings.wraps { 'T' } else { 'P' };
            let bounded = format!("{rule}:{topology}{width},{height}");
            reader.amend_rule(&bounded);
        }
    }
    let states = match reader.rule()?.1 {
        States::Two if settings.coloured => States::Any,
        states => states,
    };
    reader.floating = true;
    let mut body =
        Body::new(reader, Canvas::new(editor, &Point::default()), states)?.tagged(read_comment);
    body.read(reader)?;
    body.finish(reader)
}

/// Reads up to the first `#L` line.
fn read_settings(reader: &mut Reader) -> Result<Settings> {
    let mut settings = Settings::default();
    while let Some(raw) = reader.source.peek_line()? {
        let line = text::plain(raw);
        let (tag, value) = line.split_once(' ').unwrap_or((&line, ""));
        let value = value.trim();
        match tag.to_ascii_uppercase().as_str() {
            "#GAME" => settings.game = Some(value.into()),
            "#GOLLY" => {
                settings.golly = true;
                reader.amend_rule(value);
            }
            "#RULE" if !settings.golly => reader.state_rule(value),
            "#BOARD" => {
                let fault = || reader.source.line_error("#BOARD needs a size such as 200x100");
                settings.board = Some(board(value).ok_or_else(fault)?);
            }
            "#WRAP" => settings.wraps = value != "0",
            "#CCOLORS" => settings.coloured = value != "2",
            "#DIV" => {
                reader.warn("MCell's diversities (#DIV), which add cells as it runs, are ignored")
            }
            "" | "#RULE" | "#SPEED" | "#COLORING" | "#PALETTE" => {}
            cells if cells.starts_with("#L") => return Ok(settings),
            comment if comment.starts_with('#') => {
                reader.read_comment()?;
                continue;
            }
            _ => {
                return Err(reader
                    .source
                    .line_error("every line of an MCell file begins with '#'"));
            }
        }
        reader.source.skip_line()?;
    }
    Err(reader.source.line_error("the MCell file has no #L line of cells, so it may be cut off"))
}

/// Takes a line below the first cells, where a setting comes too late.
fn read_comment(reader: &mut Reader, line: &str) -> Result<()> {
    let tag = line.split(' ').next().unwrap_or_default().to_ascii_uppercase();
    if ["#GAME", "#GOLLY", "#RULE", "#BOARD", "#WRAP", "#DIV"].contains(&tag.as_str()) {
        reader.warn(format!("{tag} is ignored below the cells"));
        return reader.read_remark();
    }
    reader.read_comment()
}

fn board(text: &str) -> Option<(u32, u32)> {
    let (width, height) = text.split_once(['x', 'X'])?;
    Some((width.trim().parse().ok()?, height.trim().parse().ok()?))
}
