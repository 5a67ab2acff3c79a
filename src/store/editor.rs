//! The right to create records, which one caller holds at a time.

use std::sync::MutexGuard;
use std::sync::atomic::Ordering::Relaxed;

use super::collect::{Keep, Roots, Tables};
use super::interner::Stocks;
use super::marks::Marks;
use super::table::LOT;
use super::{Batch, Hands, Id, Interner, Key, Nodes, Quad, Room, Root, Store};
use crate::Result;
use crate::kernel::Leaf;

/// Keys that are looked up together.
const BATCH: usize = 128;

/// What a store's lock guards.
pub(super) struct Guarded {
    tables: Tables,
    /// One for each thread. The first is the editor's own.
    stocks: Vec<Stocks>,
    /// Every id that the current editor has returned.
    pinned: Marks,
    /// An id in each word of `pinned` that is not blank, so that clearing it costs little.
    pinned_words: Vec<Id>,
}

impl Guarded {
    pub fn new(nodes: &Nodes) -> Result<Self> {
        let tables = Tables::new(nodes)?;
        let mut pinned = Marks::default();
        pinned.resize(tables.nodes.limit(), tables.leaves.limit());
        Ok(Self { tables, stocks: vec![Stocks::default()], pinned, pinned_words: Vec::new() })
    }
}

/// Creates nodes and leaves, collecting garbage when it must. Every id that it returns stays valid
/// until it is dropped; [`root`](Self::root) keeps one for longer.
pub(crate) struct Editor<'a> {
    store: &'a Store,
    guarded: MutexGuard<'a, Guarded>,
}

impl<'a> Editor<'a> {
    pub(super) fn new(store: &'a Store, guarded: MutexGuard<'a, Guarded>) -> Self {
        Self { store, guarded }
    }

