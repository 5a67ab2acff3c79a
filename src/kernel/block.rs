//! HashLife's base case: the centres of squares of four leaves, some generations on.

use super::{Backend, Job, Law, Leaf, Vector};

/// A square of four leaves: north-west, north-east, south-west, south-east.
pub(crate) type Block<'a> = [&'a Leaf; 4];

/// The most blocks in a vector.
const LANES: usize = 16;

/// So many blocks are faster one by one than side by side.
const FEW: usize = 3;

impl Backend {
    /// How many blocks cost the same as one.
    pub(crate) fn lanes(self) -> usize {
        2 * self.words()
    }

    /// Appends each block's centre after at most 8 generations, from an `odd` or an even one.
    pub(crate) fn advance_blocks(
        self,
        law: &Law,
        blocks: &[Block],
        generations: usize,
        odd: bool,
        centres: &mut Vec<Leaf>,
    ) {
        self.run(AdvanceBlocks { law, blocks, generations, odd, centres });
    }
}

pub(super) struct AdvanceBlocks<'a> {
    pub law: &'a Law,
    pub blocks: &'a [Block<'a>],
    pub generations: usize,
    pub odd: bool,
    pub centres: &'a mut Vec<Leaf>,
}

impl Job for AdvanceBlocks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let unused = Leaf::SIDE / 2 - self.generations;
        for group in self.blocks.chunks(2 * V::WORDS) {
            if group.len() <= FEW {
                for &block in group {
                    self.centres.push(advance_alone::<V>(
                        self.law,
                        block,
                        self.generations,
                        self.odd,
                    ));
                }
                continue;
            }
            let mut strip = [V::splat(0); 2 * Leaf::SIDE];
            let (north, south) = strip.split_at_mut(Leaf::SIDE);
            interleave(gather(group, 0), gather(group, 1), north);
            interleave(gather(group, 2), gather(group, 3), south);

            let light_cone = &mut strip[unused..2 * Leaf::SIDE - unused];
            self.law.advance(light_cone, self.generations, self.odd);

            let mut centres = [Leaf::EMPTY; LANES];
            V::scatter(middle_columns(light_cone), &mut centres);
            self.centres.extend_from_slice(&centres[..group.len()]);
        }
    }
}

/// Steps one block, with a band of four rows in each lane.
#[inline(always)]
fn advance_alone<V: Vector>(law: &Law, block: Block, generations: usize, odd: bool) -> Leaf {
    let mut bands = V::spread(block);
    for done in 0..generations {
        let [a, b, c, d] = bands;
        let mut strip = [d.lanes_up(), a, b, c, d, a.lanes_down()];
        law.step(&mut strip, odd ^ (done % 2 == 1));
        bands = [strip[0], strip[1], strip[2], strip[3]];
    }
    V::centre(bands)
}

/// The low half of each 32-bit lane.
const LOW: u64 = 0x0000_ffff_0000_ffff;

#[inline(always)]
fn gather<V: Vector>(group: &[Block], quadrant: usize) -> [V; 8] {
    let mut leaves = [&Leaf::EMPTY; LANES];
    for (leaf, block) in leaves.iter_mut().zip(group) {
        *leaf = block[quadrant];
    }
    V::gather(&leaves)
}

/// Sets the rows of two leaves side by side.
#[inline(always)]
fn interleave<V: Vector>(west: [V; 8], east: [V; 8], rows: &mut [V]) {
    let (low, high) = (V::splat(LOW), V::splat(!LOW));
    for i in 0..8 {
        rows[2 * i] = (west[i] & low) | (east[i].shl(16) & high);
        rows[2 * i + 1] = (west[i].shr(16) & low) | (east[i] & high);
    }
}

#[inline(always)]
fn middle_columns<V: Vector>(rows: &[V]) -> [V; 8] {
    let (low, high) = (V::splat(LOW), V::splat(!LOW));
    let mut pairs = [low; 8];
    for i in 0..8 {
        pairs[i] = (rows[2 * i].shr(8) & low) | (rows[2 * i + 1].shl(8) & high);
    }
    pairs
}
