//! The pipeline of lookups that answers what tasks ask for.
//!
//! A key that is added in one round is looked up in the next. So its memory is fetched while the
//! worker is busy with the keys of the round before.

use std::hint::select_unpredictable;
use std::mem;

use super::agenda::{Agenda, PARTS, RESUMED};
use super::queue::Queue;
use super::span::Span;
use super::tasks::{Request, Slot, TaskId};
use super::worker::Worker;
use crate::kernel::Leaf;
use crate::store::{Batch, Entry, Id, Interner, Key};

/// The lookups of one round, by what happens to the record that is found.
#[derive(Default)]
pub(super) struct Lookups {
    /// Its result goes to a slot.
    pub jobs: Batch<Key>,
    /// The tasks that those slots belong to. Each counts a pending part for being here.
    pub askers: Queue<TaskId>,
    /// It is a task's result.
    pub conclusions: Batch<Key>,
    /// It is a task's result, from the kernel.
    pub stepped: Batch<Leaf>,
    pub rare: RareLookups,
}

/// Those that plain HashLife's full steps never make.
#[derive(Default)]
pub(super) struct RareLookups {
    /// Whether there are any.
    used: bool,
    /// It goes to a slot.
    pub records: Batch<Key>,
    /// It goes to a slot.
    pub leaves: Batch<Leaf>,
    /// Its partial result goes to a slot.
    pub partial_jobs: Batch<Key>,
    /// It is a [`Layer`] of a pair.
    pub pairs: Batch<Key>,
}

/// What a pair's record is looked up for.
#[derive(Clone, Copy)]
pub(super) enum PairFor {
    Itself,
    Result,
    PartialResult,
    Conclusion,
}

/// The purpose of a lookup for one layer of a pair. Empty layers are not looked up.
pub(super) struct Layer {
    pub slot: Slot,
    pub wanted: PairFor,
    pub layer: usize,
    /// Whether the pair is complete with it.
    pub last: bool,
}

impl From<Layer> for u32 {
    #[inline(always)]
    fn from(Layer { slot, wanted, layer, last }: Layer) -> Self {
        u32::from(slot) << 4 | (wanted as u32) << 2 | (layer as u32) << 1 | u32::from(last)
    }
}

impl From<u32> for Layer {
    #[inline(always)]
    fn from(bits: u32) -> Self {
        use PairFor::*;
        let wanted = [Itself, Result, PartialResult, Conclusion][bits as usize >> 2 & 3];
        Self {
            slot: (bits >> 4).into(),
            wanted,
            layer: bits as usize >> 1 & 1,
            last: bits & 1 == 1,
        }
    }
}

impl RareLookups {
    #[inline(always)]
    pub fn used(&mut self) -> &mut Self {
        self.used = true;
        self
    }
}

