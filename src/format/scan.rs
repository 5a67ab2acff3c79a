//! Walks a tree row by row, for the formats that list cells.
//!
//! A band is a row of nodes. Splitting it gives the band of their northern children and the band
//! of their southern ones, down to bands of leaves. Empty space is never visited.

use std::fmt::Display;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::kernel::Leaf;
use crate::store::{Id, Nodes};
use crate::{Control, Error, Pattern, Rect, Result};

/// Live cells that a format which lists them may hold.
const MAX_CELLS: u64 = 1_000_000_000;

/// A distance from the corner of the bounding box: a machine word where the box allows it.
pub(super) trait Distance: Clone + Default + PartialEq + Display + Into<BigInt> {
    fn new(value: &BigInt) -> Self;
    fn plus(&self, cells: u64) -> Self;
    fn plus_side(&self, level: u32) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn small(&self) -> Option<u64>;
}

/// The corner of a large node may wrap around, but the cells come out right.
impl Distance for u64 {
    fn new(value: &BigInt) -> Self {
        (value & BigInt::from(u64::MAX)).to_u64().unwrap_or_default()
    }
    fn plus(&self, cells: u64) -> Self {
        self.wrapping_add(cells)
    }
    fn plus_side(&self, level: u32) -> Self {
        self.wrapping_add(1u64.checked_shl(level).unwrap_or(0))
    }
    fn minus(&self, other: &Self) -> Self {
        self.wrapping_sub(*other)
    }
    fn small(&self) -> Option<u64> {
        Some(*self)
    }
}

impl Distance for BigInt {
    fn new(value: &BigInt) -> Self {
        value.clone()
    }
    fn plus(&self, cells: u64) -> Self {
        self + cells
    }
    fn plus_side(&self, level: u32) -> Self {
        self + (BigInt::from(1) << level)
    }
    fn minus(&self, other: &Self) -> Self {
        self - other
    }
    fn small(&self) -> Option<u64> {
        self.to_u64()
    }
}

/// Whether `u64` will do as the [`Distance`] in this box.
pub(super) fn is_small(bounds: &Rect) -> bool {
    bounds.width.bits().max(bounds.height.bits()) < 63
}

/// Refuses a pattern with too many cells to list, when a cell may need a number of `bits` bits.
pub(super) fn check_population(pattern: &Pattern, bits: u64, format: impl Display) -> Result<()> {
    let limit = MAX_CELLS / bits.div_ceil(64).max(1);
    if pattern.population()? > limit.into() {
        return Err(Error::Limit(format!(
            "the pattern has more than {limit} cells, too many for {format}: save it as macrocell (.mc)"
        )));
    }
    Ok(())
}

/// Calls `visit(x, y, length)` for each longest run of live cells, in reading order.
pub(super) fn for_each_run<D: Distance>(
    pattern: &Pattern,
    bounds: &Rect,
    control: &Control,
    mut visit: impl FnMut(&D, &D, u64) -> Result<()>,
) -> Result<()> {
    let (nodes, tree) = (pattern.nodes(), pattern.tree());
    if pattern.is_empty() {
        return Ok(());
    }
    let corner = tree.corner();
    let (x, y) = (D::new(&(corner.x - &bounds.x)), D::new(&(corner.y - &bounds.y)));
    let heap = if is_small(bounds) { 0 } else { tree.level as usize / 8 + 16 };
    let mut memory = nodes.reserve(0)?;
    let mut bands = vec![(tree.level, y, vec![(x, tree.root)])];
    let mut held = 1;
    while let Some((level, y, band)) = bands.pop() {
        control.check()?;
        if level == Leaf::LEVEL {
            let blocks = blocks(nodes, &band, |count| {
                let node_bytes = held * (size_of::<(D, Id)>() + heap);
                memory.resize((node_bytes + count * (size_of::<Block<D>>() + heap)) as u64)
            })?;
            (0..16).try_for_each(|row| visit_row(&blocks, row, &y.plus(row as u64), &mut visit))?;
        } else {
            memory.resize(((held + 4 * band.len()) * (size_of::<(D, Id)>() + heap)) as u64)?;
            let [north, south] = split(nodes, &band, level - 1);
            held += north.len() + south.len();
            for (y, half) in [(y.plus_side(level - 1), south), (y, north)] {
                bands.extend((!half.is_empty()).then_some((level - 1, y, half)));
            }
        }
        held -= band.len();
    }
    Ok(())
}

fn split<D: Distance>(nodes: &Nodes, band: &[(D, Id)], child_level: u32) -> [Vec<(D, Id)>; 2] {
    let mut halves = [Vec::new(), Vec::new()];
    for (x, node) in band {
        for (quadrant, child) in nodes.children(*node).into_iter().enumerate() {
            if child != Id::EMPTY {
                let x = if quadrant % 2 == 0 { x.clone() } else { x.plus_side(child_level) };
                halves[quadrant / 2].push((x, child));
            }
        }
    }
    halves
}

/// Up to four leaves side by side.
struct Block<D> {
    x: D,
    rows: [u64; 16],
}

fn blocks<D: Distance>(
    nodes: &Nodes,
    band: &[(D, Id)],
    mut reserve: impl FnMut(usize) -> Result<()>,
) -> Result<Vec<Block<D>>> {
    let mut blocks: Vec<Block<D>> = Vec::new();
    for (x, leaf) in band {
        let offset = blocks.last().and_then(|block| x.minus(&block.x).small());
        let offset = offset.filter(|&offset| offset < 64);
        if offset.is_none() {
            if blocks.len() == blocks.capacity() {
                reserve(2 * blocks.len())?;
            }
            blocks.push(Block { x: x.clone(), rows: [0; 16] });
        }
        let last = blocks.len() - 1;
        for (row, cells) in blocks[last].rows.iter_mut().zip(nodes.leaf(*leaf).0) {
            *row |= u64::from(cells) << offset.unwrap_or(0);
        }
    }
    Ok(blocks)
}

fn visit_row<D: Distance>(
    blocks: &[Block<D>],
    row: usize,
    y: &D,
    visit: &mut impl FnMut(&D, &D, u64) -> Result<()>,
) -> Result<()> {
    // The last run is held back, since the next block may continue it.
    let (mut start, mut length) = (D::default(), 0);
    for block in blocks {
        let cells = block.rows[row];
        let (mut firsts, mut lasts) = (cells & !(cells << 1), cells & !(cells >> 1));
        while firsts != 0 {
            let (first, last) = (firsts.trailing_zeros(), lasts.trailing_zeros());
            (firsts, lasts) = (firsts & (firsts - 1), lasts & (lasts - 1));
            let x = block.x.plus(first.into());
            if x != start.plus(length) {
                if length > 0 {
                    visit(&start, y, length)?;
                }
                (start, length) = (x, 0);
            }
            length += u64::from(last - first + 1);
        }
    }
    if length > 0 { visit(&start, y, length) } else { Ok(()) }
}
