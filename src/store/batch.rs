//! Lookups that are made together, so that their cache misses overlap.
//!
//! A lookup reads two places that are rarely in the cache: a bucket of the index, and the record
//! that the bucket points to. So it is made in three steps, *aim*, *guess* and *settle*, each of
//! which starts the read that the next one needs, and the caller does other work in between.

use std::mem::MaybeUninit;

use super::Key;
use super::index::Probe;

/// A key on its way to an id.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Lookup<K> {
    pub key: K,
    /// These two are written by the first step and by the second.
    pub probe: MaybeUninit<Probe>,
    pub guess: MaybeUninit<u32>,
    /// The caller's, to say what the lookup is for.
    pub purpose: u32,
}

/// Up to a fixed number of lookups. It must be empty whenever the tables grow or are collected.
pub(crate) struct Batch<K = Key> {
    pub(super) lookups: Vec<Lookup<K>>,
    /// How many have taken their first step, and their second.
    pub(super) aimed: usize,
    pub(super) guessed: usize,
}

impl<K> Default for Batch<K> {
    fn default() -> Self {
        Self { lookups: Vec::new(), aimed: 0, guessed: 0 }
    }
}

impl<K: Copy> Batch<K> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { lookups: Vec::with_capacity(capacity + 1), aimed: 0, guessed: 0 }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.lookups.len()
    }

    /// Adds the keys whose condition holds, each with its purpose, and says how many that is. It
    /// takes no branch on the conditions, which are as good as random.
    #[inline(always)]
    pub(crate) fn add_each<const N: usize>(&mut self, keys: [(bool, K, u32); N]) -> usize {
        let len = self.lookups.len();
        let (first, mut count) = (self.lookups.spare_capacity_mut()[..N].as_mut_ptr(), 0);
        for &(condition, key, purpose) in &keys {
            let (probe, guess) = (MaybeUninit::uninit(), MaybeUninit::uninit());
            // SAFETY: `count` is at most the number of earlier keys, so the place is among the N that were checked.
            unsafe { (*first.add(count)).write(Lookup { key, probe, guess, purpose }) };
            count += usize::from(condition);
        }
        // SAFETY: each place that was counted has been written.
        unsafe { self.lookups.set_len(len + count) };
        count
    }

    #[inline(always)]
    pub(crate) fn add_if(&mut self, condition: bool, key: K, purpose: u32) {
        self.add_each([(condition, key, purpose)]);
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, key: K, purpose: u32) {
        self.add_if(true, key, purpose);
    }
}
