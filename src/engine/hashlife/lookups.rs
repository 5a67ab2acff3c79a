//! What tasks ask for, and the pipeline of lookups that answers them.
//!
//! A key that is added in one round is looked up in the next. So its memory is fetched while the
//! worker is busy with the keys of the round before.

use std::mem;

use super::span::Span;
use super::tasks::{Next, Slot, TaskId};
use super::worker::{Agenda, PARTS, RESUMED, Request, Worker};
use crate::kernel::Leaf;
use crate::store::{Batch, Entry, Id, Interner, Key, Nodes, Quad};

/// The lookups of one round, by what happens to the record that is found.
#[derive(Default)]
pub(super) struct Lookups {
    /// Its result goes to a slot.
    jobs: Batch<Key>,
    /// It is a task's result.
    conclusions: Batch<Key>,
    /// It is a task's result, from the kernel.
    pub stepped: Batch<Leaf>,
    rare: RareLookups,
}

/// Those that plain HashLife's full steps never make.
#[derive(Default)]
struct RareLookups {
    /// Whether there are any.
    used: bool,
    /// It goes to a slot.
    records: Batch<Key>,
    /// It goes to a slot.
    leaves: Batch<Leaf>,
    /// Its partial result goes to a slot.
    partial_jobs: Batch<Key>,
    /// Each two are the layers of a pair. The second one's purpose is a [`PairFor`].
    pairs: Batch<Key>,
}

/// What a pair's record is looked up for.
#[derive(Clone, Copy)]
pub(super) enum PairFor {
    Itself,
    Result,
    PartialResult,
    Conclusion,
}

