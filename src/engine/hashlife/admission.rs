//! Turns requests into tasks.
//!
//! A task *claims* its job by writing its own name where the result will go, so that later requests
//! wait for it. Two threads may claim one job at the same moment. Both then find the same result,
//! which costs less than an atomic exchange on every job would.

use std::cmp::Reverse;

use super::agenda::{ACCEPTED, Agenda, BYTES_FOR_A_TASK, Tally, WIDTH};
use super::queue::{Queue, Top};
use super::sharing::{LEVELS, Offer};
use super::span::Job;
use super::streams::prefetch_layers;
use super::tasks::{Next, Request, Slot, TaskId, Tasks, TasksInUse};
use super::worker::Worker;
use crate::store::{Entry, Id, Nodes, Records};
use crate::tree::Tree;

const CROWD: usize = 1 << 12;

impl Worker<'_> {
    /// Takes the newest requests, unless somebody has begun them meanwhile.
    #[inline(never)]
    pub fn admit_requests(&mut self) {
        let mut places = self.places();
        let (mut door, mut requests, elsewhere) = self.door();
        while places > 0 {
            let Some(Request { job, slot }) = requests.pop() else { break };
            let result = door.records.result(job);
            if result == Entry::UNKNOWN {
                door.open(job, door.tasks[slot.task()].level - 1, slot);
                places -= 1;
            } else if let Some(task) = door.own_task(result) {
                door.tasks.wait(slot, task);
            } else if result.is_known() {
                door.tasks.fill(slot, result.id());
            } else {
                elsewhere.push(Request { job, slot });
                places -= 1;
            }
        }
    }

    /// A very deep tree would have a full width of tasks waiting on every level. So when many are
    /// open few begin, and the lowest first, since those are what the others wait for.
    #[inline(always)]
    fn places(&mut self) -> usize {
        let open = self.tasks.capacity() - self.tasks.unused();
        if open < CROWD {
            return WIDTH;
        }
        self.least_crowd = self.least_crowd.min(open);
        if open > self.least_crowd + CROWD / 8 {
            self.least_crowd = open;
            self.sort_requests();
        }
        let (_, _, cap) = self.nodes.memory();
        if open as u64 * BYTES_FOR_A_TASK < cap / 64 {
            return 2;
        }
        // One at a time, as in a plain recursion.
        usize::from(self.adding.len() + self.tasks.ready.len() == 0)
    }

    #[cold]
    fn sort_requests(&mut self) {
        let Agenda { requests, tasks, .. } = &mut self.agenda;
        requests.as_mut_slice().sort_by_key(|request| Reverse(tasks[request.slot.task()].level));
    }

    /// Begins up to `most` of the jobs that others have given away.
    pub fn accept(&mut self, offers: &mut Vec<Offer>, most: usize) {
        let (mut places, (mut door, ..)) = (most.min(ACCEPTED), self.door());
        while places > 0 {
            let Some(Offer { job, level }) = offers.pop() else { break };
            if door.records.result(job) == Entry::UNKNOWN {
                door.open(job, level, Slot::NOBODY);
                places -= 1;
            }
        }
    }

    #[inline(always)]
    fn door(&mut self) -> (Door<'_>, Top<'_, Request>, &mut Queue<Request>) {
        let Agenda { tasks, requests, elsewhere, opened, rare, blocks, tally, .. } =
            &mut self.agenda;
        let door = Door {
            nodes: self.nodes,
            records: self.nodes.records(),
            tasks: tasks.in_use(),
            opened: opened.top(),
            rare,
            blocks,
            tally,
            first_claim: Entry::claimed(self.number * Tasks::MOST as u32),
        };
        (door, requests.top(), elsewhere)
    }
}

/// The parts of a worker that new tasks go through.
struct Door<'a> {
    nodes: &'a Nodes,
    records: Records<'a>,
    tasks: TasksInUse<'a>,
    opened: Top<'a, TaskId>,
    rare: &'a mut Queue<TaskId>,
    blocks: &'a mut [Queue<TaskId>; 2],
    tally: &'a mut Tally,
    /// A claim names a worker and one of its tasks.
    first_claim: Entry,
}

impl Door<'_> {
    #[inline(always)]
    fn own_task(&self, result: Entry) -> Option<TaskId> {
        Some(result.claims_after(self.first_claim)).filter(|&task| task < Tasks::MOST as u32)
    }

    /// Claims a job, opens a task for it, and starts fetching what it will read.
    #[inline(always)]
    fn open(&mut self, job: Id, level: u32, waiter: Slot) {
        let (task, records) = (self.tasks.open(job, level, waiter), self.records);
        records.set_result(job, Entry::claimed(self.first_claim.claim() + task));
        self.tally.computed += 1;
        self.tally.by_level[level as usize % LEVELS] += 1;
        match (level == Tree::LOWEST, records.key(job).into()) {
            (false, Job::Full(children)) => {
                children.into_iter().for_each(|child| records.prefetch(child));
                self.opened.push(task);
            }
            (true, Job::Full(leaves)) => {
                leaves.into_iter().for_each(|leaf| self.nodes.prefetch_leaf(leaf));
                self.blocks[0].push(task);
            }
            (true, Job::Partial(node)) => {
                self.tally.partial += 1;
                records.prefetch(node);
                self.blocks[1].push(task);
            }
            (false, Job::Partial(node)) => {
                self.tally.partial += 1;
                records.key(node).children().into_iter().for_each(|child| records.prefetch(child));
                self.tasks[task].next = Next::SplitPartly;
                self.rare.push(task);
            }
            (_, Job::Pair { layers, partial }) => {
                self.tally.partial += u64::from(partial);
                prefetch_layers(self.nodes, layers);
                self.tasks[task].next =
                    if partial { Next::BeginPairPartly } else { Next::BeginPair };
                self.rare.push(task);
            }
        }
    }
}
