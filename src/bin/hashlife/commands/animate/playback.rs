//! Frames as text on stdout: played in place on a terminal, and one after another in a pipe.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use hashlife::Control;
use ratatui::crossterm::cursor::{Hide, MoveToPreviousLine, Show};
use ratatui::crossterm::execute;
use ratatui::crossterm::terminal::{Clear, ClearType, DisableLineWrap, EnableLineWrap};

use super::{Film, Frame};
use crate::context::Context;
use crate::view::Painter;
use crate::{console, terminal, text};

/// How soon a wait between frames notices Ctrl-C.
const NAP: Duration = Duration::from_millis(50);

/// With `repeat`, a terminal shows the film again and again until Ctrl-C.
pub fn play(film: &mut Film, frame_time: Duration, repeat: bool, context: &Context) -> Result<()> {
    let (painter, control) = (film.canvas.painter.clone(), context.control());
    if !io::stdout().is_terminal() || !terminal::takes_escapes() {
        return film.shoot(control, |frame| {
            let gap = if frame.index > 0 { "\n" } else { "" };
            console::print(format_args!("{gap}{}", picture(&frame, &painter)?))?;
            Ok(true)
        });
    }

    context.catch_signals();
    let mut screen = Screen::open()?;
    let (frames, mut due) = (film.timeline.frames, Instant::now());
    let hint = if repeat { "  Ctrl-C stops" } else { "" };
    loop {
        film.shoot(control, |frame| {
            let (generation, number) = (text::short(&frame.generation), frame.index + 1);
            let status = format!("generation {generation}  frame {number} of {frames}{hint}");
            let picture = picture(&frame, &painter)?;
            // A frame that is late delays the rest, rather than making them hurry.
            due = due.max(Instant::now());
            wait_until(due, control)?;
            due += frame_time;
            screen.show(&picture, &status)?;
            Ok(true)
        })?;
        if !repeat {
            return Ok(());
        }
    }
}

fn picture(frame: &Frame, painter: &Painter) -> Result<String> {
    let mut text = Vec::new();
    painter.write(&frame.raster, &mut text)?;
    Ok(String::from_utf8(text)?)
}

fn wait_until(due: Instant, control: &Control) -> Result<()> {
    while let Some(left) = due.checked_duration_since(Instant::now()) {
        control.check()?;
        thread::sleep(left.min(NAP));
    }
    Ok(())
}

/// The lines below the prompt. The last frame stays there, and the terminal's modes are restored.
struct Screen {
    lines_shown: u16,
}

impl Screen {
    fn open() -> io::Result<Self> {
        execute!(io::stdout(), Hide, DisableLineWrap)?;
        Ok(Self { lines_shown: 0 })
    }

    /// Draws over the last frame. What does not fit in the window is cut off.
    fn show(&mut self, picture: &str, status: &str) -> Result<()> {
        let room = terminal::window().1.saturating_sub(2);
        let mut text = match self.lines_shown {
            0 => String::new(),
            lines => MoveToPreviousLine(lines).to_string(),
        };
        self.lines_shown = 0;
        for line in picture.lines().take(room.into()) {
            text.extend([line, "\n"]);
            self.lines_shown += 1;
        }
        self.lines_shown += 1;
        console::print(format_args!("{text}{}{status}\n", Clear(ClearType::FromCursorDown)))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // If the terminal has gone, there is nothing left to restore.
        let _ = execute!(io::stdout(), EnableLineWrap, Show);
    }
}
