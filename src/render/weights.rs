//! How a node's cells divide among the pixels that it overlaps.
//!
//! Pixels start at the view's corner and nodes on the tree's grid, so a pixel-sized node lies under
//! up to four pixels. But the pixel grid cuts every node of a level at the same offset, given by
//! the low bits of the corner. So each distinct node is measured once, wherever it appears.

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use super::Shade;
use crate::kernel::Leaf;
use crate::store::Id;
use crate::{Pattern, Point, Reservation, Result, tree};

/// The live cells in the nw, ne, sw and se parts of a cut node, as fractions of the node's area.
/// A part that holds a cell weighs at least `f32::MIN_POSITIVE`, so emptiness is exact.
pub(super) type Weights = [f32; 4];

/// A slot has a control byte, and one slot in eight stays free.
const BYTES_PER_ENTRY: u64 = (size_of::<(Id, Weights)>() as u64 + 1) * 8 / 7;
const FIRST_CAPACITY: usize = 896;

/// When memory is short, nodes up to this level may be measured again rather than remembered.
const MAX_FORGOTTEN_LEVEL: u32 = 9;

/// The weights of one pattern's nodes under one cut.
pub(super) struct Memo {
    /// Keeps the ids in `known` from being collected and used again.
    pattern: Pattern,
    /// Whether any weight above zero will do for a part that holds a cell. Only the nodes that a
    /// cut runs through are then opened.
    is_rough: bool,
    /// The view's corner, measured from the tree's centre, for x and y.
    cut: [Bits; 2],
    /// The largest level that was measured. Higher bits of the cut do not matter yet.
    highest: u32,
    /// The smallest level that is remembered. Leaves are quicker to count than to look up.
    lowest: u32,
    known: AHashMap<Id, Weights>,
    reservation: Reservation,
}

impl Memo {
    pub fn new(pattern: &Pattern, shade: Shade) -> Result<Self> {
        Ok(Self {
            pattern: pattern.clone(),
            is_rough: shade == Shade::Any,
            cut: Default::default(),
            highest: 0,
            lowest: Leaf::LEVEL + 1,
            known: AHashMap::new(),
            reservation: pattern.universe().reserve(0)?,
        })
    }

    /// Whether what is remembered holds for `pattern` as seen from `corner`.
    pub fn serves(&self, pattern: &Pattern, corner: &Point) -> bool {
        let agree = |(old, new): (&Bits, BigInt)| {
            (&old.value - new).trailing_zeros().is_none_or(|same| same >= self.highest.into())
        };
        std::ptr::eq(self.pattern.nodes(), pattern.nodes())
            && self.pattern.tree().root == pattern.tree().root
            && self.cut.iter().zip(from_centre(corner)).all(agree)
    }

    /// Cuts nodes along the pixel grid that starts at `corner`.
    pub fn aim(&mut self, corner: &Point) {
        let levels = self.pattern.tree().level;
        self.cut = from_centre(corner).map(|value| Bits::new(value, levels));
    }

    /// Runs `work` with enough stack for it to weigh nodes of `level`.
    pub fn up_to<T>(&mut self, level: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        self.highest = self.highest.max(level);
        tree::deep(level, || work(self))
    }

    /// The weights of a node that is not empty.
    pub fn weigh(&mut self, id: Id, level: u32) -> Result<Weights> {
        if self.is_rough && self.cut.iter().all(|cut| cut.low_zeros >= level.into()) {
            return Ok([0.0, 0.0, 0.0, 1.0]);
        }
        if level == Leaf::LEVEL {
            let [x, y] = &self.cut;
            return Ok(weigh_leaf(&self.pattern.nodes().leaf(id), x.in_leaf, y.in_leaf));
        }
        if let Some(&weights) = self.known.get(&id) {
            return Ok(weights);
        }
        // The cut runs through one column and one row of children. The others lie to one side.
        let cut_column = usize::from(self.cut[0].get(level - 1));
        let cut_row = usize::from(self.cut[1].get(level - 1));
        let side = |child, cut, part| if child == cut { part } else { child };
        let mut sums = [0.0; 4];
        for (index, child) in self.pattern.nodes().children(id).into_iter().enumerate() {
            if child == Id::EMPTY {
                continue;
            }
            if self.is_rough && index % 2 != cut_column && index / 2 != cut_row {
                sums[index] += 1.0;
                continue;
            }
            for (part, weight) in self.weigh(child, level - 1)?.into_iter().enumerate() {
                let column = side(index % 2, cut_column, part % 2);
                let row = side(index / 2, cut_row, part / 2);
                sums[2 * row + column] += weight;
            }
        }
        let weights = sums.map(|sum| scale(sum, 0.25));
        self.remember(id, level, weights)?;
        Ok(weights)
    }

    fn remember(&mut self, id: Id, level: u32, weights: Weights) -> Result<()> {
        if level < self.lowest {
            return Ok(());
        }
        let entries = self.known.len();
        if entries == self.known.capacity() {
            let capacity = (2 * entries).max(FIRST_CAPACITY);
            match self.pattern.universe().reserve(capacity as u64 * BYTES_PER_ENTRY) {
                Ok(larger) => {
                    self.known.reserve(capacity - entries);
                    self.reservation = larger;
                }
                Err(error) if self.lowest > MAX_FORGOTTEN_LEVEL => return Err(error),
                Err(_) => {
                    self.known.clear();
                    self.lowest += 1;
                    return Ok(());
                }
            }
        }
        self.known.insert(id, weights);
        Ok(())
    }
}

/// `weight` times `factor`, but never rounded down to nothing.
pub(super) fn scale(weight: f32, factor: f32) -> f32 {
    if weight > 0.0 { (weight * factor).max(f32::MIN_POSITIVE) } else { 0.0 }
}

/// The x and y of `point` from the cell (0, 1), where the corners of nodes of every level meet.
pub(super) fn from_centre(point: &Point) -> [BigInt; 2] {
    [point.x.clone(), &point.y - 1]
}

/// A coordinate, with quick access to its low bits in two's complement.
#[derive(Default)]
struct Bits {
    value: BigInt,
    low: BigUint,
    low_zeros: u64,
    in_leaf: u32,
}

impl Bits {
    fn new(value: BigInt, count: u32) -> Self {
        let (_, low) = value.mod_floor(&(BigInt::one() << count)).into_parts();
        let in_leaf = low.iter_u32_digits().next().unwrap_or(0) % (1 << Leaf::LEVEL);
        Self { value, low_zeros: low.trailing_zeros().unwrap_or(u64::MAX), low, in_leaf }
    }

    fn get(&self, bit: u32) -> bool {
        self.low.bit(bit.into())
    }
}

fn weigh_leaf(leaf: &Leaf, cut_x: u32, cut_y: u32) -> Weights {
    let west = (1 << cut_x) - 1;
    let mut counts = [0u16; 4];
    // Masks rather than branches, so that the sixteen rows are counted in one vector.
    for (y, row) in (0u16..).zip(leaf.0) {
        let north = if y < cut_y as u16 { row } else { 0 };
        let south = row ^ north;
        let parts = [north & west, north & !west, south & west, south & !west];
        for (count, part) in counts.iter_mut().zip(parts) {
            *count += part.count_ones() as u16;
        }
    }
    counts.map(|count| f32::from(count) / f32::from(1u16 << (2 * Leaf::LEVEL)))
}
