//! What one thread has to do, and the bounds on a round of it.

use super::lookups::Lookups;
use super::queue::Queue;
use super::sharing::LEVELS;
use super::span::Job;
use super::tasks::{Next, Request, Task, TaskId, Tasks};
use crate::kernel::Leaf;
use crate::store::{Batch, Entry, Id, Key, Nodes, Records, Reservation, Room};
use crate::{Error, Result};

/// The most tasks that a round begins.
pub(super) const WIDTH: usize = 32;
/// The most offers that it takes up besides.
pub(super) const ACCEPTED: usize = WIDTH / 4;
/// The most tasks that a round resumes.
pub(super) const RESUMED: usize = 2 * WIDTH;
/// The most parts that a round asks for.
pub(super) const PARTS: usize = 9 * (WIDTH + ACCEPTED) + 4 * RESUMED;
/// The most blocks that wait for the kernel: a round's own, those accepted and those left over.
const BLOCKS: usize = 2 * WIDTH + 16;
/// The most records that a round creates, with those of the lookups that it leaves unfinished.
pub(super) const ROUND: Room = Room { nodes: 4 * PARTS, leaves: 2 * (PARTS + BLOCKS) };

/// A task, its share of the queues and of the collector's roots, and the old copy while they double.
pub(super) const BYTES_FOR_A_TASK: u64 = 160;

/// What a worker has to do. It outlives the thread, across pauses for growth and collection.
#[derive(Default)]
pub(super) struct Agenda {
    pub tasks: Tasks,
    /// The newest are taken first, which keeps the work in one place and the tasks few.
    pub requests: Queue<Request>,
    /// The fewest tasks that have been open since the requests were last sorted.
    pub least_crowd: usize,
    /// Requests that another thread is working on.
    pub elsewhere: Queue<Request>,
    /// Tasks for full steps that have not been split yet.
    pub opened: Queue<TaskId>,
    /// Tasks that can go on, and are no full steps of plain HashLife.
    pub rare: Queue<TaskId>,
    /// Tasks for the kernel, with full and with partial steps.
    pub blocks: [Queue<TaskId>; 2],

    /// The lookups of this round and of the one before.
    pub adding: Box<Lookups>,
    pub sent: Box<Lookups>,
    pub stepped: Vec<Leaf>,
    /// For lookups that cannot wait for the next round.
    pub scratch: Batch<Key>,

    memory: Option<Reservation>,
    pub tally: Tally,
}

#[derive(Default)]
pub(super) struct Tally {
    pub computed: u64,
    pub partial: u64,
    /// Pairs whose layers passed each other.
    pub passed: u64,
    pub asked: u64,
    pub rounds: u64,
    pub highest_level: u32,
    /// Recent tasks.
    pub by_level: [u32; LEVELS],
}

impl Tally {
    #[inline(always)]
    pub fn note_finished(&mut self, records: Records, task: &Task, result: Id) {
        if task.level > self.highest_level {
            self.note_high(records, task, result);
        }
    }

    #[cold]
    #[inline(never)]
    fn note_high(&mut self, records: Records, task: &Task, result: Id) {
        if !result.is_empty()
            && matches!(task.next, Next::Join | Next::JoinPairs)
            && matches!(
                records.key(task.job).into(),
                Job::Full(_) | Job::Pair { partial: false, .. }
            )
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
        agenda.opened.reserve(WIDTH + ACCEPTED);
        agenda.rare.reserve(WIDTH + ACCEPTED + RESUMED);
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

    #[inline(always)]
    pub fn has_work(&self) -> bool {
        let begun =
            self.opened.len() + self.rare.len() + self.blocks[0].len() + self.blocks[1].len();
        self.requests.len() + self.tasks.ready.len() + begun + self.adding.len() > 0
    }

    /// Makes sure that a round cannot run out of tasks.
    #[inline(always)]
    pub fn prepare(&mut self, nodes: &Nodes) -> Result<()> {
        if self.tasks.unused() < 2 * WIDTH {
            self.add_tasks(nodes)?;
        }
        self.requests.reserve(3 * PARTS);
        self.elsewhere.reserve(2 * WIDTH);
        Ok(())
    }

    #[cold]
    fn add_tasks(&mut self, nodes: &Nodes) -> Result<()> {
        let capacity = (2 * self.tasks.capacity()).max(8 * WIDTH);
        if capacity >= Tasks::MOST {
            return Err(Error::Limit("too many nodes are waiting for each other".into()));
        }
        let bytes = capacity as u64 * BYTES_FOR_A_TASK;
        match &mut self.memory {
            Some(memory) => memory.resize(bytes)?,
            None => self.memory = Some(nodes.reserve(bytes)?),
        }
        self.tasks.grow(capacity);
        Ok(())
    }
}
