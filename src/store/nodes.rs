//! The records themselves, which any thread may read without a lock.
//!
//! A record's key is written once, before an index or a result publishes its id, and is not written
//! again until a collection has found it unreachable. So reading through an id that is rooted, or
//! that the current editor was given, never races with a write.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use super::budget::Budget;
use super::id::{MAX_LEAVES, MAX_NODES};
use super::pages::{Pages, View};
use super::{Entry, Id, Key, Quad, Reservation};
use crate::kernel::Leaf;
use crate::{Error, Result};

/// What an arena holds. All-zero bytes are the empty record, which is slot 0.
pub(crate) trait Record: Send + Sync {
    type Key: Copy + Default + Eq;

    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;
    fn id(slot: u32) -> Id;
}

#[repr(C)]
pub(crate) struct Node {
    key: Key,
    result: AtomicU32,
}

impl Node {
    #[inline(always)]
    pub(super) fn result(&self) -> Entry {
        Entry(self.result.load(Acquire))
    }
}

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

const SEEDS: [u64; 4] =
    [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03, 0x8cb9_2ba7_2f3d_8dd7, 0xaef1_7502_108e_f2d9];

impl Record for Node {
    type Key = Key;

    #[inline(always)]
    fn new(key: &Key) -> Self {
        Self { key: *key, result: AtomicU32::new(Entry::UNKNOWN.0) }
    }

    #[inline(always)]
    fn key(&self) -> &Key {
        &self.key
    }

    #[inline(always)]
    fn hash(key: &Key) -> u64 {
        fold(key.top ^ SEEDS[0], key.bottom ^ SEEDS[1])
    }

    #[inline(always)]
    fn id(slot: u32) -> Id {
        Id(slot)
    }
}

impl Record for Leaf {
    type Key = Self;

    #[inline(always)]
    fn new(key: &Self) -> Self {
        *key
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(leaf: &Self) -> u64 {
        let [a, b, c, d] = leaf.words();
        let halves = fold(a ^ SEEDS[0], b ^ SEEDS[1]) ^ fold(c ^ SEEDS[2], d ^ SEEDS[3]);
        fold(halves, SEEDS[0])
    }

    #[inline(always)]
    fn id(slot: u32) -> Id {
        Id::of_leaf(slot)
    }
}

pub(super) struct Arena<R> {
    pub pages: Pages<R>,
    /// Every slot in use is below this.
    pub extent: AtomicUsize,
}

impl<R: Record> Arena<R> {
    fn new(cap: u64, most: usize, huge: bool) -> std::io::Result<Self> {
        let capacity = (cap / size_of::<R>() as u64).min(most as u64) as usize;
        Ok(Self { pages: Pages::new(capacity, huge)?, extent: AtomicUsize::new(0) })
    }

    #[inline(always)]
    pub fn records(&self) -> Records<'_, R> {
        Records(self.pages.all())
    }
}

/// An arena's records. A hot loop takes a copy, which stays in registers.
pub(crate) struct Records<'a, R = Node>(pub(super) View<'a, R>);

impl<R> Clone for Records<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Records<'_, R> {}

impl<'a, R> Records<'a, R> {
    #[inline(always)]
    pub(super) fn get(self, slot: u32) -> &'a R {
        // SAFETY: `at` checks the slot, zeroes are a valid record, and see the top of the file.
        unsafe { &*self.0.at(slot as usize) }
    }
}

impl Records<'_> {
    #[inline(always)]
    pub(crate) fn key(self, id: Id) -> Key {
        self.get(id.0).key
    }

    #[inline(always)]
    pub(crate) fn prefetch(self, id: Id) {
        self.0.prefetch(id.0 as usize);
    }

    #[inline(always)]
    pub(crate) fn result(self, id: Id) -> Entry {
        self.get(id.0).result()
    }

    #[inline(always)]
    pub(crate) fn set_result(self, id: Id, entry: Entry) {
        self.get(id.0).result.store(entry.0, Release);
    }
}

/// Figures that anybody may read at any time.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Counters {
    /// Results that were computed, the partial ones among them, and those that were found.
    pub computed: AtomicU64,
    pub partial: AtomicU64,
    pub hits: AtomicU64,
    /// Results that were computed as two separate layers.
    pub passed: AtomicU64,
    pub records: AtomicU64,
    pub collections: AtomicU64,
    pub results_dropped: AtomicU64,
}

