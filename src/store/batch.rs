//! Lookups that are made together, so that their cache misses overlap.
//!
//! A lookup reads two places that are rarely in the cache: a bucket of the index, and the record
//! that the bucket points to. So it is made in three steps, each of which starts the read that the
//! next one needs, and the caller does other work in between.

use std::ops::Deref;

use super::Id;
use super::index::{Buckets, Probe};
use super::nodes::{Node, Record};

/// A key on its way to an id.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Lookup<K> {
    pub(super) key: K,
    pub(super) probe: Probe,
    /// A guess at the slot.
    pub(super) id: Id,
    /// The caller's, to say what the lookup is for.
    pub(super) purpose: u32,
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
}

/// Takes the first step of lookups: it adds them to a batch, and starts reading their buckets.
pub(crate) struct Adder<'a, R: Record = Node> {
    index: Buckets<'a>,
    batch: &'a mut Vec<Lookup<R::Key>>,
    /// Copies of the batch's fields, which stay in registers.
    start: *mut Lookup<R::Key>,
    len: usize,
    capacity: usize,
}

impl<'a, R: Record> Adder<'a, R> {
    #[inline(always)]
    pub(super) fn new(index: Buckets<'a>, Batch(batch): &'a mut Batch<R::Key>) -> Self {
        Self { index, start: batch.as_mut_ptr(), len: batch.len(), capacity: batch.capacity(), batch }
    }

    /// Takes no branch on `condition`, which is as good as random.
    #[inline(always)]
    pub(crate) fn add_if(&mut self, condition: bool, key: R::Key, purpose: u32) {
        assert!(self.len < self.capacity);
        let probe = self.index.probe(R::hash(&key));
        // SAFETY: the place is within the batch's capacity, and is written before it is counted.
        unsafe {
            self.start.add(self.len).write(Lookup { key, probe, id: Id::EMPTY, purpose });
            self.len += usize::from(condition);
            self.batch.set_len(self.len);
        }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, key: R::Key, purpose: u32) {
        self.add_if(true, key, purpose);
    }
}

impl<K> Deref for Batch<K> {
    type Target = [Lookup<K>];

    #[inline(always)]
    fn deref(&self) -> &[Lookup<K>] {
        &self.0
    }
}
