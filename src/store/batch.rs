//! Lookups that are made together, so that their cache misses overlap.
//!
//! A lookup reads two places that are rarely in the cache: a bucket of the index, and the record
//! that the bucket points to. So it is made in three steps, each of which starts the read that the
//! next one needs, and the caller does other work in between.

use std::ops::Deref;

use super::Id;
use super::index::Probe;

/// A key on its way to an id.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<K> {
    pub(super) key: K,
    pub(super) probe: Probe,
    /// A guess at the slot, and the key's id once the batch is settled.
    pub id: Id,
    /// The caller's, to say what the lookup is for.
    pub purpose: u32,
}

/// Up to a fixed number of lookups. It must be empty whenever the tables grow or are collected.
pub(crate) struct Batch<K>(pub(super) Vec<Lookup<K>>);

impl<K> Default for Batch<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy> Batch<K> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity + 1))
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Takes no branch on `condition`, which is as good as random.
    #[inline(always)]
    pub(super) fn push_if(&mut self, condition: bool, lookup: Lookup<K>) {
        let len = self.0.len();
        self.0.spare_capacity_mut()[0].write(lookup);
        // SAFETY: the item past the old length has just been written.
        unsafe { self.0.set_len(len + usize::from(condition)) };
    }
}

impl<K> Deref for Batch<K> {
    type Target = [Lookup<K>];

    #[inline(always)]
    fn deref(&self) -> &[Lookup<K>] {
        &self.0
    }
}
