//! One arena's bookkeeping: which slots are in use, and the index that finds them.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::Hands;
use super::index::{Index, Probe};
use super::nodes::{Arena, Record};

/// Slots are handed to threads this many at a time: one cache line of the bitmap.
pub(super) const LOT: usize = 512;

#[repr(C)]
pub(super) struct Table<R> {
    pub index: Index,
    /// The slots that the index is sized for.
    pub indexed: usize,
    /// Whether the index must be rebuilt. Until then no slot is handed out, so nothing is looked up.
    pub stale: bool,
    /// Bytes that each slot takes elsewhere.
    pub extra_bytes: u64,
    /// A bit for each slot that may be used: set if it holds a record or is in a thread's stock.
    pub used: Vec<AtomicU64>,
    /// What follows changes often, and what is above is read for every lookup.
    _apart: NewCacheLine,
    /// The number of bits set in `used`.
    in_use: AtomicUsize,
    /// No lot before this one has a free slot.
    next_lot: AtomicUsize,
    /// The arena has been touched up to this slot.
    warm: AtomicUsize,
    record: std::marker::PhantomData<R>,
}

#[repr(align(128))]
struct NewCacheLine;

/// Free slots that belong to one thread.
#[derive(Default)]
pub(super) struct Stock {
    slots: Vec<u32>,
    taken: usize,
}

impl Stock {
    pub fn len(&self) -> usize {
        self.slots.len() - self.taken
    }

    #[inline(always)]
    pub fn next(&self) -> u32 {
        self.slots[self.taken]
    }

    #[inline(always)]
    pub fn take_if(&mut self, condition: bool) {
        self.taken += usize::from(condition);
    }
}

/// The positions of a word's set bits, counted from `first`.
#[inline(always)]
pub(super) fn set_bits(mut word: u64, first: usize) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(first as u32 + bit)
    })
}

impl<R: Record> Table<R> {
    pub fn new(arena: &Arena<R>, huge: bool) -> io::Result<Self> {
        Ok(Self {
            index: Index::new(arena.pages.capacity(), huge)?,
            indexed: 0,
            stale: true,
            extra_bytes: 0,
            used: Vec::new(),
            _apart: NewCacheLine,
            in_use: AtomicUsize::new(1),
            next_lot: AtomicUsize::new(0),
            warm: AtomicUsize::new(0),
            record: std::marker::PhantomData,
        })
    }

    /// How many slots may be used.
    pub fn limit(&self) -> usize {
        64 * self.used.len()
    }

    pub fn in_use(&self) -> usize {
        self.in_use.load(Relaxed)
    }

    /// One past the last slot in use.
    pub fn extent(&self) -> usize {
        64 * self.used.iter().rposition(|word| word.load(Relaxed) != 0).map_or(0, |last| last + 1)
    }

    /// The slots in use in a word of the bitmap, without the empty record's.
    #[inline(always)]
    fn slots_in(&self, word: usize) -> impl Iterator<Item = u32> {
        set_bits(self.used[word].load(Relaxed) & !u64::from(word == 0), 64 * word)
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        (0..self.used.len()).flat_map(|word| self.slots_in(word))
    }

    /// Up to `count` slots in use, spread over the last `span` that were handed out.
    pub fn sample_of_newest(&self, span: usize, count: usize) -> impl Iterator<Item = u32> {
        let end = (self.next_lot.load(Relaxed) * LOT).min(self.limit());
        let slots = (end.saturating_sub(span).max(1)..end).step_by(span.min(end) / count + 1);
        slots
            .filter(|slot| self.used[slot / 64].load(Relaxed) >> (slot % 64) & 1 == 1)
            .map(|slot| slot as u32)
    }

    /// The memory for `limit` slots and an index for `indexed`, with the collector's bitmaps.
    pub fn bytes_for(&self, arena: &Arena<R>, limit: usize, indexed: usize) -> u64 {
        arena.pages.resident(limit)
            + self.index.bytes_for(indexed)
            + limit as u64 / 2
            + limit as u64 * self.extra_bytes
    }

