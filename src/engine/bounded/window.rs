//! The rectangle that a board covers, and where its cells lie in memory.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::rule::Edges;
use crate::{Grid, Rect, Topology};

/// The cells in a word. Its first and last bits are kept clear, to borrow the neighbours' cells.
pub(super) const WORD_CELLS: usize = 62;
pub(super) const TILE_ROWS: usize = 20;

/// The most cells on a board: 256 MB a generation, and a step that is still easy to cancel.
const MAX_CELLS: usize = 1 << 31;
/// The least room to grow on an open side: more than the widest tile.
const MARGIN: u32 = 640;

/// All of a grid, or the part of it around a pattern.
///
/// It is stored row by row, inside a ring of one word and one row that holds the cells seen across
/// the edges. It is stepped in tiles that are one vector wide.
pub(super) struct Window {
    pub rect: Rect,
    pub width: usize,
    pub height: usize,
    /// Whether the grid goes on past the left, top, right and bottom sides.
    open: [bool; 4],
    /// The words in a row of a tile.
    pub tile_words: usize,
    pub tiles_across: usize,
    pub tiles_down: usize,
}

impl Window {
    /// A window for the pattern in `bounds`, unless it would be too large.
    pub fn around(bounds: &Rect, grid: Option<&Grid>, tile_words: usize) -> Option<Self> {
        let margin = |side: &BigUint| BigInt::from(side / 4u32 + MARGIN);
        let (across, down) = (margin(&bounds.width), margin(&bounds.height));
        let (x, y) = (&bounds.x - &across, &bounds.y - &down);
        let (width, height) = (bounds.right() + across - &x, bounds.bottom() + down - &y);
        let mut rect = Rect::new(x, y, width, height);
        let mut open = [true; 4];
        if let Some(grid) = grid {
            rect = grid.clip(&with_joined_edges(rect, grid));
            open = open_sides(&rect, grid);
        }
        let (width, height) = (rect.width.to_usize()?, rect.height.to_usize()?);
        let tiles_across = width.div_ceil(WORD_CELLS * tile_words);
        let tiles_down = height.div_ceil(TILE_ROWS);
        let cells = tiles_across.checked_mul(64 * tile_words)?.checked_mul(height)?;
        let window = Self { rect, width, height, open, tile_words, tiles_across, tiles_down };
        (cells <= MAX_CELLS).then_some(window)
    }

    /// Whether no pattern can outgrow it.
    pub fn is_closed(&self) -> bool {
        self.open == [false; 4]
    }

    /// Whether a tile lies along an open side.
    pub fn is_frontier(&self, column: usize, row: usize) -> bool {
        let [left, top, right, bottom] = self.open;
        (left && column == 0)
            || (top && row == 0)
            || (right && column + 1 == self.tiles_across)
            || (bottom && row + 1 == self.tiles_down)
    }

    /// The words in a stored row.
    pub fn stride(&self) -> usize {
        self.tiles_across * self.tile_words + 2
    }

    pub fn words(&self) -> usize {
        self.stride() * (self.height + 2)
    }

    pub fn tiles(&self) -> usize {
        self.tiles_across * self.tiles_down
    }

    pub fn contains(&self, x: i64, y: i64) -> bool {
        (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y)
    }

    /// The word and the bit of a cell of the window or its ring.
    pub fn locate(&self, x: i64, y: i64) -> (usize, u32) {
        let x = (x + WORD_CELLS as i64) as usize;
        ((y + 1) as usize * self.stride() + x / WORD_CELLS, (x % WORD_CELLS) as u32 + 1)
    }

    /// The column and row of the tile that is nearest to a cell.
    pub fn tile_near(&self, x: i64, y: i64) -> (usize, usize) {
        let (x, y) = (x.clamp(0, self.width as i64 - 1), y.clamp(0, self.height as i64 - 1));
        (x as usize / (WORD_CELLS * self.tile_words), y as usize / TILE_ROWS)
    }

    /// For each word of a row, the bits that are cells of the window.
    pub fn masks(&self) -> Vec<u64> {
        let cells = |word: usize| self.width.saturating_sub(word * WORD_CELLS).min(WORD_CELLS);
        (0..self.stride() - 2).map(|word| ((1 << cells(word)) - 1) << 1).collect()
    }
}

/// Whether the grid goes on past the left, top, right and bottom of `rect`.
fn open_sides(rect: &Rect, grid: &Grid) -> [bool; 4] {
    let around = grid.clip(&rect.grow(1));
    [
        around.x < rect.x,
        around.y < rect.y,
        around.right() > rect.right(),
        around.bottom() > rect.bottom(),
    ]
}

/// Widens `rect` to hold whatever is joined to the edges that it reaches.
fn with_joined_edges(mut rect: Rect, grid: &Grid) -> Rect {
    if grid.topology() == Topology::Plane {
        return rect;
    }
    let [left, top, right, bottom] = open_sides(&rect, grid);
    let (crosses_sides, crosses_ends) = (!(left && right), !(top && bottom));
    let crooked =
        |edges: Edges| edges.twisted || edges.shift != 0 || grid.topology() == Topology::Sphere;
    let whole =
        (crosses_sides && crooked(grid.vertical)) || (crosses_ends && crooked(grid.horizontal));
    if whole || crosses_sides {
        (rect.x, rect.width) = (grid.left().into(), grid.width().into());
    }
    if whole || crosses_ends {
        (rect.y, rect.height) = (grid.top().into(), grid.height().into());
    }
    rect
}
