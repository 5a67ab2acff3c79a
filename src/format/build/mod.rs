//! Builds a tree straight from rows of cells, with no list of cells between.
//!
//! The plane is cut into sheets so large that nearly every pattern lies in one. Within a sheet
//! coordinates are machine words; only the [`Canvas`] knows where the sheets are.

mod canvas;
mod scatter;
mod sheet;

pub(super) use canvas::Canvas;
pub(super) use scatter::Scatter;
