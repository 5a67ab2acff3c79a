//! What the terminal can do.

use std::env;
use std::io::{self, IsTerminal};

use hashlife::render::ColorDepth;

const USUAL_SIZE: (u16, u16) = (80, 24);

/// Whether it understands the sequences that move the cursor and change colours.
pub fn takes_escapes() -> bool {
    #[cfg(windows)]
    if !ratatui::crossterm::ansi_support::supports_ansi() {
        return false;
    }
    env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// The colours that stdout takes: none under `NO_COLOR`, in a pipe or on a dumb terminal.
pub fn color_depth() -> Option<ColorDepth> {
    let variable = |name| env::var_os(name).unwrap_or_default();
    if !io::stdout().is_terminal() || !variable("NO_COLOR").is_empty() || !takes_escapes() {
        return None;
    }
    let true_color = ["truecolor", "24bit"].iter().any(|value| variable("COLORTERM") == *value);
    Some(if true_color { ColorDepth::TrueColor } else { ColorDepth::Ansi256 })
}

/// The columns and lines of the window.
pub fn window() -> (u16, u16) {
    match ratatui::crossterm::terminal::size() {
        Ok(size @ (1.., 1..)) => size,
        _ => stated_size(),
    }
}

/// The columns and lines for text. Unless it `is_shown` in the window, they do not depend on that.
pub fn size(is_shown: bool) -> (u32, u32) {
    let (columns, lines) = if is_shown { window() } else { stated_size() };
    (columns.into(), lines.into())
}

fn stated_size() -> (u16, u16) {
    let stated = |name| env::var(name).ok()?.parse().ok().filter(|&size| size > 0);
    (stated("COLUMNS").unwrap_or(USUAL_SIZE.0), stated("LINES").unwrap_or(USUAL_SIZE.1))
}
