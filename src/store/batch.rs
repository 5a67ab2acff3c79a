//! Lookups that are made together, so that their cache misses overlap.
//!
//! A lookup reads two places that are rarely in the cache: a bucket of the index, and the record
//! that the bucket points to. So it is made in three steps, *aim*, *guess* and *settle*, each of
//! which starts the read that the next one needs, and the caller does other work in between.

use super::Key;
use super::index::Probe;

/// A key on its way to an id.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Lookup<K> {
    pub key: K,
    pub probe: Probe,
    pub guess: u32,
    /// The caller's, to say what the lookup is for.
    pub purpose: u32,
}

/// Up to a fixed number of lookups. It must be empty whenever the tables grow or are collected.
pub(crate) struct Batch<K = Key> {
    pub(super) lookups: Vec<Lookup<K>>,
    /// How many have taken their first step.
    pub(super) aimed: usize,
}

impl<K> Default for Batch<K> {
    fn default() -> Self {
        Self { lookups: Vec::new(), aimed: 0 }
    }
}

impl<K: Copy> Batch<K> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { lookups: Vec::with_capacity(capacity + 1), aimed: 0 }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.lookups.len()
    }

    #[inline(always)]
    pub(crate) fn adder(&mut self) -> Adder<'_, K> {
        let batch = &mut self.lookups;
        Adder { start: batch.as_mut_ptr(), len: batch.len(), capacity: batch.capacity(), batch }
    }

    #[inline(always)]
    pub(crate) fn add_if(&mut self, condition: bool, key: K, purpose: u32) {
        self.adder().add_if(condition, key, purpose);
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, key: K, purpose: u32) {
        self.add_if(true, key, purpose);
    }
}

/// Adds to a batch through copies of its fields, which stay in registers.
pub(crate) struct Adder<'a, K = Key> {
    batch: &'a mut Vec<Lookup<K>>,
    start: *mut Lookup<K>,
    len: usize,
    capacity: usize,
}

impl<K> Adder<'_, K> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Takes no branch on `condition`, which is as good as random.
    #[inline(always)]
    pub(crate) fn add_if(&mut self, condition: bool, key: K, purpose: u32) {
        assert!(self.len < self.capacity);
        let lookup = Lookup { key, probe: Probe::default(), guess: 0, purpose };
        // SAFETY: the place is within the batch's capacity, and is written before it is counted.
        unsafe {
            self.start.add(self.len).write(lookup);
            self.len += usize::from(condition);
            self.batch.set_len(self.len);
        }
    }
}
