//! Why the drawing thread wakes.

use std::io;

use hashlife::render::Raster;
use ratatui::crossterm::event::Event;

use super::state::Report;

pub enum Wake {
    Input(io::Result<Event>),
    Report(Report),
    Painted(Option<Raster>),
}
