//! A rule as the next state of each of the 512 neighbourhoods.

use crate::Symmetry;

/// The next state for each 3x3 block of cells. A block is nine bits in reading order, from
/// north-west (bit 8) to south-east (bit 0), so each octal digit is a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    /// The block's centre cell.
    pub(crate) const CENTRE: u16 = 0o020;
    /// The block with every cell alive.
    pub(crate) const FULL: u16 = 0o777;

    pub(crate) const LIFE: Self = {
        let mut words = [0; 8];
        let mut cells = 0;
        while cells <= Self::FULL {
            if cells.count_ones() == 3 || (cells & !Self::CENTRE).count_ones() == 3 {
                words[cells as usize / 64] |= 1 << (cells % 64);
            }
            cells += 1;
        }
        Self(words)
    };

    pub(crate) fn from_fn(mut next: impl FnMut(u16) -> bool) -> Self {
        let mut words = [0; 8];
        for cells in 0..=Self::FULL {
            words[usize::from(cells / 64)] |= u64::from(next(cells)) << (cells % 64);
        }
        Self(words)
    }

    /// Whether the centre of the block `cells` is alive in the next generation.
    pub(crate) fn next(&self, cells: u16) -> bool {
        self.0[usize::from(cells / 64)] >> (cells % 64) & 1 == 1
    }

    pub(super) fn with_inverted_input(self) -> Self {
        Self(std::array::from_fn(|word| self.0[7 - word].reverse_bits()))
    }

    pub(super) fn with_inverted_output(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    /// The block `cells`, turned about its centre.
    pub(crate) fn turn(cells: u16, symmetry: Symmetry) -> u16 {
        let (swap, flip_x, flip_y) = symmetry.steps();
        let place = |bit: u16| {
            let (x, y) = if swap { (bit / 3, bit % 3) } else { (bit % 3, bit / 3) };
            3 * if flip_y { 2 - y } else { y } + if flip_x { 2 - x } else { x }
        };
        (0..9).map(|bit| (cells >> bit & 1) << place(bit)).sum()
    }
}
