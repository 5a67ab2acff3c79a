//! Drawing where a dot is smaller than a leaf: cells are counted straight from the leaves' rows.

use super::View;
use super::shade::{Curve, FULL};
use crate::kernel::Leaf;
use crate::{Pattern, tree};

/// Dots are added sixteen at a time, as the bytes of one number. No count exceeds 64.
type Counts = u128;
const LANES: usize = size_of::<Counts>();

pub(super) fn draw(pattern: &Pattern, view: &View, curve: &Curve, dots: &mut [u8]) {
    match view.zoom().dot_level() {
        0 => draw_at::<0>(pattern, view, curve, dots),
        1 => draw_at::<1>(pattern, view, curve, dots),
        2 => draw_at::<2>(pattern, view, curve, dots),
        _ => draw_at::<3>(pattern, view, curve, dots),
    }
}

fn draw_at<const LEVEL: u32>(pattern: &Pattern, view: &View, curve: &Curve, dots: &mut [u8]) {
    let (columns, within_dot) = (view.columns(), (1 << LEVEL) - 1);
    tree::for_each_leaf(pattern.nodes(), pattern.tree(), &view.viewport(), |x, y, leaf: &Leaf| {
        let mut counts = 0;
        let last = y + leaf.0.len() as i64 - 1;
        for (y, &row) in (y..).zip(&leaf.0) {
            counts += count::<LEVEL>(u32::from(row) << (x & within_dot));
            if y & within_dot == within_dot || y == last {
                add(dots, columns, x >> LEVEL, y >> LEVEL, std::mem::take(&mut counts));
            }
        }
    });
    if LEVEL == 0 {
        dots.iter_mut().for_each(|dot| *dot = dot.wrapping_mul(FULL));
    } else {
        let area = f32::from(1u8 << (2 * LEVEL));
        let shades: [u8; 256] = std::array::from_fn(|cells| curve.shade(cells as f32 / area));
        dots.iter_mut().for_each(|dot| *dot = shades[usize::from(*dot)]);
    }
}

/// The live cells in each dot of a leaf's row, which is shifted to start at a dot's edge.
fn count<const LEVEL: u32>(row: u32) -> Counts {
    let table = const { &byte_counts(LEVEL) };
    let bytes = if LEVEL == 0 { 2 } else { 3 };
    (0..bytes).fold(0, |counts, byte| {
        let cells = (row >> (8 * byte)) as u8;
        counts | Counts::from(table[usize::from(cells)]) << (byte * (64 >> LEVEL))
    })
}

/// For every eight cells in a row, the count of each dot among them, one to a byte.
const fn byte_counts(level: u32) -> [u64; 256] {
    let mut table = [0; 256];
    let mut cells = 1usize;
    while cells < table.len() {
        let first_dot = cells.trailing_zeros() >> level;
        table[cells] = table[cells & (cells - 1)] + (1 << (8 * first_dot));
        cells += 1;
    }
    table
}

/// Adds `counts` to the dots from (`x`, `y`) rightward, dropping those outside the picture.
#[inline]
fn add(dots: &mut [u8], columns: usize, x: i64, y: i64, counts: Counts) {
    let Ok(y) = usize::try_from(y) else { return };
    let Some(row) = dots.get_mut(y * columns..(y + 1) * columns) else { return };
    let start = usize::try_from(x).ok().and_then(|x| row.get_mut(x..));
    if let Some(lanes) = start.and_then(<[u8]>::first_chunk_mut::<LANES>) {
        *lanes = (Counts::from_le_bytes(*lanes) + counts).to_le_bytes();
        return;
    }
    for (x, count) in (x..).zip(counts.to_le_bytes()) {
        if let Some(dot) = usize::try_from(x).ok().and_then(|x| row.get_mut(x)) {
            *dot += count;
        }
    }
}