    /// Changes the number of slots, a multiple of [`LOT`] that leaves out none in use.
    pub fn set_limit(&mut self, arena: &Arena<R>, limit: usize) {
        debug_assert!(limit.is_multiple_of(LOT) && limit >= self.extent());
        *self.next_lot.get_mut() = (*self.next_lot.get_mut()).min(self.limit() / LOT);
        self.used.resize_with(limit / 64, AtomicU64::default);
        *self.used[0].get_mut() |= 1;
        arena.extent.store(limit, Relaxed);
    }

    /// Frees every slot that is not set in `live`.
    pub fn retain(&mut self, live: Vec<u64>) {
        *self.in_use.get_mut() = live.iter().map(|word| word.count_ones() as usize).sum();
        self.stale = true;
        self.used = live.into_iter().map(AtomicU64::new).collect();
        *self.next_lot.get_mut() = 0;
    }

    /// If it is cancelled, the index is left stale.
    pub fn rebuild_index(&mut self, arena: &Arena<R>, indexed: usize, hands: Hands) {
        let words = self.extent() / 64;
        let hands = Hands { threads: hands.threads.min(words / 512).max(1), ..hands };
        let emptied = self.index.reset(indexed, hands);
        let enter = |share| self.enter_all(arena, share, hands.threads > 1);
        self.stale = emptied.and_then(|()| hands.share(words, enter)).is_err();
        self.indexed = indexed;
    }

    fn enter_all(&self, arena: &Arena<R>, words: Range<usize>, shared: bool) {
        // Each slot waits in a ring while its bucket is fetched.
        const RING: usize = 32;
        let (records, index) = (arena.records(), self.index.buckets());
        let (mut ring, mut turn) = ([(0, Probe::default()); RING], 0);
        for word in words {
            for slot in self.slots_in(word) {
                let (waiting, probe) = ring[turn % RING];
                ring[turn % RING] = (slot, index.probe(R::hash(records.get(slot).key())));
                if turn >= RING {
                    index.enter(probe, waiting, shared);
                }
                turn += 1;
            }
        }
        ring[..turn.min(RING)].iter().for_each(|&(slot, probe)| index.enter(probe, slot, shared));
    }

    /// Fills `stock` to `count` slots or more, if the table has them.
    #[inline]
    pub fn stock_up(&self, stock: &mut Stock, count: usize) -> bool {
        stock.len() >= count || self.take_lots(stock, count)
    }

    fn take_lots(&self, stock: &mut Stock, count: usize) -> bool {
        if self.stale {
            return false;
        }
        stock.slots.drain(..stock.taken);
        stock.taken = 0;
        while stock.len() < count {
            let first = self.next_lot.fetch_add(1, Relaxed) * (LOT / 64);
            let Some(words) = self.used.get(first..first + LOT / 64) else { return false };
            let before = stock.len();
            for (i, word) in words.iter().enumerate() {
                let slot = 64 * (first + i);
                match word.load(Relaxed) {
                    0 => stock.slots.extend(slot as u32..slot as u32 + 64),
                    used => stock.slots.extend(set_bits(!used, slot)),
                }
                word.store(u64::MAX, Relaxed);
            }
            self.in_use.fetch_add(stock.len() - before, Relaxed);
        }
        true
    }

    /// Frees the slots left in a stock.
    pub fn take_back(&mut self, stock: &mut Stock) {
        *self.in_use.get_mut() -= stock.len();
        let next_lot = self.next_lot.get_mut();
        for slot in stock.slots.drain(..).skip(stock.taken) {
            *self.used[slot as usize / 64].get_mut() &= !(1 << (slot % 64));
            *next_lot = (*next_lot).min(slot as usize / LOT);
        }
        stock.taken = 0;
    }

    /// Touches the next stretch of the arena that no thread has reached yet, if it is among the
    /// first so many `ahead`.
    pub fn warm_up(&self, arena: &Arena<R>, ahead: usize) -> bool {
        let stretch = (2 << 20) / size_of::<R>();
        let reached = self.next_lot.load(Relaxed) * LOT;
        let warm = self.warm.load(Relaxed);
        let (from, to) = (warm.max(reached), (warm.max(reached) + stretch).min(self.limit()));
        let wanted = from < to && from < reached + ahead * stretch && reached > stretch / 4;
        wanted
            && self.warm.compare_exchange(warm, to, Relaxed, Relaxed).is_ok()
            && arena.pages.touch(from..to)
    }
}
