//! Golly's macrocell format: the tree itself, a node to a line, children first.

mod read;
mod table;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// The level of the file's two-state leaves, which are called tiles here.
const TILE_LEVEL: u32 = 3;

/// Up to 8x8 cells. Row y is byte y, and column x is bit x of it.
type Tile = u64;
