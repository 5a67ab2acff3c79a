//! Draws the explorer into a frame. Whatever came from a file or a key passes through
//! [`text::safe`](crate::text::safe) on its way here.

mod canvas;
mod dialogs;
mod pages;
mod palette;
mod status;

use std::time::Instant;

use hashlife::render::Raster;
use ratatui::Frame;
use ratatui::layout::Rect;

pub use self::pages::last_scroll;
use self::palette::Palette;
use super::dialog::Dialog;
use super::state::{Explorer, STATUS_ROWS};

/// The three parts of the window, from the top. Any of them may be empty.
struct Areas {
    canvas: Rect,
    status: Rect,
    /// For messages, hints and questions.
    bottom: Rect,
}

impl Areas {
    fn of(window: Rect, has_dialog: bool) -> Self {
        let rows = |y, height| Rect { y, height, ..window }.intersection(window);
        let canvas = rows(0, window.height.saturating_sub(STATUS_ROWS));
        // A single row goes to a question rather than to the status.
        let status = rows(canvas.height, u16::from(window.height > 1 || !has_dialog));
        Self { canvas, status, bottom: rows(canvas.height + status.height, 1) }
    }
}

pub fn draw(frame: &mut Frame, explorer: &Explorer, raster: Option<&Raster>, now: Instant) {
    let areas = Areas::of(frame.area(), explorer.dialog.is_some());
    let palette = Palette::new(&explorer.look);
    canvas::draw(frame.buffer_mut(), areas.canvas, explorer, raster, &palette);
    frame.render_widget(status::numbers(explorer, areas.status.width, &palette), areas.status);
    match &explorer.dialog {
        Some(Dialog::Prompt(prompt)) => dialogs::prompt(frame, &areas, prompt, &palette),
        Some(Dialog::Confirm(confirm)) => dialogs::confirm(frame, areas.bottom, confirm, &palette),
        dialog => {
            let line = status::activity(explorer, areas.bottom.width, now, &palette);
            frame.render_widget(line, areas.bottom);
            if let Some(Dialog::Page { page, scroll }) = dialog {
                pages::draw(frame, explorer, *page, *scroll, &palette);
            }
        }
    }
    if let Some(message) = &explorer.message {
        dialogs::message(frame, &areas, message, explorer.dialog.is_some(), &palette);
    }
}
