//! One thread's means of finding and creating records.

use super::batch::{Batch, Lookup};
use super::collect::Tables;
use super::nodes::{Arena, Node, Record};
use super::table::{Stock, Table};
use super::{Id, Key, Nodes};
use crate::kernel::Leaf;

/// A number of new records of each kind.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    pub nodes: usize,
    pub leaves: usize,
}

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Stocks {
    pub nodes: Stock,
    pub leaves: Stock,
}

/// Interns without a lock, beside any number of others. It never grows or collects the tables:
/// its user calls [`stock_up`](Self::stock_up) at a safe point, and stops there if that fails.
pub(crate) struct Interner<'a> {
    pub nodes: Finder<'a, Node>,
    pub leaves: Finder<'a, Leaf>,
}

/// The part of an [`Interner`] for one kind of record.
pub(crate) struct Finder<'a, R> {
    arena: &'a Arena<R>,
    table: &'a Table<R>,
    stock: &'a mut Stock,
    /// Whether other threads are at work in the same table.
    shared: bool,
}

impl<'a> Interner<'a> {
    #[inline(always)]
    pub(super) fn new(
        nodes: &'a Nodes,
        tables: &'a Tables,
        stocks: &'a mut Stocks,
        shared: bool,
    ) -> Self {
        Self {
            nodes: Finder {
                arena: &nodes.nodes,
                table: &tables.nodes,
                stock: &mut stocks.nodes,
                shared,
            },
            leaves: Finder {
                arena: &nodes.leaves,
                table: &tables.leaves,
                stock: &mut stocks.leaves,
                shared,
            },
        }
    }

    #[inline(always)]
    pub(crate) fn is_shared(&self) -> bool {
        self.nodes.shared
    }

    /// Makes sure that so many keys can be interned.
    #[inline]
    pub(crate) fn stock_up(&mut self, room: Room) -> bool {
        self.nodes.table.stock_up(self.nodes.stock, room.nodes)
            && self.leaves.table.stock_up(self.leaves.stock, room.leaves)
    }

    #[inline]
    pub(crate) fn node(&mut self, key: impl Into<Key>) -> Id {
        self.nodes.one(&key.into())
    }

    #[inline]
    pub(crate) fn leaf(&mut self, leaf: &Leaf) -> Id {
        self.leaves.one(leaf)
    }

    /// Touches the memory that the next new records will take, and says whether there was any. A
    /// thread with nothing to do can so spare the others their page faults.
    pub(crate) fn warm_up(&self) -> bool {
        self.nodes.table.warm_up(self.nodes.arena) | self.leaves.table.warm_up(self.leaves.arena)
    }
}

impl<R: Record> Finder<'_, R> {
    fn one(&mut self, key: &R::Key) -> Id {
        self.find_or_create(key, self.table.index.probe(R::hash(key)))
    }

    #[inline(always)]
    fn find_or_create(&mut self, key: &R::Key, probe: super::index::Probe) -> Id {
        let (arena, fresh) = (self.arena, self.stock.next());
        if key == arena.get(0).key() {
            return Id::EMPTY;
        }
        // SAFETY: a slot in a stock belongs to that stock's thread, and nothing refers to it.
        unsafe { arena.pages.at(fresh as usize).write(R::new(key)) };
        let is_key = |slot| arena.get(slot).key() == key;
        let slot = self.table.index.find_or_enter(probe, fresh, self.shared, is_key);
        self.stock.take_if(slot == fresh);
        R::id(slot)
    }

    /// The first step of a lookup: starts reading the key's bucket.
    #[inline(always)]
    pub(crate) fn add_if(
        &self,
        condition: bool,
        batch: &mut Batch<R::Key>,
        key: R::Key,
        purpose: u32,
    ) {
        let probe = self.table.index.probe(R::hash(&key));
        batch.push_if(condition, Lookup { key, probe, id: Id::EMPTY, purpose });
    }

    /// The second step: starts reading the record that each bucket suggests.
    #[inline(always)]
    pub(crate) fn guess(&self, batch: &mut Batch<R::Key>) {
        let (index, arena) = (&self.table.index, self.arena);
        for lookup in &mut batch.0 {
            let slot = index.guess(lookup.probe);
            lookup.id = Id(slot);
            arena.prefetch(slot);
        }
    }

    /// The last step: checks the guesses, and creates the records that do not exist.
    #[inline(always)]
    pub(crate) fn settle(&mut self, batch: &mut Batch<R::Key>) {
        let arena = self.arena;
        for lookups in batch.0.chunks_mut(64) {
            // Sorting out the wrong guesses first leaves no branch on which ones they are.
            let mut wrong = 0u64;
            for lookup in lookups.iter_mut().rev() {
                wrong = wrong << 1 | u64::from(*arena.get(lookup.id.0).key() != lookup.key);
                lookup.id = R::id(lookup.id.0);
            }
            while wrong != 0 {
                let lookup = &mut lookups[wrong.trailing_zeros() as usize];
                lookup.id = self.find_or_create(&lookup.key, lookup.probe);
                wrong &= wrong - 1;
            }
        }
    }

    /// All three steps, for a caller with nothing else to do.
    pub(crate) fn all(&mut self, keys: impl Iterator<Item = R::Key>, batch: &mut Batch<R::Key>) {
        batch.clear();
        keys.for_each(|key| self.add_if(true, batch, key, 0));
        self.guess(batch);
        self.settle(batch);
    }
}
