//! The AVX2 and AVX-512 back ends.
//!
//! The two vector types are private to this file, and generic code meets them only inside
//! [`run_avx2`] and [`run_avx512`], whose callers have checked the processor. That is why every
//! intrinsic below may run.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Job, Leaf, Vector};

#[target_feature(enable = "avx2")]
pub(super) fn run_avx2<J: Job>(job: J) -> J::Output {
    job.run::<Avx2>()
}

#[target_feature(enable = "avx2,avx512f")]
pub(super) fn run_avx512<J: Job>(job: J) -> J::Output {
    job.run::<Avx512>()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

#[derive(Clone, Copy)]
struct Avx512(__m512i);

macro_rules! operators {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {
        $(impl $operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the instructions are present; see the top of the file.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        })*

        impl Not for $vector {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(u64::MAX)
            }
        }
    };
}

operators!(Avx2: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);
operators!(Avx512: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

macro_rules! word_methods {
    ($features:literal, $splat:ident, $load:ident, $store:ident, $shl:ident, $shr:ident) => {
        #[inline(always)]
        fn out_of_line(code: impl FnOnce()) {
            #[inline(never)]
            #[target_feature(enable = $features)]
            fn call(code: impl FnOnce()) {
                code();
            }
            // SAFETY: the instructions are present.
            unsafe { call(code) }
        }

        #[inline(always)]
        fn splat(word: u64) -> Self {
            // SAFETY: the instructions are present.
            Self(unsafe { $splat(word as i64) })
        }

        #[inline(always)]
        fn load(words: &[u64]) -> Self {
            // SAFETY: the instructions are present, and slicing checks the length.
            Self(unsafe { $load(words[..Self::WORDS].as_ptr().cast()) })
        }

        #[inline(always)]
        fn store(self, words: &mut [u64]) {
            // SAFETY: the instructions are present, and slicing checks the length.
            unsafe { $store(words[..Self::WORDS].as_mut_ptr().cast(), self.0) }
        }

        #[inline(always)]
        fn shl(self, bits: u32) -> Self {
            // SAFETY: the instructions are present.
            Self(unsafe { $shl(self.0, _mm_cvtsi32_si128(bits as i32)) })
        }

        #[inline(always)]
        fn shr(self, bits: u32) -> Self {
            // SAFETY: the instructions are present.
            Self(unsafe { $shr(self.0, _mm_cvtsi32_si128(bits as i32)) })
        }
    };
}

impl Vector for Avx2 {
    const WORDS: usize = 4;
    const TERNARY: bool = false;

    word_methods!(
        "avx2",
        _mm256_set1_epi64x,
        _mm256_loadu_si256,
        _mm256_storeu_si256,
        _mm256_sll_epi64,
        _mm256_srl_epi64
    );

    #[inline(always)]
    fn gather(leaves: &[&Leaf]) -> [Self; 8] {
        let mut rows = [Self::splat(0); 8];
        for (row, leaf) in rows.iter_mut().zip(&leaves[..8]) {
            // SAFETY: the instructions are present, and a leaf is 32 bytes.
            row.0 = unsafe { _mm256_loadu_si256(leaf.0.as_ptr().cast()) };
        }
        transpose(rows)
    }

    #[inline(always)]
    fn scatter(row_pairs: [Self; 8], leaves: &mut [Leaf]) {
        for (row, leaf) in transpose(row_pairs).iter().zip(&mut leaves[..8]) {
            // SAFETY: the instructions are present, and a leaf is 32 bytes.
            unsafe { _mm256_storeu_si256(leaf.0.as_mut_ptr().cast(), row.0) };
        }
    }

    #[inline(always)]
    fn gather_rows(blocks: &[[u64; 64]], y: usize) -> [Self; 4] {
        let mut rows = [Self::splat(0); 4];
        for (row, block) in rows.iter_mut().zip(&blocks[..4]) {
            *row = Self::load(&block[y..]);
        }
        transpose_words(rows)
    }

    #[inline(always)]
    fn scatter_rows(rows: [Self; 4], blocks: &mut [[u64; 64]], y: usize) {
        for (row, block) in transpose_words(rows).iter().zip(&mut blocks[..4]) {
            row.store(&mut block[y..]);
        }
    }
}

/// Transposes a 4x4 matrix of words.
#[inline(always)]
fn transpose_words([a, b, c, d]: [Avx2; 4]) -> [Avx2; 4] {
    // SAFETY: the instructions are present.
    unsafe {
        let even = [_mm256_unpacklo_epi64(a.0, b.0), _mm256_unpacklo_epi64(c.0, d.0)];
        let odd = [_mm256_unpackhi_epi64(a.0, b.0), _mm256_unpackhi_epi64(c.0, d.0)];
        [
            Avx2(_mm256_permute2x128_si256::<0x20>(even[0], even[1])),
            Avx2(_mm256_permute2x128_si256::<0x20>(odd[0], odd[1])),
            Avx2(_mm256_permute2x128_si256::<0x31>(even[0], even[1])),
            Avx2(_mm256_permute2x128_si256::<0x31>(odd[0], odd[1])),
        ]
    }
}

/// Sets vectors side by side, so that AVX-512 can use AVX2's transpositions.
#[inline(always)]
fn join_halves<const N: usize>(low: [Avx2; N], high: [Avx2; N]) -> [Avx512; N] {
    let mut whole = [Avx512::splat(0); N];
    for i in 0..N {
        // SAFETY: the instructions are present.
        whole[i].0 =
            unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low[i].0), high[i].0) };
    }
    whole
}

