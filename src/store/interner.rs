//! One thread's means of finding and creating records.

use super::batch::Batch;
use super::collect::Tables;
use super::index::{Buckets, Probe};
use super::nodes::{Arena, Node, Record, Records};
use super::table::{Stock, Table};
use super::{Entry, Id, Key, Nodes};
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
    records: Records<'a, R>,
    index: Buckets<'a>,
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
            nodes: Finder::new(&nodes.nodes, &tables.nodes, &mut stocks.nodes, shared),
            leaves: Finder::new(&nodes.leaves, &tables.leaves, &mut stocks.leaves, shared),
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

    /// Touches the memory that new records will take, at most `ahead` huge pages early, and says whether
    /// there was any. A thread with nothing to do can so spare the others their page faults.
    pub(crate) fn warm_up(&self, ahead: usize) -> bool {
        self.nodes.table.warm_up(self.nodes.arena, ahead)
            || self.leaves.table.warm_up(self.leaves.arena, ahead)
    }
}

impl<'a, R: Record> Finder<'a, R> {
    #[inline(always)]
    fn new(arena: &'a Arena<R>, table: &'a Table<R>, stock: &'a mut Stock, shared: bool) -> Self {
        Self { arena, table, records: arena.records(), index: table.index.buckets(), stock, shared }
    }

    fn one(&mut self, key: &R::Key) -> Id {
        R::id(self.find_or_create(key, self.index.probe(R::hash(key))))
    }

    #[inline(always)]
    fn find_or_create(&mut self, key: &R::Key, probe: Probe) -> u32 {
        let (records, fresh) = (self.records, self.stock.next());
        if *key == R::Key::default() {
            return 0;
        }
        // SAFETY: a slot in a stock belongs to that stock's thread, and nothing refers to it.
        unsafe { records.0.at(fresh as usize).write(R::new(key)) };
        let is_key = |slot| records.get(slot).key() == key;
        let slot = self.index.find_or_enter(probe, fresh, self.shared, is_key);
        self.stock.take_if(slot == fresh);
        slot
    }

    /// The first step of the lookups that have not taken it: starts reading their buckets.
    #[inline(always)]
    pub(crate) fn aim(&self, batch: &mut Batch<R::Key>) {
        let index = self.index;
        for lookup in &mut batch.lookups[batch.aimed..] {
            lookup.probe.write(index.probe(R::hash(&lookup.key)));
        }
        batch.aimed = batch.len();
    }

    /// The second step: starts reading the record that each bucket suggests.
    #[inline(always)]
    pub(crate) fn guess(&self, batch: &mut Batch<R::Key>) {
        let (index, records) = (self.index, self.records);
        assert!(batch.aimed == batch.len());
        for lookup in &mut batch.lookups {
            // SAFETY: every lookup has been aimed.
            let slot = index.guess(unsafe { lookup.probe.assume_init() });
            lookup.guess.write(slot);
            records.0.prefetch(slot as usize);
        }
        batch.guessed = batch.len();
    }

    /// The last step: checks the guesses, creates the records that do not exist, and empties the
    /// batch. `found` gets each lookup's purpose and id.
    #[inline(always)]
    pub(crate) fn settle(&mut self, batch: &mut Batch<R::Key>, mut found: impl FnMut(u32, Id)) {
        self.settle_records(
            batch,
            #[inline(always)]
            |purpose, slot, _| found(purpose, R::id(slot)),
        );
    }

    #[inline(always)]
    fn settle_records(&mut self, batch: &mut Batch<R::Key>, mut found: impl FnMut(u32, u32, &R)) {
        let records = self.records;
        assert!(batch.guessed == batch.len());
        for lookup in &batch.lookups {
            // SAFETY: every lookup has been aimed, and has a guess.
            let (probe, mut slot) =
                unsafe { (lookup.probe.assume_init(), lookup.guess.assume_init()) };
            let mut record = records.get(slot);
            if *record.key() != lookup.key {
                slot = self.find_or_create(&lookup.key, probe);
                record = records.get(slot);
            }
            found(lookup.purpose, slot, record);
        }
        batch.lookups.clear();
        (batch.aimed, batch.guessed) = (0, 0);
    }

    /// All three steps, for a caller with nothing else to do.
    pub(crate) fn all(
        &mut self,
        keys: impl Iterator<Item = R::Key>,
        batch: &mut Batch<R::Key>,
        mut found: impl FnMut(Id),
    ) {
        keys.for_each(|key| batch.add(key, 0));
        self.aim(batch);
        self.guess(batch);
        self.settle(batch, |_, id| found(id));
    }
}

impl Finder<'_, Node> {
    /// [`settle`](Self::settle), for a caller that wants each record's result too.
    #[inline(always)]
    pub(crate) fn settle_jobs(&mut self, batch: &mut Batch, mut found: impl FnMut(u32, Id, Entry)) {
        self.settle_records(
            batch,
            #[inline(always)]
            |purpose, slot, node| found(purpose, Id(slot), node.result()),
        );
    }
}
