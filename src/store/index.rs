//! The hash index that finds a record's slot from its key.
//!
//! An entry is one word: the slot in the low bits, and as much of the hash as fits above it. Entries
//! fill a bucket in order and overflow into the next. None is ever removed: the whole index is
//! rebuilt from the arena when it grows or after a collection.

use std::io;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::Hands;
use super::pages::{Pages, View};
use crate::Result;

const WAYS: usize = 8;
/// Records for each bucket, at most: a load of 0.69.
const FULLEST: (usize, usize) = (11, 2);

#[repr(align(32))]
pub(super) struct Bucket([AtomicU32; WAYS]);

pub(super) struct Index {
    pages: Pages<Bucket>,
    buckets: usize,
    slot_mask: u32,
}

/// An index in use. A hot loop takes a copy, which stays in registers.
#[derive(Clone, Copy)]
pub(super) struct Buckets<'a> {
    view: View<'a, Bucket>,
    slot_mask: u32,
}

/// Where a key's search stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    bucket: u32,
    tag: u32,
}

/// Two bits for each entry of a bucket.
#[derive(Clone, Copy)]
struct Ways(u32);

impl Ways {
    const LAST: u32 = 3 << (2 * WAYS - 2);

    #[inline(always)]
    fn first(self) -> usize {
        self.0.trailing_zeros() as usize / 2 % WAYS
    }
}

struct Scan {
    matching: Ways,
    vacant: Ways,
}

impl Bucket {
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn scan(&self, tag: u32, slot_mask: u32) -> Scan {
        use std::arch::x86_64::*;
        // SAFETY: SSE2 is part of x86-64, and the bucket is 32 aligned bytes. The loads are in
        // assembly because other threads may be writing: each aligned word is read atomically,
        // which is all that eight relaxed loads would give.
        unsafe {
            let (low, high): (__m128i, __m128i);
            std::arch::asm!(
                "movdqa {low}, [{bucket}]",
                "movdqa {high}, [{bucket} + 16]",
                bucket = in(reg) self,
                low = out(xmm_reg) low,
                high = out(xmm_reg) high,
                options(nostack, readonly, pure, preserves_flags),
            );
            let equal = |low, high, value: u32| {
                let value = _mm_set1_epi32(value as i32);
                let both =
                    _mm_packs_epi32(_mm_cmpeq_epi32(low, value), _mm_cmpeq_epi32(high, value));
                Ways(_mm_movemask_epi8(both) as u32)
            };
            let tags = _mm_set1_epi32(!slot_mask as i32);
            Scan {
                matching: equal(_mm_and_si128(low, tags), _mm_and_si128(high, tags), tag),
                vacant: equal(low, high, 0),
            }
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    fn scan(&self, tag: u32, slot_mask: u32) -> Scan {
        let mut scan = Scan { matching: Ways(0), vacant: Ways(0) };
        for (way, entry) in self.0.iter().enumerate() {
            let entry = entry.load(Relaxed);
            scan.matching.0 |= (3 * u32::from(entry & !slot_mask == tag)) << (2 * way);
            scan.vacant.0 |= (3 * u32::from(entry == 0)) << (2 * way);
        }
        scan
    }

    #[inline(always)]
    fn fill(&self, way: usize, entry: u32, shared: bool) -> bool {
        let place = &self.0[way];
        if shared {
            return place.compare_exchange(0, entry, Release, Relaxed).is_ok();
        }
        place.store(entry, Release);
        true
    }
}

impl Index {
    /// An index that can grow to serve `most` slots. It must be [`reset`](Self::reset) before use.
    pub fn new(most: usize, huge: bool) -> io::Result<Self> {
        Ok(Self { pages: Pages::new(Self::buckets_for(most), huge)?, buckets: 0, slot_mask: 0 })
    }

    fn buckets_for(slots: usize) -> usize {
        slots.div_ceil(FULLEST.0) * FULLEST.1
    }

    /// The memory that an index for `slots` slots takes.
    pub fn bytes_for(&self, slots: usize) -> u64 {
        self.pages.resident(Self::buckets_for(slots))
    }

    /// Empties it, and sizes it for slots below `slots`.
    pub fn reset(&mut self, slots: usize, hands: Hands) -> Result<()> {
        let buckets = Self::buckets_for(slots);
        assert!(0 < buckets && buckets <= self.pages.capacity());
        if buckets < self.buckets {
            // SAFETY: `&mut self` excludes every reader.
            unsafe { self.pages.release_after(buckets) };
        }
        self.buckets = buckets;
        self.slot_mask = ((slots as u64).next_power_of_two() - 1) as u32;
        // Fresh pages are written too, so that each is met by one thread and not by all at once.
        hands.share(buckets, |share| {
            let first = self.pages.all().at(share.start);
            // SAFETY: the shares are apart and within the capacity, and there is no reader.
            unsafe { first.write_bytes(0, share.len()) }
        })
    }

    #[inline(always)]
    pub fn buckets(&self) -> Buckets<'_> {
        Buckets { view: self.pages.first(self.buckets), slot_mask: self.slot_mask }
    }
}

impl<'a> Buckets<'a> {
    /// Begins a search, and starts fetching its bucket.
    #[inline(always)]
    pub fn probe(self, hash: u64) -> Probe {
        let bucket = ((hash >> 32) * self.view.count() as u64) >> 32;
        self.view.prefetch(bucket as usize);
        Probe { bucket: bucket as u32, tag: hash as u32 & !self.slot_mask }
    }

