//! Models of the two ways to lay out a table of nodes, on one stream of batched lookups.
//!
//! The store keeps records in an arena, with an index into it. The other way keeps them in the hash
//! table itself. That one is favoured here: it grows without renumbering the nodes' children.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use memmap2::MmapMut;

const BATCH: usize = 128;
const FIRST_SLOTS: usize = 1 << 12;

type Key = [u32; 4];

fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}

fn hash(key: &[u32]) -> u64 {
    let row = |i: usize| u64::from(key[i]) | u64::from(key[i + 1]) << 32;
    mix(row(0), row(2))
}

/// As in long runs: one key in seven is new, three were used lately, and three at any time.
fn keys(nodes: u32) -> Vec<Key> {
    let mut keys: Vec<Key> = Vec::new();
    for node in 1..=nodes {
        keys.push([node, 0, node / 3, node / 7]);
        for span in [1 << 10, 1 << 13, 1 << 16, usize::MAX, usize::MAX, usize::MAX] {
            let back = mix(keys.len() as u64, 1) as usize % span.min(keys.len());
            let earlier = keys.len() - 1 - back;
            keys.push(keys[if span == usize::MAX { earlier / 7 * 7 } else { earlier }]);
        }
    }
    keys
}

/// Zeroed words in huge pages.
struct Words(MmapMut);

impl Words {
    fn new(count: usize) -> Self {
        let map = MmapMut::map_anon(4 * count).unwrap();
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Self(map)
    }

    fn rows<const N: usize>(&mut self) -> &mut [[u32; N]] {
        // SAFETY: a mapping is aligned to a page, and any bytes are valid words.
        unsafe { self.0.align_to_mut().1 }
    }
}

fn prefetch<const N: usize>(row: &[u32; N]) {
    for word in [&row[0], &row[N - 1]] {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch has no effect on the program.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<3>(std::ptr::from_ref(word).cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        black_box(*word);
    }
}

fn home(hash: u64, places: usize) -> usize {
    (((hash >> 32) * places as u64) >> 32) as usize
}

/// The first place from a hash's home on that `fits`.
fn probe<T>(places: &[T], hash: u64, fits: impl Fn(&T) -> bool) -> usize {
    let mut place = home(hash, places.len());
    while !fits(&places[place]) {
        place = if place + 1 == places.len() { 0 } else { place + 1 };
    }
    place
}

/// Returns the number of distinct keys.
fn inline(keys: &[Key]) -> usize {
    let (mut table, mut count) = (Words::new(5 * FIRST_SLOTS), 0);
    for batch in keys.chunks(BATCH) {
        if 10 * (count + BATCH) > 7 * table.rows::<5>().len() {
            let mut larger = Words::new(2 * table.rows::<1>().len());
            let records = larger.rows::<5>();
            for record in table.rows::<5>().iter().filter(|record| record[0] != 0) {
                records[probe(records, hash(record), |place| place[0] == 0)] = *record;
            }
            table = larger;
        }
        let records = table.rows::<5>();
        batch.iter().for_each(|key| prefetch(&records[home(hash(key), records.len())]));
        for key in batch {
            let place = probe(records, hash(key), |place| place[..4] == *key || place[0] == 0);
            count += usize::from(records[place][0] == 0);
            records[place][..4].copy_from_slice(key);
            black_box(records[place][4]);
        }
    }
    count
}

/// Returns the number of distinct keys.
fn indexed(keys: &[Key]) -> usize {
    const SLOT: u32 = (1 << 24) - 1;
    let (mut arena, mut index, mut count) = (Words::new(5 << 24), Words::new(FIRST_SLOTS), 0);
    let (records, tag) = (arena.rows::<5>(), |hash: u64| hash as u32 & !SLOT);
    for batch in keys.chunks(BATCH) {
        if 10 * (count + BATCH) > 7 * index.rows::<1>().len() {
            index = Words::new(3 * index.rows::<1>().len());
            let entries = index.rows::<1>();
            for slot in 1..=count {
                prefetch(&entries[home(hash(&records[slot + 32]), entries.len())]);
                let hash = hash(&records[slot]);
                entries[probe(entries, hash, |&[entry]| entry == 0)] = [tag(hash) | slot as u32];
            }
        }
        let entries = index.rows::<1>();
        batch.iter().for_each(|key| prefetch(&entries[home(hash(key), entries.len())]));
        for hash in batch.iter().map(|key| hash(key)) {
            let place = probe(entries, hash, |&[entry]| entry & !SLOT == tag(hash) || entry == 0);
            prefetch(&records[(entries[place][0] & SLOT) as usize]);
        }
        for (key, hash) in batch.iter().map(|key| (key, hash(key))) {
            let holds_key = |entry: u32| records[(entry & SLOT) as usize][..4] == *key;
            let fits =
                |&[entry]: &[u32; 1]| entry & !SLOT == tag(hash) && holds_key(entry) || entry == 0;
            let place = probe(entries, hash, fits);
            if entries[place] == [0] {
                count += 1;
                records[count][..4].copy_from_slice(key);
                entries[place] = [tag(hash) | count as u32];
            }
            black_box(records[(entries[place][0] & SLOT) as usize][4]);
        }
    }
    count
}

pub fn benches(c: &mut Criterion) {
    let mut group = c.benchmark_group("layout");
    group.sample_size(10);
    for nodes in [2_500_000, 3_500_000] {
        let keys = std::cell::LazyCell::new(|| keys(nodes));
        group.throughput(Throughput::Elements(nodes.into()));
        for (name, layout) in [("indexed", indexed as fn(&[Key]) -> usize), ("inline", inline)] {
            group.bench_function(format!("{name}/{nodes}"), |b| {
                let keys = &*keys;
                b.iter(|| assert_eq!(layout(keys), nodes as usize));
            });
        }
    }
    group.finish();
}
