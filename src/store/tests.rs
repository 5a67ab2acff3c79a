//! The store under threads that race to intern the same keys.

use std::collections::HashMap;
use std::sync::Barrier;
use std::thread;

use super::*;
use crate::kernel::Leaf;
use crate::tree::scramble;

const THREADS: usize = 8;
const BATCH: usize = 32;
const ROOM: Room = Room { nodes: BATCH, leaves: BATCH };

fn leaf(number: u64) -> Leaf {
    Leaf(std::array::from_fn(|y| (number + 1).rotate_right(16 * y as u32) as u16))
}

/// Interns a node of leaves for each number, and returns them by number.
fn intern(interner: &mut Interner, numbers: &[u64]) -> Vec<(u64, Id)> {
    let (mut batch, mut ids) = (Batch::with_capacity(BATCH), Vec::new());
    for numbers in numbers.chunks(BATCH) {
        assert!(interner.stock_up(ROOM));
        let leaves: Vec<_> = numbers.iter().map(|&number| interner.leaf(&leaf(number))).collect();
        let keys = leaves.iter().map(|&leaf| [leaf, Id::EMPTY, Id::EMPTY, leaf].into());
        interner.nodes.all(keys, &mut batch, |id| ids.push(id));
    }
    numbers.iter().copied().zip(ids).collect()
}

#[test]
fn racing_threads_agree_on_every_id() {
    const NEW: u64 = 4000;
    let store = Store::new(64 << 20).unwrap();
    let (mut editor, mut known) = (store.editor(), HashMap::new());
    for round in 0..60 {
        let kept: Vec<Id> = known.values().copied().collect();
        let room = Room { nodes: NEW as usize, leaves: NEW as usize };
        editor.make_room(room, &kept, Hands { threads: THREADS, control: None }).unwrap();
        let start = Barrier::new(THREADS);
        let found: Vec<_> = thread::scope(|scope| {
            let racer = |(thread, mut interner)| {
                // All go through the new numbers in one order, with old ones of their own between.
                let old = |i: u64| scramble(i << 8 | thread) % (NEW * round + 1);
                let numbers: Vec<_> =
                    (0..NEW / 2).flat_map(|i| [NEW * round + i, old(i)]).collect();
                let start = &start;
                scope.spawn(move || {
                    start.wait();
                    intern(&mut interner, &numbers)
                })
            };
            let racers: Vec<_> = (0..).zip(editor.interners(THREADS)).map(racer).collect();
            racers.into_iter().flat_map(|racer| racer.join().unwrap()).collect()
        });
        for (number, id) in found {
            assert_eq!(*known.entry(number).or_insert(id), id, "two ids for {number}");
            assert_eq!(store.nodes().leaf(store.nodes().children(id)[3]), leaf(number));
        }
        if round % 7 == 6 {
            known.retain(|number, _| scramble(number + round).is_multiple_of(3));
            editor.collect(&known.values().copied().collect::<Vec<_>>(), true).unwrap();
            editor.count_records();
            let records = &store.nodes().counters.records;
            assert_eq!(records.load(std::sync::atomic::Ordering::Relaxed), 2 * known.len() as u64);
        }
    }
}

#[test]
fn a_dropped_root_is_freed_and_a_held_one_is_not() {
    let store = Store::new(1 << 20).unwrap();
    let root = |number| {
        let mut editor = store.editor();
        let leaf = editor.leaf(&leaf(number)).unwrap();
        let node = editor.join([leaf; 4]).unwrap();
        editor.root(node)
    };
    let held = root(0);
    // Far more than the cap could hold at once.
    (1..100_000).for_each(|number| drop(root(number)));
    assert_eq!(root(0).id(), held.id());
    assert_eq!(store.nodes().leaf(store.nodes().children(held.id())[0]), leaf(0));
}

#[test]
fn growth_that_is_cancelled_is_finished_before_the_next_lookup() {
    let store = Store::new(64 << 20).unwrap();
    let (mut editor, control) = (store.editor(), crate::Control::new());
    let all = |editor: &mut Editor| -> Vec<Id> {
        (0..5000).map(|number| editor.leaf(&leaf(number)).unwrap()).collect()
    };
    let before = all(&mut editor);
    control.cancel();
    let (room, hands) =
        (Room { nodes: 0, leaves: 1 << 17 }, Hands { threads: 2, control: Some(&control) });
    editor.make_room(room, &[], hands).unwrap();
    assert!(!editor.interners(1).all(|mut interner| interner.stock_up(ROOM)));
    assert_eq!(all(&mut editor), before);
}