impl Lookups {
    pub fn new() -> Self {
        // A round's own keys, and those that follow from the lookups of the round before.
        let keys = || Batch::with_capacity(2 * PARTS);
        Self {
            jobs: keys(),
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

/// A task's next parts, while they are being asked for.
pub(super) struct Asking<'a> {
    agenda: &'a mut Agenda,
    interner: &'a Interner<'a>,
    nodes: &'a Nodes,
    task: TaskId,
    pending: u32,
}

impl Asking<'_> {
    #[inline(always)]
    fn slot(&mut self, part: usize, entry: Entry, pending: bool) -> Slot {
        self.agenda.tasks[self.task].parts[part] = entry;
        self.pending += u32::from(pending);
        Slot::new(self.task, part)
    }

    /// Sends a key to one of the batches. An empty one needs no lookup, whatever it is for.
    #[inline(always)]
    fn look_up(
        &mut self,
        part: usize,
        key: Key,
        batch: impl FnOnce(&mut Lookups) -> &mut Batch<Key>,
    ) {
        let slot = self.slot(part, Entry::known(Id::EMPTY), !key.is_empty());
        self.interner.nodes.add_if(
            !key.is_empty(),
            batch(&mut self.agenda.adding),
            key,
            slot.into(),
        );
    }

    #[inline(always)]
    fn rare(&mut self) -> &mut Self {
        self.agenda.adding.rare.used = true;
        self
    }

    #[inline(always)]
    pub fn result_of(&mut self, part: usize, job: Id) {
        let result = self.nodes.result(job);
        let slot = self.slot(part, result, !result.is_known());
        self.agenda.requests.push_if(!result.is_known(), Request { job, slot });
    }

    #[inline(always)]
    pub fn result_of_square(&mut self, part: usize, square: Quad) {
        self.look_up(part, square.into(), |lookups| &mut lookups.jobs);
    }

    #[inline(always)]
    pub fn partial_result_of_square(&mut self, part: usize, square: Quad) {
        self.rare().look_up(part, square.into(), |lookups| &mut lookups.rare.partial_jobs);
    }

    /// The middle of a square of four grandchildren, with no time passing.
    #[inline(always)]
    pub fn centre_of_square(&mut self, part: usize, square: Quad) {
        if self.agenda.tasks[self.task].level == Leaf::LEVEL + 2 {
            let centre = Leaf::centre(self.nodes.block(square));
            let slot = self.rare().slot(part, Entry::known(Id::EMPTY), !centre.is_empty());
            let batch = &mut self.agenda.adding.rare.leaves;
            self.interner.leaves.add_if(!centre.is_empty(), batch, centre, slot.into());
        } else {
            self.record(part, centre(self.nodes, square).into());
        }
    }

    #[inline(always)]
    pub fn record(&mut self, part: usize, key: Key) {
        self.rare().look_up(part, key, |lookups| &mut lookups.rare.records);
    }

    /// Something of the pair whose layers have these children.
    #[inline(always)]
    pub fn of_pair(&mut self, part: usize, layers: [Quad; 2], wanted: PairFor) {
        let [first, second] = layers.map(Key::from);
        let needed =
            !(first.is_empty() & second.is_empty()) | matches!(wanted, PairFor::Conclusion);
        let slot = self.rare().slot(part, Entry::known(Id::EMPTY), needed);
        let batch = &mut self.agenda.adding.rare.pairs;
        self.interner.nodes.add_if(needed, batch, first, slot.into());
        self.interner.nodes.add_if(needed, batch, second, wanted as u32);
    }

    #[inline(always)]
    pub fn then(self, next: Next) {
        let task = &mut self.agenda.tasks[self.task];
        (task.pending, task.next) = (self.pending, next);
        self.agenda.tasks.ready.push_if(self.pending == 0, self.task);
    }
}

/// The children of the middle of a square of four nodes.
#[inline(always)]
pub(super) fn centre(nodes: &Nodes, [nw, ne, sw, se]: Quad) -> Quad {
    [nodes.children(nw)[3], nodes.children(ne)[2], nodes.children(sw)[1], nodes.children(se)[0]]
}

impl Worker<'_> {
    #[inline(always)]
    pub fn ask(&mut self, task: TaskId) -> Asking<'_> {
        Asking {
            agenda: &mut self.agenda,
            interner: &self.interner,
            nodes: self.nodes,
            task,
            pending: 0,
        }
    }

    /// Ends a task, whose result is the record with this key.
    #[inline(always)]
    pub fn conclude(&mut self, task: TaskId, result: Key) {
        self.interner.nodes.add_if(true, &mut self.agenda.adding.conclusions, result, task);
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
            let RareLookups { records, partial_jobs, pairs, .. } = &mut sent.rare;
            [records, partial_jobs, pairs].into_iter().for_each(|batch| nodes.guess(batch));
            leaves.guess(&mut sent.rare.leaves);
        }
    }

    /// Finishes the lookups that were sent, and hands out what they found.
    #[inline(never)]
    pub fn receive_lookups(&mut self) {
        let Agenda { sent, tasks, requests, tally, .. } = &mut self.agenda;
        let nodes = self.nodes;
        self.interner.nodes.settle(&mut sent.conclusions);
        self.interner.leaves.settle(&mut sent.stepped);
        let concluded = sent.conclusions.iter().map(|lookup| (lookup.purpose, lookup.id));
        concluded.chain(sent.stepped.iter().map(|lookup| (lookup.purpose, lookup.id))).for_each(
            |(task, result)| {
                tally.note_finished(nodes, &tasks[task]);
                nodes.set_result(tasks[task].job, Entry::known(result));
                tasks.close(task, result);
            },
        );
        self.interner.nodes.settle(&mut sent.jobs);
        for lookup in sent.jobs.iter() {
            let (job, slot) = (lookup.id, lookup.purpose.into());
            let result = nodes.result(job);
            tasks.fill(slot, result);
            requests.push_if(!result.is_known(), Request { job, slot });
        }
        tally.asked += sent.jobs.len() as u64;
        sent.conclusions.clear();
        sent.stepped.clear();
        sent.jobs.clear();
        if mem::take(&mut sent.rare.used) {
            self.receive_rare_lookups();
        }
    }

    #[inline(never)]
    fn receive_rare_lookups(&mut self) {
        let Agenda { sent, adding, tasks, .. } = &mut self.agenda;
        let RareLookups { records, leaves, partial_jobs, pairs, .. } = &mut sent.rare;
        let finder = &mut self.interner.nodes;
        for batch in [&mut *records, &mut *partial_jobs, &mut *pairs] {
            finder.settle(batch);
        }
        self.interner.leaves.settle(leaves);
        let found = records.iter().map(|lookup| (lookup.purpose, lookup.id));
        found.chain(leaves.iter().map(|lookup| (lookup.purpose, lookup.id))).for_each(
            |(slot, id)| {
                tasks.fill(slot.into(), Entry::known(id));
            },
        );
        let level_below = |slot: u32| tasks[Slot::from(slot).task()].level - 1;
        for lookup in partial_jobs.iter() {
            let question = self.span.partial(lookup.id, level_below(lookup.purpose));
            finder.add_if(true, &mut adding.jobs, question.into(), lookup.purpose);
        }
        for [first, second] in pairs.as_chunks().0 {
            let (pair, slot) = ([first.id, second.id], first.purpose);
            let (batch, key, purpose) = match second.purpose {
                wanted if wanted == PairFor::Result as u32 => {
                    (&mut adding.jobs, Span::pair(pair), slot)
                }
                wanted if wanted == PairFor::PartialResult as u32 => {
                    (&mut adding.jobs, self.span.partial_pair(pair, level_below(slot)), slot)
                }
                wanted if wanted == PairFor::Itself as u32 => {
                    adding.rare.used = true;
                    (&mut adding.rare.records, Span::pair(pair), slot)
                }
                _ => (&mut adding.conclusions, Span::pair(pair), Slot::from(slot).task()),
            };
            finder.add_if(true, batch, key, purpose);
        }
        [records, partial_jobs, pairs].into_iter().for_each(Batch::clear);
        leaves.clear();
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
