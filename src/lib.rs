//! A fast, exact engine for huge Game of Life patterns.

mod control;
mod engine;
mod error;
mod geometry;
mod kernel;
mod limits;
mod options;
mod pattern;
mod rule;
mod run;
mod store;
mod tree;
mod universe;
mod wechsler;

pub mod analysis;
pub mod format;
pub mod render;

pub use control::{Control, Progress};
pub use engine::Engine;
pub use error::{Error, Result};
pub use geometry::{Point, Rect, Symmetry};
pub use kernel::Kernel;
pub use num_bigint::{BigInt, BigUint};
pub use options::Options;
pub use pattern::{Metadata, Pattern};
pub use rule::{Grid, Rule, Topology};
pub use run::Run;
pub use store::Reservation;
pub use universe::{Stats, Universe};
