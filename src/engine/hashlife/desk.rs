//! What a task can ask for.

use super::lookups::{Layer, Lookups, PairFor, RareLookups};
use super::queue::{Queue, Top};
use super::tasks::{Next, Request, Slot, TaskId, TasksInUse};
use super::worker::Worker;
use crate::kernel::Leaf;
use crate::store::{Adder, Entry, Id, Key, Nodes, Records};

/// The parts of a worker that tasks write to, taken out so that they stay in registers.
pub(super) struct Desk<'a> {
    pub records: Records<'a>,
    pub tasks: TasksInUse<'a>,
    requests: Top<'a, Request>,
    jobs: Adder<'a>,
    conclusions: Adder<'a>,
    rare: &'a mut RareLookups,
}

impl Worker<'_> {
    #[inline(always)]
    pub fn desk(&mut self) -> Desk<'_> {
        self.desk_and_queues().0
    }

    /// With the tasks that are opened and those that are rare.
    #[inline(always)]
    pub fn desk_and_queues(&mut self) -> (Desk<'_>, &mut Queue<TaskId>, &mut Queue<TaskId>) {
        let Lookups { jobs, conclusions, rare, .. } = &mut *self.agenda.adding;
        let desk = Desk {
            records: self.nodes.records(),
            tasks: self.agenda.tasks.in_use(),
            requests: self.agenda.requests.top(),
            jobs: jobs.adder(),
            conclusions: conclusions.adder(),
            rare,
        };
        (desk, &mut self.agenda.opened, &mut self.agenda.rare)
    }
}

impl<'a> Desk<'a> {
    #[inline(always)]
    pub fn ask(&mut self, task: TaskId) -> Asking<'_, 'a> {
        Asking { earlier: self.asked(), desk: self, task, rare: 0 }
    }

    #[inline(always)]
    fn asked(&self) -> usize {
        self.jobs.len() + self.requests.len()
    }

    /// Ends a task, whose result is the record with this key.
    #[inline(always)]
    pub fn conclude(&mut self, task: TaskId, result: Key) {
        self.conclusions.add_if(true, result, task);
    }
}

/// A task's next parts, while they are being asked for.
pub(super) struct Asking<'d, 'a> {
    desk: &'d mut Desk<'a>,
    task: TaskId,
    /// The lookups and requests of other tasks, and this one's rare lookups.
    earlier: usize,
    rare: u32,
}

impl Asking<'_, '_> {
    #[inline(always)]
    fn slot(&mut self, part: usize, entry: Entry) -> Slot {
        self.desk.tasks[self.task].parts[part] = entry;
        Slot::new(self.task, part)
    }

    /// The purpose of a rare lookup. Where none is `needed`, the part is empty.
    #[inline(always)]
    fn purpose(&mut self, part: usize, needed: bool) -> u32 {
        self.rare += u32::from(needed);
        self.slot(part, Entry::known(Id::EMPTY)).into()
    }

    #[inline(always)]
    pub fn result_of(&mut self, part: usize, job: Id) {
        let result = self.desk.records.result(job);
        let slot = self.slot(part, result);
        self.desk.requests.push_if(!result.is_known(), Request { job, slot });
    }

    #[inline(always)]
    pub fn result_of_key(&mut self, part: usize, key: Key) {
        let slot = self.slot(part, Entry::known(Id::EMPTY));
        self.desk.jobs.add_if(!key.is_empty(), key, slot.into());
    }

    #[inline(always)]
    pub fn partial_result_of_key(&mut self, part: usize, key: Key) {
        let purpose = self.purpose(part, !key.is_empty());
        let batch = &mut self.desk.rare.used().partial_jobs;
        batch.add_if(!key.is_empty(), key, purpose);
    }

    #[inline(always)]
    pub fn record(&mut self, part: usize, key: Key) {
        let purpose = self.purpose(part, !key.is_empty());
        let batch = &mut self.desk.rare.used().records;
        batch.add_if(!key.is_empty(), key, purpose);
    }

    /// The middle of a square that is one level below the task, with no time passing.
    #[inline(always)]
    pub fn centre_of(&mut self, part: usize, square: Key, nodes: &Nodes) {
        if self.desk.tasks[self.task].level > Leaf::LEVEL + 2 {
            return self.record(part, centre(self.desk.records, square));
        }
        let centre = Leaf::centre(nodes.block(square.children()));
        let purpose = self.purpose(part, !centre.is_empty());
        let batch = &mut self.desk.rare.used().leaves;
        batch.add_if(!centre.is_empty(), centre, purpose);
    }

    /// Something of the pair whose layers have these keys.
    #[inline(always)]
    pub fn of_pair(&mut self, part: usize, [first, second]: [Key; 2], wanted: PairFor) {
        let (has_first, has_second) = (!first.is_empty(), !second.is_empty());
        let slot = self.purpose(part, has_first | has_second).into();
        let mut pairs = self.desk.rare.used().pairs.adder();
        pairs.add_if(has_first, first, Layer { slot, wanted, layer: 0, last: !has_second }.into());
        pairs.add_if(has_second, second, Layer { slot, wanted, layer: 1, last: true }.into());
    }

    #[inline(always)]
    pub fn then(self, next: Next) {
        let pending = (self.desk.asked() - self.earlier) as u32 + self.rare;
        let task = &mut self.desk.tasks[self.task];
        (task.pending, task.next) = (pending, next);
        self.desk.tasks.ready.push_if(pending == 0, self.task);
    }
}

/// The middle of a square of four nodes.
#[inline(always)]
pub(super) fn centre(records: Records, square: Key) -> Key {
    let [nw, ne, sw, se] = square.children();
    let across = |west, east| records.key(west).toward_east(records.key(east));
    across(nw, ne).toward_south(across(sw, se))
}
