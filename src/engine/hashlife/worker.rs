//! One thread's rounds: take the tasks that can go on, then make all their lookups together.

use std::ops::{Deref, DerefMut};

use super::crew::{Crew, Offer};
use super::lookups::Lookups;
use super::queue::Queue;
use super::span::{Job, Span};
use super::tasks::{Next, Slot, Task, TaskId, Tasks};
use crate::kernel::{Block, Leaf};
use crate::store::{Batch, Entry, Id, Interner, Key, Nodes, Reservation, Room};
use crate::tree::Tree;
use crate::{Error, Result};

/// The most tasks that a round begins.
const WIDTH: usize = 32;
/// The most offers that it takes up besides.
const ACCEPTED: usize = WIDTH / 4;
/// The most tasks that a round resumes.
pub(super) const RESUMED: usize = 2 * WIDTH;
/// The most parts that a round asks for.
pub(super) const PARTS: usize = 9 * (WIDTH + ACCEPTED) + 4 * RESUMED;
/// The most blocks that wait for the kernel: a round's own, those accepted and those left over.
const BLOCKS: usize = 2 * WIDTH + 16;
/// The most records that a round creates, with those of the lookups that it leaves unfinished.
pub(super) const ROUND: Room = Room { nodes: 4 * PARTS, leaves: 2 * (PARTS + BLOCKS) };

/// A slot that needs a result which was not known when it was looked up.
#[derive(Clone, Copy, Default)]
pub(super) struct Request {
    pub job: Id,
    pub slot: Slot,
}

/// What a worker has to do. It outlives the thread, across pauses for growth and collection.
#[derive(Default)]
pub(super) struct Agenda {
    pub tasks: Tasks,
    /// The newest are taken first, which keeps the work in one place and the tasks few.
    pub requests: Queue<Request>,
    /// Requests that another thread is working on.
    elsewhere: Queue<Request>,
    opened: Queue<TaskId>,
    /// Tasks for the kernel, with full and with partial steps.
    blocks: [Queue<TaskId>; 2],

    /// The lookups of this round and of the one before.
    pub adding: Box<Lookups>,
    pub sent: Box<Lookups>,
    stepped: Vec<Leaf>,
    /// For lookups that cannot wait for the next round.
    pub scratch: Batch<Key>,

    memory: Option<Reservation>,
    pub tally: Tally,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub computed: u64,
    pub partial: u64,
    pub asked: u64,
    pub rounds: u64,
    pub highest_level: u32,
}

impl Tally {
    #[inline(always)]
    pub fn note_finished(&mut self, nodes: &Nodes, task: &Task) {
        if task.level > self.highest_level
            && matches!(task.next, Next::Join | Next::JoinPairs)
            && matches!(nodes.key(task.job).into(), Job::Full(_) | Job::Pair { partial: false, .. })
        {
            self.highest_level = task.level;
        }
    }
}

/// A job that somebody waits for, and its result if that has arrived: nobody would find it again.
pub(super) fn with_result(nodes: &Nodes, job: Id) -> [Id; 2] {
    let result = nodes.result(job);
    [job, if result.is_known() { result.id() } else { Id::EMPTY }]
}

impl Agenda {
    pub fn new() -> Self {
        let (adding, sent) = (Box::new(Lookups::new()), Box::new(Lookups::new()));
        let mut agenda =
            Self { adding, sent, scratch: Batch::with_capacity(16), ..Self::default() };
        agenda.opened.reserve(WIDTH);
        agenda.blocks.iter_mut().for_each(|blocks| blocks.reserve(BLOCKS));
        agenda
    }

    /// The ids that a collection must keep.
    pub fn in_use<'a>(&'a self, nodes: &'a Nodes) -> impl Iterator<Item = Id> {
        let parts = self.tasks.open_tasks().flat_map(|task| {
            task.parts.iter().filter(|part| part.is_known()).map(|part| part.id()).chain([task.job])
        });
        let requests = self.requests.iter().chain(self.elsewhere.iter());
        parts.chain(requests.flat_map(|request| with_result(nodes, request.job)))
    }

    /// Gives up the claims of its tasks, and returns itself if it is fit for another leap.
    pub fn finish(mut self, nodes: &Nodes) -> Option<Self> {
        let clean = self.tasks.unused() + 1 >= self.tasks.capacity();
        if !clean {
            self.tasks.open_tasks().for_each(|task| nodes.set_result(task.job, Entry::UNKNOWN));
        }
        self.tally = Tally::default();
        (clean && self.tasks.capacity() <= 1024).then_some(self)
    }

    #[cold]
    fn add_tasks(&mut self, nodes: &Nodes) -> Result<()> {
        let capacity = (2 * self.tasks.capacity()).max(8 * WIDTH);
        if capacity >= Tasks::MOST {
            return Err(Error::Limit("too many nodes are waiting for each other".into()));
        }
        // A task, its share of the queues, and the old copy while they double.
        let bytes = capacity as u64 * 128;
        match &mut self.memory {
            Some(memory) => memory.resize(bytes)?,
            None => self.memory = Some(nodes.reserve(bytes)?),
        }
        self.tasks.grow(capacity);
        Ok(())
    }
}