    pub(crate) fn nodes(&self) -> &'a Nodes {
        &self.store.nodes
    }

    pub(crate) fn root(&self, id: Id) -> Root {
        self.store.roots.hold(id)
    }

    pub(crate) fn leaf(&mut self, leaf: &Leaf) -> Result<Id> {
        let id = self.stocked(Room { nodes: 0, leaves: 1 })?.leaf(leaf);
        Ok(self.pin(id))
    }

    pub(crate) fn join(&mut self, children: Quad) -> Result<Id> {
        self.intern(children.into())
    }

    pub(crate) fn intern(&mut self, key: Key) -> Result<Id> {
        let id = self.stocked(Room { nodes: 1, leaves: 0 })?.node(key);
        Ok(self.pin(id))
    }

    /// Appends the leaves' ids. It is several times as fast as taking them one by one.
    pub(crate) fn leaves(&mut self, leaves: &[Leaf], ids: &mut Vec<Id>) -> Result<()> {
        let mut batch = Batch::with_capacity(leaves.len().min(BATCH));
        for leaves in leaves.chunks(BATCH) {
            let (room, first) = (Room { nodes: 0, leaves: leaves.len() }, ids.len());
            self.stocked(room)?.leaves.all(leaves.iter().copied(), &mut batch, |id| ids.push(id));
            self.pin_all(&ids[first..]);
        }
        Ok(())
    }

    /// Appends the nodes' ids. It is several times as fast as taking them one by one.
    pub(crate) fn joins(&mut self, quads: &[Quad], ids: &mut Vec<Id>) -> Result<()> {
        let mut batch = Batch::with_capacity(quads.len().min(BATCH));
        for quads in quads.chunks(BATCH) {
            let (room, first) = (Room { nodes: quads.len(), leaves: 0 }, ids.len());
            let keys = quads.iter().map(|&quad| quad.into());
            self.stocked(room)?.nodes.all(keys, &mut batch, |id| ids.push(id));
            self.pin_all(&ids[first..]);
        }
        Ok(())
    }

    fn pin_all(&mut self, ids: &[Id]) {
        for &id in ids {
            self.pin(id);
        }
    }

    /// Keeps an id that came from an interner, as if this editor had returned it.
    #[inline]
    pub(crate) fn pin(&mut self, id: Id) -> Id {
        let Guarded { pinned, pinned_words, .. } = &mut *self.guarded;
        if *pinned.word(id) == 0 {
            pinned_words.push(id);
        }
        pinned.insert(id);
        id
    }

    #[inline]
    fn own_interner(&mut self) -> Interner<'_> {
        let Guarded { tables, stocks, .. } = &mut *self.guarded;
        Interner::new(&self.store.nodes, tables, &mut stocks[0], false)
    }

    #[inline]
    fn stocked(&mut self, room: Room) -> Result<Interner<'_>> {
        while !self.own_interner().stock_up(room) {
            self.make_room(room, &[], Hands::OWN)?;
        }
        Ok(self.own_interner())
    }

    /// One interner for each of `threads` threads. Their ids are not pinned.
    pub(crate) fn interners(&mut self, threads: usize) -> impl Iterator<Item = Interner<'_>> {
        let Guarded { tables, stocks, .. } = &mut *self.guarded;
        stocks.resize_with(stocks.len().max(threads), Stocks::default);
        let (nodes, tables, shared) = (&self.store.nodes, &*tables, threads > 1);
        stocks[..threads].iter_mut().map(move |stocks| Interner::new(nodes, tables, stocks, shared))
    }

    /// Makes sure that an interner for each of the `hands` can stock up to `room`, unless they are
    /// cancelled. If it has to collect, it keeps `in_use` too.
    #[cold]
    pub(crate) fn make_room(&mut self, room: Room, in_use: &[Id], hands: Hands) -> Result<()> {
        let threads = hands.threads;
        let room =
            Room { nodes: threads * (room.nodes + LOT), leaves: threads * (room.leaves + LOT) };
        self.reorganize(in_use, |tables, nodes, roots| tables.make_room(nodes, room, roots, hands))
    }

    /// Collects now, keeping `in_use`.
    pub(crate) fn collect(&mut self, in_use: &[Id], keep_results: bool) -> Result<()> {
        let keep = if keep_results { Keep::Results } else { Keep::Nothing };
        self.reorganize(in_use, |tables, nodes, roots| {
            tables.collect(nodes, roots, keep, Hands::OWN)
        })
    }

    pub(super) fn shrink(&mut self) -> Result<()> {
        self.reorganize(&[], |tables, nodes, roots| tables.shrink(nodes, roots))
    }

    /// Sets memory aside for [`Nodes::set_note`].
    pub(crate) fn allow_notes(&mut self) -> Result<()> {
        if self.guarded.tables.nodes.extra_bytes > 0 {
            return Ok(());
        }
        self.reorganize(&[], |tables, nodes, roots| tables.allow_notes(nodes, roots))
    }

    /// About `count` nodes from among the last `span` that were made. They are not pinned.
    pub(crate) fn sample_of_newest(&mut self, span: usize, count: usize) -> Vec<Id> {
        self.reorganize(&[], |tables, nodes, _| {
            let sample = tables.nodes.sample_of_newest(span, count).map(Id);
            sample.filter(|&id| nodes.key(id).question().is_none()).collect()
        })
    }

    /// Forgets every result, for a change of rule.
    pub(crate) fn forget_results(&mut self) {
        self.reorganize(&[], |tables, nodes, _| tables.forget_results(nodes));
    }

    fn reorganize<T>(
        &mut self,
        in_use: &[Id],
        work: impl FnOnce(&mut Tables, &Nodes, Roots) -> T,
    ) -> T {
        let Guarded { tables, stocks, pinned, .. } = &mut *self.guarded;
        for stocks in stocks {
            tables.nodes.take_back(&mut stocks.nodes);
            tables.leaves.take_back(&mut stocks.leaves);
        }
        let Store { nodes, roots, .. } = self.store;
        let outcome = work(tables, nodes, &|| {
            Box::new(roots.ids().into_iter().chain(pinned.ids()).chain(in_use.iter().copied()))
        });
        pinned.resize(tables.nodes.limit(), tables.leaves.limit());
        self.count_records();
        outcome
    }

    /// Brings [`Counters::records`](super::nodes::Counters) up to date.
    pub(crate) fn count_records(&mut self) {
        let Guarded { tables, stocks, .. } = &*self.guarded;
        let stocked: usize = stocks.iter().map(|s| s.nodes.len() + s.leaves.len()).sum();
        let records = tables.nodes.in_use() + tables.leaves.in_use() - stocked - 2;
        self.store.nodes.counters.records.store(records as u64, Relaxed);
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let Guarded { pinned, pinned_words, .. } = &mut *self.guarded;
        pinned_words.drain(..).for_each(|id| *pinned.word(id) = 0);
        (pinned.nodes[0], pinned.leaves[0]) = (1, 1);
        self.count_records();
    }
}
