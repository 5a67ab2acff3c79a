//! A fast, exact engine for huge Game of Life patterns.

mod control;
mod error;
mod geometry;
mod limits;
mod rule;

pub mod analysis;
pub mod format;
pub mod render;

pub use control::{Control, Progress};
pub use error::{Error, Result};
pub use geometry::{Point, Rect, Symmetry};
pub use num_bigint::{BigInt, BigUint};
pub use rule::*;