    #[inline(always)]
    fn bucket(self, probe: Probe) -> &'a Bucket {
        // SAFETY: `at` checks the range, and a bucket is all atomics.
        unsafe { &*self.view.at(probe.bucket as usize) }
    }

    /// The slot that most likely holds the key. It takes no branch that depends on the data: with
    /// no match it gives the last entry, which is usually 0.
    #[inline(always)]
    pub fn guess(self, probe: Probe) -> u32 {
        let bucket = self.bucket(probe);
        let matching = bucket.scan(probe.tag, self.slot_mask).matching;
        bucket.0[Ways(matching.0 | Ways::LAST).first()].load(Acquire) & self.slot_mask
    }

    /// The slot for which `is_key` holds. If there is none, `fresh` is entered and returned.
    /// `shared` says whether other threads may be doing the same.
    #[inline(always)]
    pub fn find_or_enter(
        self,
        mut probe: Probe,
        fresh: u32,
        shared: bool,
        is_key: impl Fn(u32) -> bool,
    ) -> u32 {
        loop {
            let bucket = self.bucket(probe);
            let Scan { matching, vacant } = bucket.scan(probe.tag, self.slot_mask);
            let mut candidates = Ways(matching.0 & !vacant.0);
            while candidates.0 != 0 {
                let slot = bucket.0[candidates.first()].load(Acquire) & self.slot_mask;
                if is_key(slot) {
                    return slot;
                }
                candidates.0 &= !(3 << (2 * candidates.first()));
            }
            if vacant.0 == 0 {
                probe = self.next(probe);
            } else if bucket.fill(vacant.first(), probe.tag | fresh, shared) {
                // Winning the first vacancy proves that no other thread entered this key before.
                return fresh;
            }
        }
    }

    /// Enters a slot whose key is known to be absent.
    #[inline(always)]
    pub fn enter(self, mut probe: Probe, slot: u32, shared: bool) {
        loop {
            let bucket = self.bucket(probe);
            let vacant = bucket.scan(probe.tag, self.slot_mask).vacant;
            if vacant.0 == 0 {
                probe = self.next(probe);
            } else if bucket.fill(vacant.first(), probe.tag | slot, shared) {
                return;
            }
        }
    }

    #[inline(always)]
    fn next(self, probe: Probe) -> Probe {
        let next = probe.bucket + 1;
        Probe { bucket: if next as usize == self.view.count() { 0 } else { next }, ..probe }
    }
}