/// Read access to every node and leaf of a store.
pub(crate) struct Nodes {
    pub(super) nodes: Arena<Node>,
    pub(super) leaves: Arena<Leaf>,
    /// For each node, 0 or else one more than an id. Every collection clears them.
    pub(super) notes: Pages<AtomicU32>,
    pub(super) budget: Arc<Budget>,
    pub(crate) counters: Counters,
}

impl Nodes {
    /// Less than this leaves no room to work in.
    const SMALLEST_CAP: u64 = 1 << 20;

    pub(super) fn new(cap: u64) -> Result<Self> {
        if cap < Self::SMALLEST_CAP {
            return Err(Error::Invalid("the memory cap must be at least 1 MiB".into()));
        }
        // Where address space is rationed, take what there is and leave the program as much again.
        let mut cap = cap;
        while cap > Self::SMALLEST_CAP && Pages::<u8>::new(Self::address_space(cap), false).is_err()
        {
            cap /= 2;
        }
        let huge = Self::uses_huge_pages(cap);
        let nodes = Arena::new(cap, MAX_NODES, huge)?;
        Ok(Self {
            notes: Pages::new(nodes.pages.capacity(), huge)?,
            nodes,
            leaves: Arena::new(cap, MAX_LEAVES, huge)?,
            budget: Budget::new(cap),
            counters: Counters::default(),
        })
    }

    fn address_space(cap: u64) -> usize {
        usize::try_from(4 * cap.min(1 << 37)).unwrap_or(usize::MAX)
    }

    /// Below this, rounding up to huge pages would waste too much of the cap.
    pub(super) fn uses_huge_pages(cap: u64) -> bool {
        cap >= 48 << 20
    }

    #[inline(always)]
    pub(crate) fn records(&self) -> Records<'_> {
        self.nodes.records()
    }

    #[inline(always)]
    pub(crate) fn key(&self, id: Id) -> Key {
        self.records().key(id)
    }

    #[inline(always)]
    pub(crate) fn children(&self, id: Id) -> Quad {
        self.key(id).children()
    }

    #[inline(always)]
    pub(crate) fn leaf(&self, id: Id) -> Leaf {
        *self.leaves.records().get(id.leaf_slot())
    }

    /// The leaves of a node just above them.
    #[inline(always)]
    pub(crate) fn block(&self, [nw, ne, sw, se]: Quad) -> [&Leaf; 4] {
        let leaf = |id: Id| self.leaves.records().get(id.leaf_slot());
        [leaf(nw), leaf(ne), leaf(sw), leaf(se)]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.records().prefetch(id);
    }

    #[inline(always)]
    pub(crate) fn prefetch_leaf(&self, id: Id) {
        self.leaves.pages.all().prefetch(id.leaf_slot() as usize);
    }

    #[inline(always)]
    pub(crate) fn result(&self, id: Id) -> Entry {
        self.records().result(id)
    }

    #[inline(always)]
    pub(crate) fn set_result(&self, id: Id, entry: Entry) {
        self.records().set_result(id, entry);
    }

    fn note_of(&self, node: Id) -> &AtomicU32 {
        // SAFETY: `at` checks the slot, and zeroes are a valid atomic.
        unsafe { &*self.notes.all().at(node.0 as usize) }
    }

    /// What the engine has noted of a node since the last collection. See [`Editor::allow_notes`].
    ///
    /// [`Editor::allow_notes`]: super::Editor::allow_notes
    #[inline(always)]
    pub(crate) fn note(&self, node: Id) -> Option<Id> {
        self.note_of(node).load(Acquire).checked_sub(1).map(Id)
    }

    #[inline(always)]
    pub(crate) fn set_note(&self, node: Id, note: Id) {
        self.note_of(node).store(note.0 + 1, Release);
    }

    #[inline(always)]
    pub(crate) fn prefetch_note(&self, node: Id) {
        self.notes.all().prefetch(node.0 as usize);
    }

    pub(super) fn clear_notes(&self, slots: usize) {
        // SAFETY: notes are used only during a leap, and a collection is a pause in that.
        if !unsafe { self.notes.release_after(0) } {
            (0..slots).for_each(|slot| self.note_of(Id(slot as u32)).store(0, Relaxed));
        }
    }

    /// Counts `bytes` against the memory cap.
    pub(crate) fn reserve(&self, bytes: u64) -> Result<Reservation> {
        let mut reservation = self.budget.nothing();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// The bytes in use, the most that ever were, and the cap.
    pub(crate) fn memory(&self) -> (u64, u64, u64) {
        (self.budget.used.load(Relaxed), self.budget.peak.load(Relaxed), self.budget.cap)
    }
}
