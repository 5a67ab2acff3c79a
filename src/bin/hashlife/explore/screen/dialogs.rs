//! Prompts, questions and messages, at the foot of the window.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Clear;

use super::Areas;
use super::pages::wrap;
use super::palette::Palette;
use super::status::clip;
use crate::explore::dialog::Confirm;
use crate::explore::prompt::Prompt;
use crate::explore::state::Message;
use crate::text;

pub fn prompt(frame: &mut Frame, areas: &Areas, prompt: &Prompt, palette: &Palette) {
    let width = usize::from(areas.bottom.width);
    let label = format!(" {}: ", clip(prompt.question.label(), width / 2));
    // The end of what precedes the caret, if there is no room for all of it.
    let mut room = width.saturating_sub(Span::raw(&label).width() + 1);
    let before = text::safe(&prompt.line.before);
    let cut = before.char_indices().rev().find(|(_, character)| {
        let needed = Span::raw(character.to_string()).width();
        room.checked_sub(needed).map(|left| room = left).is_none()
    });
    let before = &before[cut.map_or(0, |(index, character)| index + character.len_utf8())..];

    let mut line = Line::from_iter([Span::styled(label, palette.accent), Span::raw(before)]);
    let caret = line.width().min(width.saturating_sub(1)) as u16;
    line.push_span(if prompt.line.is_empty() {
        Span::styled(text::safe(&prompt.suggestion), palette.dim)
    } else {
        Span::raw(text::safe(&prompt.line.after))
    });
    row(frame, areas.bottom, line, palette.plain);
    row(frame, areas.status, format!(" {}", prompt.question.examples()).into(), palette.bar);
    frame.set_cursor_position((caret, areas.bottom.y));
    choices(frame, areas.canvas, prompt, palette);
}

/// The bundled patterns, just above the prompt.
fn choices(frame: &mut Frame, area: Rect, prompt: &Prompt, palette: &Palette) {
    let choices = prompt.choices();
    let count = choices.len().min(area.height.into());
    let first = prompt.selected.saturating_sub(count / 2).min(choices.len() - count);
    let name_width = choices.iter().map(|choice| choice.name.len()).max().unwrap_or(0);
    let rows = area.rows().skip(usize::from(area.height) - count);
    for ((index, choice), area) in choices.iter().enumerate().skip(first).zip(rows) {
        let (mark, style) =
            if index == prompt.selected { ('>', palette.bar) } else { (' ', palette.plain) };
        let line = format!("{mark}{:name_width$}  {}", choice.name, choice.description);
        row(frame, area, clip(&line, area.width.into()).into(), style);
    }
}

pub fn confirm(frame: &mut Frame, area: Rect, confirm: &Confirm, palette: &Palette) {
    const ANSWERS: &str = " y/n";
    let room = usize::from(area.width).saturating_sub(ANSWERS.len() + 1);
    let question = clip(&text::safe(&confirm.question()), room);
    row(frame, area, format!(" {question}{ANSWERS}").into(), palette.alarm);
}

/// On the bottom line, or above the status if that is taken or too short.
pub fn message(
    frame: &mut Frame,
    areas: &Areas,
    message: &Message,
    has_dialog: bool,
    palette: &Palette,
) {
    let style = if message.is_error { palette.alarm } else { palette.plain };
    let width = usize::from(areas.bottom.width.max(areas.status.width));
    let lines = wrap(&text::safe(&clip(&message.text, 4 * width)), width.saturating_sub(1));
    let fits_below = lines.len() == 1 && !has_dialog && !areas.bottom.is_empty();
    let above = if areas.canvas.is_empty() { areas.status } else { areas.canvas };
    let area = if fits_below { areas.bottom } else { above };
    let rows = area.rows().skip(usize::from(area.height).saturating_sub(lines.len()));
    for (line, area) in lines.iter().zip(rows) {
        row(frame, area, format!(" {line}").into(), style);
    }
}

fn row(frame: &mut Frame, area: Rect, line: Line, style: Style) {
    frame.render_widget(Clear, area);
    frame.buffer_mut().set_style(area, style);
    frame.render_widget(line, area);
}
