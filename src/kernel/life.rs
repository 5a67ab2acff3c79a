//! B3/S23 as a bit-sliced adder.

use super::Vector;

/// A row, with the two-bit sums of each cell's row of neighbours.
#[derive(Clone, Copy)]
struct Sums<V> {
    cells: V,
    /// West plus east.
    sides: [V; 2],
    /// West plus the cell plus east.
    three: [V; 2],
}

#[inline(always)]
fn sums<V: Vector>(cells: V) -> Sums<V> {
    let (west, east) = (cells.shl(1), cells.shr(1));
    Sums {
        cells,
        sides: [west ^ east, west & east],
        three: [west.xor3(east, cells), west.majority(east, cells)],
    }
}

#[inline(always)]
fn next<V: Vector>(above: [V; 2], row: Sums<V>, below: [V; 2]) -> V {
    if V::TERNARY {
        // Alive if the nine cells sum to 3, or to 4 with a live centre.
        let odd = above[0].xor3(below[0], row.three[0]);
        let carry = above[0].majority(below[0], row.three[0]);
        let twos = above[1].xor3(below[1], row.three[1]);
        let fours = above[1].majority(below[1], row.three[1]);
        let one_pair = (carry ^ twos) & !fours;
        let two_pairs = !(carry ^ twos) & (twos ^ fours);
        (odd & one_pair) | (!odd & two_pairs & row.cells)
    } else {
        // Alive if the eight neighbours hold exactly one pair, and one more or a live centre.
        let odd = above[0].xor3(below[0], row.sides[0]);
        let carry = above[0].majority(below[0], row.sides[0]);
        let odd_pairs = (above[1] ^ below[1]) ^ (row.sides[1] ^ carry);
        let not_three_pairs = (above[1] | below[1]) ^ (row.sides[1] | carry);
        odd_pairs & not_three_pairs & (odd | row.cells)
    }
}

/// One generation of a strip, as [`Law::step`](super::Law::step) describes it.
#[inline(always)]
pub(super) fn step<V: Vector>(rows: &mut [V]) {
    let (mut above, mut row) = (sums(rows[0]).three, sums(rows[1]));
    // Two rows a turn let the sums change roles without being moved between registers.
    let mut y = 0;
    while y + 3 < rows.len() {
        let second = sums(rows[y + 2]);
        rows[y] = next(above, row, second.three);
        let third = sums(rows[y + 3]);
        rows[y + 1] = next(row.three, second, third.three);
        (above, row) = (second.three, third);
        y += 2;
    }
    if y + 2 < rows.len() {
        rows[y] = next(above, row, sums(rows[y + 2]).three);
    }
}
