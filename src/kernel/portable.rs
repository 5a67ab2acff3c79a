//! The back end for any processor: arrays of words, which the compiler vectorizes.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Block, Leaf, Vector};

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Words<const N: usize>([u64; N]);

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<const N: usize> $operator for Words<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                let mut i = 0;
                while i < N {
                    self.0[i] = self.0[i].$method(other.0[i]);
                    i += 1;
                }
                self
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u64::MAX)
    }
}

impl<const N: usize> Vector for Words<N> {
    const WORDS: usize = N;
    // Eight words model AVX-512, so that its paths are tested on every machine.
    const TERNARY: bool = N == 8;

    #[inline(never)]
    fn out_of_line(code: impl FnOnce()) {
        code();
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; N])
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        let mut vector = [0; N];
        vector.copy_from_slice(&words[..N]);
        Self(vector)
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..N].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(array::from_fn(|i| self.0[i] << bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(array::from_fn(|i| self.0[i] >> bits))
    }

    #[inline(always)]
    fn gather(leaves: &[&Leaf]) -> [Self; 8] {
        let pair =
            |leaf: &Leaf, i: usize| u64::from(leaf.0[2 * i]) | u64::from(leaf.0[2 * i + 1]) << 16;
        array::from_fn(|i| {
            Self(array::from_fn(|j| pair(leaves[2 * j], i) | pair(leaves[2 * j + 1], i) << 32))
        })
    }

    #[inline(always)]
    fn spread(block: Block) -> [Self; 4] {
        let mut bands = [Self([0; N]); 4];
        for y in 0..2 * Leaf::SIDE {
            let half = |side: usize| u64::from(block[y / Leaf::SIDE * 2 + side].0[y % Leaf::SIDE]);
            bands[y % 4].0[y / 8] |= (half(0) | half(1) << 16) << (32 * (y / 4 % 2));
        }
        bands
    }

    #[inline(always)]
    fn centre(bands: [Self; 4]) -> Leaf {
        Leaf(array::from_fn(|y| (bands[y % 4].0[y / 8 + 1] >> (32 * (y / 4 % 2) + 8)) as u16))
    }

    #[inline(always)]
    fn lanes_up(self) -> Self {
        Self(array::from_fn(|i| self.0[i] << 32 | self.0[(i + N - 1) % N] >> 32))
    }

    #[inline(always)]
    fn lanes_down(self) -> Self {
        Self(array::from_fn(|i| self.0[i] >> 32 | self.0[(i + 1) % N] << 32))
    }

    #[inline(always)]
    fn gather_rows(blocks: &[[u64; 64]], y: usize) -> [Self; 4] {
        array::from_fn(|i| Self(array::from_fn(|j| blocks[j][y + i])))
    }

    #[inline(always)]
    fn scatter_rows(rows: [Self; 4], blocks: &mut [[u64; 64]], y: usize) {
        for (j, block) in blocks[..N].iter_mut().enumerate() {
            block[y..y + 4].copy_from_slice(&rows.map(|row| row.0[j]));
        }
    }

    #[inline(always)]
    fn scatter(row_pairs: [Self; 8], leaves: &mut [Leaf]) {
        for (j, leaf) in leaves[..2 * N].iter_mut().enumerate() {
            leaf.0 = array::from_fn(|y| {
                (row_pairs[y / 2].0[j / 2] >> (32 * (j % 2) + 16 * (y % 2))) as u16
            });
        }
    }
}
