//! The full-screen explorer.
//!
//! [`state::Explorer`] takes keys and reports, and hands out jobs; [`screen`] draws it. Neither
//! needs a terminal. [`event_loop`] joins them to one, to the [`engine`] thread that makes new
//! patterns, and to the [`painter`] thread that turns a pattern into dots.

mod camera;
mod dialog;
mod engine;
mod event_loop;
mod grid;
mod history;
mod intent;
mod keys;
mod line_editor;
mod mouse;
mod navigator;
mod painter;
mod prompt;
mod save;
mod screen;
mod soup;
mod speed;
mod state;
mod task;
mod terminal;
#[cfg(test)]
mod tests;
mod timeline;
mod wake;

pub use event_loop::run;
pub use history::Snapshot;
pub use soup::Soup;
pub use state::{Explorer, Look};
pub use terminal::{FullScreen, require_terminal};