#[inline(always)]
fn split_halves<const N: usize>(whole: [Avx512; N]) -> ([Avx2; N], [Avx2; N]) {
    let (mut low, mut high) = ([Avx2::splat(0); N], [Avx2::splat(0); N]);
    for i in 0..N {
        // SAFETY: the instructions are present.
        unsafe {
            low[i].0 = _mm512_castsi512_si256(whole[i].0);
            high[i].0 = _mm512_extracti64x4_epi64::<1>(whole[i].0);
        }
    }
    (low, high)
}

/// Transposes an 8x8 matrix of 32-bit lanes.
#[inline(always)]
fn transpose(rows: [Avx2; 8]) -> [Avx2; 8] {
    let (mut pairs, mut fours, mut columns) = (rows, rows, rows);
    // SAFETY: the instructions are present.
    unsafe {
        for i in [0, 2, 4, 6] {
            pairs[i].0 = _mm256_unpacklo_epi32(rows[i].0, rows[i + 1].0);
            pairs[i + 1].0 = _mm256_unpackhi_epi32(rows[i].0, rows[i + 1].0);
        }
        for (from, to) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
            fours[to].0 = _mm256_unpacklo_epi64(pairs[from].0, pairs[from + 2].0);
            fours[to + 1].0 = _mm256_unpackhi_epi64(pairs[from].0, pairs[from + 2].0);
        }
        for i in 0..4 {
            columns[i].0 = _mm256_permute2x128_si256::<0x20>(fours[i].0, fours[i + 4].0);
            columns[i + 4].0 = _mm256_permute2x128_si256::<0x31>(fours[i].0, fours[i + 4].0);
        }
    }
    columns
}

impl Vector for Avx512 {
    const WORDS: usize = 8;
    const TERNARY: bool = true;

    word_methods!(
        "avx2,avx512f",
        _mm512_set1_epi64,
        _mm512_loadu_si512,
        _mm512_storeu_si512,
        _mm512_sll_epi64,
        _mm512_srl_epi64
    );

    #[inline(always)]
    fn gather(leaves: &[&Leaf]) -> [Self; 8] {
        join_halves(Avx2::gather(&leaves[..8]), Avx2::gather(&leaves[8..]))
    }

    #[inline(always)]
    fn scatter(row_pairs: [Self; 8], leaves: &mut [Leaf]) {
        let (low, high) = split_halves(row_pairs);
        Avx2::scatter(low, &mut leaves[..8]);
        Avx2::scatter(high, &mut leaves[8..]);
    }

    #[inline(always)]
    fn gather_rows(blocks: &[[u64; 64]], y: usize) -> [Self; 4] {
        join_halves(Avx2::gather_rows(&blocks[..4], y), Avx2::gather_rows(&blocks[4..], y))
    }

    #[inline(always)]
    fn scatter_rows(rows: [Self; 4], blocks: &mut [[u64; 64]], y: usize) {
        let (low, high) = split_halves(rows);
        Avx2::scatter_rows(low, &mut blocks[..4], y);
        Avx2::scatter_rows(high, &mut blocks[4..], y);
    }

    #[inline(always)]
    fn xor3(self, b: Self, c: Self) -> Self {
        // SAFETY: the instructions are present.
        Self(unsafe { _mm512_ternarylogic_epi64::<0x96>(self.0, b.0, c.0) })
    }

    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        // SAFETY: the instructions are present.
        Self(unsafe { _mm512_ternarylogic_epi64::<0xe8>(self.0, b.0, c.0) })
    }
}
