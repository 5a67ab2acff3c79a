//! A set of a board's tiles.

use super::window::Window;

/// A bit for each tile, row by row.
pub(super) struct TileSet {
    bits: Vec<u64>,
    across: usize,
}

impl TileSet {
    pub fn empty(window: &Window) -> Self {
        Self { bits: vec![0; window.tiles().div_ceil(64)], across: window.tiles_across }
    }

    /// Adds a rectangle of tiles, given by the column and row of its first and its last.
    #[inline]
    pub fn insert_block(&mut self, first: (usize, usize), last: (usize, usize)) {
        for row in first.1..last.1 + 1 {
            for tile in row * self.across + first.0..row * self.across + last.0 + 1 {
                self.bits[tile / 64] |= 1 << (tile % 64);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bits.iter().all(|&word| word == 0)
    }

    /// Moves its tiles to `list`, in order.
    pub fn drain_into(&mut self, list: &mut Vec<u32>) {
        list.clear();
        for (index, word) in self.bits.iter_mut().enumerate() {
            while *word != 0 {
                list.push(64 * index as u32 + word.trailing_zeros());
                *word &= *word - 1;
            }
        }
    }
}
