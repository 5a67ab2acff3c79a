//! Everything the explorer knows. It touches neither the terminal nor a thread.

use std::path::is_separator;
use std::time::Instant;

use anyhow::Result;
use hashlife::render::{ColorDepth, Shade, TextStyle, Theme};
use hashlife::{Point, Rect};
use ratatui::layout::{Position, Size};

use super::camera::Camera;
use super::dialog::{Confirm, Dialog};
use super::grid::grid_holds;
use super::history::Snapshot;
use super::intent::{Intent, News};
use super::mouse::Drag;
use super::navigator::Navigator;
use super::save::Save;
use super::task::{Job, Made};
use super::timeline::Timeline;
use crate::failure;

/// The rows under the pattern: the status, and a line for messages and questions.
pub const STATUS_ROWS: u16 = 2;

/// How the pattern is drawn.
#[derive(Clone)]
pub struct Look {
    pub shade: Shade,
    pub theme: Theme,
    /// `None` draws without colour.
    pub depth: Option<ColorDepth>,
    /// The largest saved picture, in pixels.
    pub picture_size: (u32, u32),
}

/// A line that stays until the next key.
pub struct Message {
    pub text: String,
    pub is_error: bool,
}

/// What only the event loop can do.
pub enum Effect {
    Save(Box<Save>),
    Redraw,
    Suspend,
    Quit,
    /// Quits as Ctrl-C does.
    Interrupt,
}

/// What other threads have to tell.
pub enum Report {
    Stop(Snapshot),
    Finished(Result<Made>),
    Saved(Box<Save>, Result<()>),
}

pub struct Explorer {
    pub timeline: Timeline,
    pub navigator: Navigator,
    pub look: Look,
    /// What to call a pattern that has no name of its own.
    pub source: String,
    pub dialog: Option<Dialog>,
    pub message: Option<Message>,
    /// The cell under the cursor, while editing.
    pub cursor: Option<Point>,
    pub drag: Option<Drag>,
    pub window: Size,
    pub effects: Vec<Effect>,
}

impl Explorer {
    pub fn new(snapshot: Snapshot, look: Look, style: TextStyle, window: Size) -> Self {
        let mut navigator = Navigator::new(Camera::new(style, canvas_size(window)));
        navigator.fit(&snapshot);
        Self {
            timeline: Timeline::new(snapshot),
            navigator,
            look,
            source: String::new(),
            dialog: None,
            message: None,
            cursor: None,
            drag: None,
            window,
            effects: Vec::new(),
        }
    }

    pub fn present(&self) -> &Snapshot {
        self.timeline.present()
    }

    pub fn camera(&self) -> &Camera {
        &self.navigator.camera
    }

    /// As the file has it, control characters and all.
    pub fn name(&self) -> &str {
        let file = || self.source.rsplit(is_separator).next().unwrap_or_default();
        self.present().pattern.metadata().name.as_deref().unwrap_or_else(file)
    }

    pub fn resize(&mut self, window: Size) {
        if window != self.window {
            self.window = window;
            self.navigator.resize(canvas_size(window), self.timeline.present());
            self.keep_cursor_in_view();
        }
    }

    /// The next job for the engine. Playing waits while the screen `is_behind`, or a dialog is up.
    pub fn next_job(&mut self, now: Instant, is_behind: bool) -> Option<Job> {
        let job = self.timeline.next_job(now, self.may_play(is_behind));
        self.read_news();
        job
    }

    pub fn may_play(&self, is_behind: bool) -> bool {
        !is_behind && self.dialog.is_none()
    }

    pub fn receive(&mut self, report: Report) {
        match report {
            Report::Stop(snapshot) => self.timeline.reach_stop(snapshot),
            Report::Finished(outcome) => self.timeline.finish(outcome),
            Report::Saved(_, Err(error)) => self.complain(&error),
            Report::Saved(save, Ok(())) => {
                if !save.is_picture() {
                    self.timeline.mark_saved(save.revision);
                }
                self.say(format!("Saved {}", save.output.path().display()));
            }
        }
        self.read_news();
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message { text: text.into(), is_error: false });
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        let is_memory = failure::is_out_of_memory(error);
        let advice = if is_memory { "; start with a larger --memory" } else { "" };
        self.message = Some(Message { text: format!("{error:#}{advice}"), is_error: true });
    }

    /// Leaves with `effect`, after asking if that would lose edits.
    pub fn quit(&mut self, effect: Effect) {
        if self.timeline.has_unsaved_edits() {
            self.dialog = Some(Dialog::Confirm(Confirm::Quit(effect)));
        } else {
            self.effects.push(effect);
        }
    }

    pub fn toggle(&mut self, cell: Point) {
        if self.is_on_grid(&cell) {
            self.timeline.request(Intent::Toggle(cell));
        } else {
            self.say("That cell is outside the grid: R changes the rule and its grid");
        }
    }

    pub fn is_on_grid(&self, cell: &Point) -> bool {
        grid_holds(self.present().pattern.rule(), &cell_rect(cell))
    }

    /// Pauses, zooms in to single cells and puts the cursor in the middle.
    pub fn start_editing(&mut self) {
        self.timeline.pause();
        if !self.camera().shows_single_cells() {
            self.navigator.zoom_to(self.camera().drawing_level(), self.timeline.present());
        }
        self.cursor = Some(self.camera().centre.clone());
    }

    /// Moves the cursor, and the view with it at the window's edge.
    pub fn move_cursor(&mut self, right: i32, down: i32) {
        let Some(cursor) = &mut self.cursor else { return };
        cursor.x += right;
        cursor.y += down;
        if !self.navigator.camera.shows_all(&cell_rect(cursor)) {
            let centre = &mut self.navigator.by_hand().centre;
            centre.x += right;
            centre.y += down;
        }
    }

    /// After the view moved: editing ends when cells cannot be told apart, and a cursor that was
    /// left behind comes to the middle.
    pub fn keep_cursor_in_view(&mut self) {
        let camera = &self.navigator.camera;
        self.cursor.take_if(|_| !camera.shows_single_cells());
        if let Some(cursor) = &mut self.cursor
            && !camera.shows_all(&cell_rect(cursor))
        {
            cursor.clone_from(&camera.centre);
        }
    }

    pub fn is_on_canvas(&self, position: Position) -> bool {
        position.y < self.window.height.saturating_sub(STATUS_ROWS)
    }

    pub fn read_news(&mut self) {
        while let Some(news) = self.timeline.news.pop_front() {
            match news {
                News::Moved { from, jump } => {
                    self.navigator.track(&from, self.timeline.present(), jump);
                }
                News::Opened { source, warnings } => {
                    self.navigator.fit(self.timeline.present());
                    self.source = source;
                    self.cursor = None;
                    self.warn(&warnings);
                }
                News::WouldLoseEdits(intent) => {
                    self.dialog = Some(Dialog::Confirm(Confirm::LoseEdits(intent)));
                }
                News::Notice(text) => self.say(text),
                News::Failed(error) => self.complain(&error),
            }
        }
        self.keep_cursor_in_view();
    }

    pub fn warn(&mut self, warnings: &[String]) {
        if !warnings.is_empty() {
            self.message = Some(Message { text: warnings.join("; "), is_error: true });
        }
    }
}

pub fn cell_rect(cell: &Point) -> Rect {
    Rect::new(cell.x.clone(), cell.y.clone(), 1, 1)
}

fn canvas_size(window: Size) -> Size {
    Size::new(window.width, window.height.saturating_sub(STATUS_ROWS))
}
