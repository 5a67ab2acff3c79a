//! Any rule's table as logic on vectors.

use super::Vector;
use crate::rule::Table;

/// The neighbourhoods that give a live cell.
#[derive(Debug)]
pub(crate) struct Circuit(Vec<u16>);

impl Circuit {
    pub(super) fn new(table: &Table) -> Self {
        Self((0..512).filter(|&index| table.next(index)).collect())
    }

    /// One generation of a strip, as [`Law::step`](super::Law::step) describes it.
    #[inline(always)]
    pub(super) fn step<V: Vector>(&self, rows: &mut [V]) {
        for y in 0..rows.len() - 2 {
            let mut alive = V::splat(0);
            for &index in &self.0 {
                let mut matches = V::splat(u64::MAX);
                for bit in 0..9 {
                    let row = rows[y + 2 - bit / 3];
                    let cells = [row.shr(1), row, row.shl(1)][bit % 3];
                    matches = matches & if index >> bit & 1 == 1 { cells } else { !cells };
                }
                alive = alive | matches;
            }
            rows[y] = alive;
        }
    }
}
