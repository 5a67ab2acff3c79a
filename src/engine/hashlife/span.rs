//! Any number of generations in one pass.
//!
//! To advance by N, a node of level k advances by N mod 2^(k-2), which is less than its full step.
//! Such a *partial* result is the answer to a question that names the node and that remainder, so
//! it stays true, and can be found again, whatever steps are taken in between.

use ahash::AHashMap;
use num_bigint::BigUint;

use crate::store::{Id, Key, Quad, Question};

/// A remainder below 2^`DIRECT` is its own name.
const DIRECT: u64 = 54;
const NAMED: u64 = 1 << DIRECT;
const FROM_ODD: u64 = NAMED << 1;
/// Marks a question about a pair of layers. With no remainder, it asks for a full step.
const PAIR: u64 = NAMED << 2;

/// What a record asks to have computed.
pub(super) enum Job {
    Full(Quad),
    Partial(Id),
    Pair { layers: [Id; 2], partial: bool },
}

impl From<Key> for Job {
    #[inline(always)]
    fn from(key: Key) -> Self {
        match key.question() {
            None => Self::Full(key.children()),
            Some(Question { subjects, detail }) if detail & PAIR == 0 => Self::Partial(subjects[0]),
            Some(Question { subjects, detail }) => {
                Self::Pair { layers: subjects, partial: detail != PAIR }
            }
        }
    }
}

/// Names for large remainders.
#[derive(Default)]
pub(super) struct SpanNames {
    /// By the position of the highest bit, and the name of what lies below it.
    names: AHashMap<(u64, u64), u64>,
    given: u64,
}

impl SpanNames {
    fn name(&mut self, highest_bit: u64, rest: u64) -> u64 {
        *self.names.entry((highest_bit, rest)).or_insert_with(|| {
            self.given += 1;
            NAMED | self.given
        })
    }
}

/// A number of generations, as each level sees it.
pub(super) struct Span {
    /// The name of the number's lowest i bits, for each i. Only nothing is named 0.
    remainders: Vec<u64>,
    pub odd: bool,
}

impl Span {
    pub fn new(generations: &BigUint, odd: bool, names: &mut SpanNames) -> Self {
        // A name is never given twice, so forgetting some only costs results.
        if names.names.len() > 1 << 14 {
            names.names = AHashMap::new();
        }
        let mut remainders = vec![0];
        for bit in 0..generations.bits() {
            let rest = remainders[bit as usize];
            remainders.push(match generations.bit(bit) {
                false => rest,
                true if bit < DIRECT => rest | 1 << bit,
                true => names.name(bit, rest),
            });
        }
        Self { remainders, odd }
    }

    /// How far a node of `level` goes: the number itself if it is small, and 0 only for nothing.
    #[inline]
    pub fn remainder(&self, level: u32) -> u64 {
        self.remainders[(level as usize - 2).min(self.remainders.len() - 1)]
    }

    /// Whether a node of `level` begins with a full step of the level below.
    #[inline]
    pub fn begins_with_full_step(&self, level: u32) -> bool {
        self.remainder(level) != self.remainder(level - 1)
    }

    /// The question whose answer is a node's partial result.
    #[inline]
    pub fn partial(&self, node: Id, level: u32) -> Question {
        let detail = self.remainder(level) | if self.odd { FROM_ODD } else { 0 };
        Question { subjects: [node, Id::EMPTY], detail }
    }

    /// The record of a pair of layers, whose result is a full step. Two empty layers are no record.
    #[inline]
    pub fn pair(subjects: [Id; 2]) -> Key {
        pair_key(subjects, PAIR)
    }

    #[inline]
    pub fn partial_pair(&self, subjects: [Id; 2], level: u32) -> Key {
        pair_key(subjects, PAIR | self.remainder(level))
    }
}

#[inline(always)]
fn pair_key(subjects: [Id; 2], detail: u64) -> Key {
    Question { subjects, detail }.unless_empty()
}