pub(super) struct Worker<'a> {
    pub agenda: Agenda,
    pub nodes: &'a Nodes,
    pub span: &'a Span,
    pub crew: &'a Crew<'a>,
    pub interner: Interner<'a>,
    /// Its place in the crew.
    pub number: u32,
}

impl Deref for Worker<'_> {
    type Target = Agenda;

    #[inline(always)]
    fn deref(&self) -> &Agenda {
        &self.agenda
    }
}

impl DerefMut for Worker<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Agenda {
        &mut self.agenda
    }
}

impl Worker<'_> {
    pub fn has_work(&self) -> bool {
        let blocks = self.blocks[0].len() + self.blocks[1].len();
        self.requests.len() + self.tasks.ready.len() + self.opened.len() + blocks > 0
            || !self.adding.is_empty()
    }

    /// Makes sure that a round cannot run out of tasks.
    #[inline]
    pub fn prepare(&mut self) -> Result<()> {
        if self.tasks.unused() < 2 * WIDTH {
            self.agenda.add_tasks(self.nodes)?;
        }
        self.requests.reserve(3 * PARTS);
        self.elsewhere.reserve(WIDTH);
        Ok(())
    }

    pub fn round(&mut self) {
        self.tally.rounds += 1;
        self.send_lookups();
        self.continue_tasks();
        self.step_blocks();
        self.receive_lookups();
        self.admit_requests();
    }

    #[inline(never)]
    fn continue_tasks(&mut self) {
        // Sorting them first leaves no branch on what each one does next.
        let (mut joining, mut others) = (0, 0);
        let mut sorted = [[0; RESUMED]; 2];
        while joining + others < RESUMED {
            let Some(task) = self.tasks.ready.pop() else { break };
            (sorted[0][joining], sorted[1][others]) = (task, task);
            let joins = self.tasks[task].next == Next::Join;
            (joining, others) = (joining + usize::from(joins), others + usize::from(!joins));
        }
        sorted[0][..joining].iter().for_each(|&task| self.join(task));
        sorted[1][..others].iter().for_each(|&task| self.resume(task));
        while let Some(task) = self.opened.pop() {
            self.begin(task);
        }
    }

    /// Turns the newest requests into tasks, unless somebody has begun them meanwhile.
    #[inline(never)]
    fn admit_requests(&mut self) {
        // A very deep tree would otherwise have a full width of tasks waiting on every level.
        let crowded = self.tasks.capacity() - self.tasks.unused() > 1 << 13;
        let mut places = if crowded { 2 } else { WIDTH };
        while places > 0 {
            let Some(Request { job, slot }) = self.requests.pop() else { break };
            let result = self.nodes.result(job);
            if result == Entry::UNKNOWN && self.claim(job) {
                self.open(job, self.tasks[slot.task()].level - 1, slot);
                places -= 1;
            } else if result.is_known() {
                self.tasks.fill(slot, result);
            } else if result.claim() as usize / Tasks::MOST == self.number as usize {
                self.tasks.wait(slot, result.claim() % Tasks::MOST as u32);
            } else {
                self.elsewhere.push(Request { job, slot });
                places -= 1;
            }
        }
    }

    #[inline(always)]
    fn claim(&mut self, job: Id) -> bool {
        let claim = self.number * Tasks::MOST as u32 + self.tasks.upcoming();
        if self.interner.is_shared() {
            return self.nodes.claim(job, claim);
        }
        self.nodes.set_result(job, Entry::claimed(claim));
        true
    }

    #[inline(always)]
    fn open(&mut self, job: Id, level: u32, waiter: Slot) {
        let task = self.tasks.open(job, level, waiter);
        self.tally.computed += 1;
        match (level == Tree::LOWEST, self.nodes.key(job).into()) {
            (false, Job::Full(children)) => {
                children.into_iter().for_each(|child| self.nodes.prefetch(child));
                self.opened.push(task);
            }
            (true, Job::Full(leaves)) => {
                leaves.into_iter().for_each(|leaf| self.nodes.prefetch_leaf(leaf));
                self.blocks[0].push(task);
            }
            (lowest, Job::Partial(node)) => {
                self.tally.partial += 1;
                self.nodes.prefetch(node);
                if lowest { self.blocks[1].push(task) } else { self.opened.push(task) }
            }
            (_, Job::Pair { layers, partial }) => {
                self.tally.partial += u64::from(partial);
                for layer in layers {
                    self.nodes.prefetch_note(layer);
                    self.nodes.children(layer).into_iter().for_each(|child| {
                        self.nodes.prefetch(child);
                        self.nodes.prefetch_note(child);
                    });
                }
                self.opened.push(task);
            }
        }
    }

    /// Runs the kernel on full vectors, and on the rest if there is little else to do.
    #[inline(always)]
    fn step_blocks(&mut self) {
        let waiting = self.blocks[0].len() + self.blocks[1].len();
        let hurry = self.requests.len() + self.sent.len() + self.adding.len() < WIDTH;
        if waiting >= if hurry { 1 } else { 8 } {
            self.run_kernel(hurry);
        }
    }

    #[inline(never)]
    fn run_kernel(&mut self, hurry: bool) {
        let (nodes, crew) = (self.nodes, self.crew);
        let backend = crew.leap.machine.backend;
        let Agenda { blocks, stepped, adding, tasks, .. } = &mut self.agenda;
        let partial = self.span.remainder(Tree::LOWEST) as usize;
        let steps = [(Leaf::SIDE / 2, false), (partial, self.span.odd)];
        for (waiting, (generations, odd)) in blocks.iter_mut().zip(steps) {
            let left = if hurry { 0 } else { waiting.len() % backend.lanes() };
            let taken = waiting.len() - left;
            for group in waiting[..taken].chunks(16) {
                let mut squares: [Block; 16] = [[&Leaf::EMPTY; 4]; 16];
                for (square, &task) in squares.iter_mut().zip(group) {
                    let key = nodes.key(tasks[task].job);
                    let key =
                        key.question().map_or(key, |question| nodes.key(question.subjects[0]));
                    *square = nodes.block(key.children());
                }
                stepped.clear();
                backend.advance_blocks(
                    crew.law,
                    &squares[..group.len()],
                    generations,
                    odd,
                    stepped,
                );
                for (&task, &centre) in group.iter().zip(&*stepped) {
                    self.interner.leaves.add_if(true, &mut adding.stepped, centre, task);
                }
            }
            waiting.drop_oldest(taken);
        }
    }

    /// Collects the results that other threads have found for it.
    pub fn poll(&mut self) {
        let Agenda { elsewhere, tasks, .. } = &mut self.agenda;
        elsewhere.retain(|&Request { job, slot }| {
            let result = self.nodes.result(job);
            if result.is_known() {
                tasks.fill(slot, result);
            }
            !result.is_known()
        });
    }

    pub fn waiting_elsewhere(&self) -> usize {
        self.elsewhere.len()
    }

    /// Whether it has so many requests that another thread should have some.
    pub fn has_work_to_spare(&self) -> bool {
        self.requests.len() > self.crew.leap.machine.tuning.spare_above
    }

    /// Gives away its oldest requests, which are the largest and the farthest from its own work.
    pub fn spare(&mut self, offers: &mut Vec<Offer>) {
        let Agenda { requests, elsewhere, tasks, .. } = &mut self.agenda;
        let count = (requests.len() / 2).min(WIDTH);
        elsewhere.reserve(count + WIDTH);
        for &request in &requests[..count] {
            elsewhere.push(request);
            offers.push(Offer { job: request.job, level: tasks[request.slot.task()].level - 1 });
        }
        requests.drop_oldest(count);
    }

    /// Begins jobs that others have given away.
    pub fn accept(&mut self, offers: &mut Vec<Offer>) {
        let mut places = ACCEPTED;
        while places > 0 {
            let Some(Offer { job, level }) = offers.pop() else { break };
            if self.nodes.result(job) == Entry::UNKNOWN && self.claim(job) {
                self.open(job, level, Slot::NOBODY);
                places -= 1;
            }
        }
    }
}