impl Lookups {
    pub fn new() -> Self {
        // A round's own keys, and those that follow from the lookups of the round before.
        let keys = || Batch::with_capacity(2 * PARTS);
        let mut askers = Queue::default();
        askers.reserve(2 * PARTS);
        Self {
            jobs: keys(),
            askers,
            conclusions: Batch::with_capacity(2 * RESUMED),
            stepped: Batch::with_capacity(PARTS),
            rare: RareLookups {
                used: false,
                records: keys(),
                leaves: Batch::with_capacity(PARTS),
                partial_jobs: keys(),
                pairs: keys(),
            },
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.jobs.len() + self.conclusions.len() + self.stepped.len() + usize::from(self.rare.used)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl Worker<'_> {
    /// Takes the first step with the keys that have been added.
    #[inline(never)]
    pub fn aim_lookups(&mut self) {
        let (Interner { nodes, leaves }, adding) = (&self.interner, &mut *self.agenda.adding);
        nodes.aim(&mut adding.conclusions);
        nodes.aim(&mut adding.jobs);
        leaves.aim(&mut adding.stepped);
        if adding.rare.used {
            nodes.aim(&mut adding.rare.pairs);
            nodes.aim(&mut adding.rare.records);
            nodes.aim(&mut adding.rare.partial_jobs);
            leaves.aim(&mut adding.rare.leaves);
        }
    }

    /// Moves the keys that have been added on to their second step.
    #[inline(never)]
    pub fn send_lookups(&mut self) {
        let Agenda { adding, sent, .. } = &mut self.agenda;
        mem::swap(adding, sent);
        let Interner { nodes, leaves } = &self.interner;
        nodes.guess(&mut sent.conclusions);
        leaves.guess(&mut sent.stepped);
        nodes.guess(&mut sent.jobs);
        if sent.rare.used {
            nodes.guess(&mut sent.rare.records);
            nodes.guess(&mut sent.rare.partial_jobs);
            nodes.guess(&mut sent.rare.pairs);
            leaves.guess(&mut sent.rare.leaves);
        }
    }

    /// Finishes the lookups that were sent, and hands out what they found.
    #[inline(always)]
    pub fn receive_lookups(&mut self) {
        if mem::take(&mut self.sent.rare.used) {
            self.receive_rare_lookups();
            self.aim_lookups();
        }
        self.receive_conclusions();
        self.receive_jobs();
    }

    #[inline(never)]
    fn receive_conclusions(&mut self) {
        let Agenda { sent, tasks, tally, .. } = &mut self.agenda;
        let (records, mut tasks) = (self.nodes.records(), tasks.in_use());
        macro_rules! settle {
            ($finder:expr, $batch:expr) => {
                $finder.settle(
                    $batch,
                    #[inline(always)]
                    |task, result| {
                        tally.note_finished(records, &tasks[task], result);
                        records.set_result(tasks[task].job, Entry::known(result));
                        tasks.close(task, result);
                    },
                )
            };
        }
        settle!(self.interner.nodes, &mut sent.conclusions);
        settle!(self.interner.leaves, &mut sent.stepped);
    }

    #[inline(never)]
    fn receive_jobs(&mut self) {
        let Agenda { sent, tasks, requests, tally, .. } = &mut self.agenda;
        let (mut tasks, mut requests) = (tasks.in_use(), requests.top());
        tally.asked += sent.jobs.len() as u64;
        self.interner.nodes.settle_jobs(&mut sent.jobs, |slot, job, result| {
            let slot = slot.into();
            tasks.put(slot, result);
            if !result.is_known() {
                tasks[slot.task()].pending += 1;
                requests.push(Request { job, slot });
            }
        });
        sent.askers.iter().for_each(|&task| tasks.count_down(task));
        sent.askers.clear();
    }

    #[inline(never)]
    fn receive_rare_lookups(&mut self) {
        let Agenda { sent, adding, tasks, .. } = &mut self.agenda;
        let RareLookups { records, leaves, partial_jobs, pairs, .. } = &mut sent.rare;
        let (finder, span, mut tasks) = (&mut self.interner.nodes, self.span, tasks.in_use());
        finder.settle(records, |slot, id| tasks.fill(slot.into(), id));
        self.interner.leaves.settle(leaves, |slot, id| tasks.fill(slot.into(), id));

        let level_below = |slot: u32| tasks[Slot::from(slot).task()].level - 1;
        let Lookups { jobs, askers, conclusions, rare, .. } = &mut **adding;
        let mut ask_if = |condition: bool, key: Key, slot: Slot| {
            jobs.add_if(condition, key, slot.into());
            askers.top().push_if(condition, slot.task());
        };
        finder.settle(partial_jobs, |slot, node| {
            ask_if(true, span.partial(node, level_below(slot)).into(), slot.into());
        });
        let mut first = Id::EMPTY;
        finder.settle(pairs, |purpose, id| {
            let Layer { slot, wanted, layer, last } = purpose.into();
            let pair = select_unpredictable(layer == 0, [id, Id::EMPTY], [first, id]);
            first = select_unpredictable(last, Id::EMPTY, id);
            match wanted {
                PairFor::Result => ask_if(last, Span::pair(pair), slot),
                PairFor::Conclusion => conclusions.add_if(last, Span::pair(pair), slot.task()),
                PairFor::Itself => rare.used().records.add_if(last, Span::pair(pair), slot.into()),
                PairFor::PartialResult => {
                    let question = span.partial_pair(pair, level_below(slot.into()));
                    ask_if(last, question, slot);
                }
            }
        });
    }

    /// Finishes every lookup, as it must before the tables change.
    pub fn flush_lookups(&mut self) {
        while !self.adding.is_empty() {
            self.requests.reserve(2 * PARTS);
            self.send_lookups();
            self.receive_lookups();
        }
    }
}
