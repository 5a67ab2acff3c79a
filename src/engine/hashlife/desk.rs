//! What a task can ask for.

use super::lookups::{Layer, Lookups, PairFor};
use super::queue::{Queue, Top};
use super::tasks::{Next, Request, Slot, TaskId, TasksInUse};
use super::worker::Worker;
use crate::kernel::Leaf;
use crate::store::{Entry, Id, Key, Nodes, Quad, Records};

/// The parts of a worker that tasks write to, taken out so that they stay in registers.
pub(super) struct Desk<'a> {
    pub records: Records<'a>,
    pub tasks: TasksInUse<'a>,
    requests: Top<'a, Request>,
    lookups: &'a mut Lookups,
}

impl Worker<'_> {
    #[inline(always)]
    pub fn desk(&mut self) -> Desk<'_> {
        self.desk_and_queues().0
    }

    /// With the tasks that are opened and those that are rare.
    #[inline(always)]
    pub fn desk_and_queues(&mut self) -> (Desk<'_>, &mut Queue<TaskId>, &mut Queue<TaskId>) {
        let desk = Desk {
            records: self.nodes.records(),
            tasks: self.agenda.tasks.in_use(),
            requests: self.agenda.requests.top(),
            lookups: &mut self.agenda.adding,
        };
        (desk, &mut self.agenda.opened, &mut self.agenda.rare)
    }
}

impl<'a> Desk<'a> {
    #[inline(always)]
    pub fn ask(&mut self, task: TaskId) -> Asking<'_, 'a> {
        self.tasks[task].parts = [Entry::known(Id::EMPTY); 9];
        Asking { desk: self, task, pending: 0, jobs: 0 }
    }

    /// Ends a task, whose result is the record with this key.
    #[inline(always)]
    pub fn conclude(&mut self, task: TaskId, result: Key) {
        self.lookups.conclusions.add(result, task);
    }
}

/// A task's next parts, while they are being asked for.
pub(super) struct Asking<'d, 'a> {
    desk: &'d mut Desk<'a>,
    task: TaskId,
    /// Its requests and rare lookups, and its lookups of jobs.
    pending: usize,
    jobs: usize,
}

impl Asking<'_, '_> {
    /// The purpose of a rare lookup. Where none is `needed`, the part stays empty.
    #[inline(always)]
    fn purpose(&mut self, part: usize, needed: bool) -> u32 {
        self.pending += usize::from(needed);
        Slot::new(self.task, part).into()
    }

    #[inline(always)]
    fn request(&mut self, part: usize, job: Id) -> (bool, Request) {
        let result = self.desk.records.result(job);
        self.desk.tasks[self.task].parts[part] = result;
        (!result.is_known(), Request { job, slot: Slot::new(self.task, part) })
    }

    /// Asks for the results of four records.
    #[inline(always)]
    pub fn results_of(&mut self, parts: [usize; 4], [a, b, c, d]: Quad) {
        let (a, b) = (self.request(parts[0], a), self.request(parts[1], b));
        let (c, d) = (self.request(parts[2], c), self.request(parts[3], d));
        self.pending += self.desk.requests.push_each([a, b, c, d]);
    }

    /// Asks for the results of the records with these keys.
    #[inline(always)]
    pub fn results_of_keys<const N: usize>(&mut self, parts: [usize; N], keys: [Key; N]) {
        let mut lookups = [(false, Key::default(), 0); N];
        for i in 0..N {
            lookups[i] = (!keys[i].is_empty(), keys[i], Slot::new(self.task, parts[i]).into());
        }
        self.jobs += self.desk.lookups.jobs.add_each(lookups);
    }

    #[inline(always)]
    pub fn partial_result_of_key(&mut self, part: usize, key: Key) {
        let purpose = self.purpose(part, !key.is_empty());
        let batch = &mut self.desk.lookups.rare.used().partial_jobs;
        batch.add_if(!key.is_empty(), key, purpose);
    }

    #[inline(always)]
    pub fn record(&mut self, part: usize, key: Key) {
        let purpose = self.purpose(part, !key.is_empty());
        let batch = &mut self.desk.lookups.rare.used().records;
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
        let batch = &mut self.desk.lookups.rare.used().leaves;
        batch.add_if(!centre.is_empty(), centre, purpose);
    }

    /// Something of the pair whose layers have these keys.
    #[inline(always)]
    pub fn of_pair(&mut self, part: usize, [first, second]: [Key; 2], wanted: PairFor) {
        let (has_first, has_second) = (!first.is_empty(), !second.is_empty());
        let slot = self.purpose(part, has_first | has_second).into();
        self.desk.lookups.rare.used().pairs.add_each([
            (has_first, first, Layer { slot, wanted, layer: 0, last: !has_second }.into()),
            (has_second, second, Layer { slot, wanted, layer: 1, last: true }.into()),
        ]);
    }

    #[inline(always)]
    pub fn then(self, next: Next) {
        // Its lookups of jobs all come back in one round, and count as one part until then.
        self.desk.lookups.askers.top().push_if(self.jobs > 0, self.task);
        let pending = self.pending as u32 + u32::from(self.jobs > 0);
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
