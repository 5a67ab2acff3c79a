//! One thread's rounds: take the tasks that can go on, then make all their lookups together.

use std::mem;
use std::ops::{Deref, DerefMut};

use super::crew::{Crew, Offer};
use super::queue::Queue;
use super::span::Span;
use super::tasks::{Next, Slot, TaskId, Tasks};
use crate::kernel::{Block, Leaf};
use crate::store::{Entry, Id, Interner, Key, Nodes, Quad, Reservation, Room};
use crate::tree::Tree;
use crate::{Error, Result};

/// The most tasks that a round begins.
const WIDTH: usize = 32;
/// The most tasks that a round resumes.
const RESUMED: usize = 2 * WIDTH;
/// The most parts that a round asks for.
const PARTS: usize = 9 * WIDTH + 4 * RESUMED;
/// The most blocks that wait for the kernel: a round's own, those accepted and those left over.
const BLOCKS: usize = 2 * WIDTH + 16;
/// The most records that a round creates.
pub(super) const ROUND: Room = Room { nodes: 2 * PARTS, leaves: PARTS + BLOCKS };

/// A slot that needs a result which was not known when it was looked up.
#[derive(Clone, Copy, Default)]
struct Request {
    job: Id,
    slot: Slot,
}

/// Keys to intern, and whom each is for.
#[derive(Default)]
struct Lookups<K, For> {
    keys: Vec<K>,
    targets: Vec<For>,
    len: usize,
}

impl<K: Copy + Default, For: Copy + Default> Lookups<K, For> {
    fn with_capacity(capacity: usize) -> Self {
        Self { keys: vec![K::default(); capacity], targets: vec![For::default(); capacity], len: 0 }
    }

    #[inline(always)]
    fn push_if(&mut self, condition: bool, key: K, target: For) {
        (self.keys[self.len], self.targets[self.len]) = (key, target);
        self.len += usize::from(condition);
    }

    #[inline(always)]
    fn take(&mut self) -> (&[K], &[For]) {
        let len = mem::take(&mut self.len);
        (&self.keys[..len], &self.targets[..len])
    }
}

/// What a worker has to do. It outlives the thread, across pauses for growth and collection.
#[derive(Default)]
pub(super) struct Agenda {
    pub tasks: Tasks,
    /// The newest are taken first, which keeps the work in one place and the tasks few.
    requests: Queue<Request>,
    /// Requests that another thread is working on.
    elsewhere: Queue<Request>,
    opened: Queue<TaskId>,
    /// Tasks for the kernel, with full and with partial steps.
    blocks: [Queue<TaskId>; 2],

    // The lookups of one round.
    squares: Lookups<Key, Slot>,
    partial_squares: Lookups<Key, Slot>,
    centres: Lookups<Key, Slot>,
    leaf_centres: Lookups<Leaf, Slot>,
    conclusions: Lookups<Key, TaskId>,
    ids: Vec<Id>,
    stepped: Vec<Leaf>,

    memory: Option<Reservation>,
    pub tally: Tally,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub computed: u64,
    pub blocks: u64,
    pub asked: u64,
    pub rounds: u64,
    pub highest_level: u32,
}

impl Agenda {
    pub fn new() -> Self {
        let mut agenda = Self {
            squares: Lookups::with_capacity(PARTS + 1),
            partial_squares: Lookups::with_capacity(4 * RESUMED + 1),
            centres: Lookups::with_capacity(PARTS + 1),
            leaf_centres: Lookups::with_capacity(PARTS + 1),
            conclusions: Lookups::with_capacity(RESUMED + 1),
            ids: vec![Id::EMPTY; PARTS],
            ..Self::default()
        };
        agenda.opened.reserve(WIDTH);
        agenda.blocks.iter_mut().for_each(|blocks| blocks.reserve(BLOCKS));
        agenda
    }

    /// The ids that a collection must keep.
    pub fn in_use(&self) -> impl Iterator<Item = Id> {
        let parts = self.tasks.open_tasks().flat_map(|task| {
            task.parts.iter().filter(|part| part.is_known()).map(|part| part.id()).chain([task.job])
        });
        parts.chain(self.requests.iter().chain(self.elsewhere.iter()).map(|request| request.job))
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

/// A task's next parts, while they are being asked for.
pub(super) struct Asking<'a> {
    agenda: &'a mut Agenda,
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

    #[inline(always)]
    pub fn result_of(&mut self, part: usize, job: Id) {
        let result = self.nodes.result(job);
        let slot = self.slot(part, result, !result.is_known());
        self.agenda.requests.push_if(!result.is_known(), Request { job, slot });
    }

    #[inline(always)]
    pub fn result_of_square(&mut self, part: usize, square: Quad) {
        let key = Key::from(square);
        let slot = self.slot(part, Entry::known(Id::EMPTY), !key.is_empty());
        self.agenda.squares.push_if(!key.is_empty(), key, slot);
    }

    #[inline(always)]
    pub fn partial_result_of_square(&mut self, part: usize, square: Quad) {
        let key = Key::from(square);
        let slot = self.slot(part, Entry::known(Id::EMPTY), !key.is_empty());
        self.agenda.partial_squares.push_if(!key.is_empty(), key, slot);
    }

    /// The middle of a square of four grandchildren, with no time passing.
    #[inline(always)]
    pub fn centre_of_square(&mut self, part: usize, square: Quad) {
        if self.agenda.tasks[self.task].level == Leaf::LEVEL + 2 {
            let centre = Leaf::centre(self.nodes.block(square));
            let slot = self.slot(part, Entry::known(Id::EMPTY), !centre.is_empty());
            self.agenda.leaf_centres.push_if(!centre.is_empty(), centre, slot);
        } else {
            let inner = |i: usize| self.nodes.children(square[i])[3 - i];
            let key = Key::from([inner(0), inner(1), inner(2), inner(3)]);
            let slot = self.slot(part, Entry::known(Id::EMPTY), !key.is_empty());
            self.agenda.centres.push_if(!key.is_empty(), key, slot);
        }
    }

    #[inline(always)]
    pub fn then(self, next: Next) {
        let task = &mut self.agenda.tasks[self.task];
        (task.pending, task.next) = (self.pending, next);
        self.agenda.tasks.ready.push_if(self.pending == 0, self.task);
    }
}

impl Worker<'_> {
    #[inline(always)]
    pub fn ask(&mut self, task: TaskId) -> Asking<'_> {
        Asking { agenda: &mut self.agenda, nodes: self.nodes, task, pending: 0 }
    }

    /// Ends a task, whose result is the node with these children.
    #[inline(always)]
    pub fn conclude(&mut self, task: TaskId, children: Quad) {
        self.conclusions.push_if(true, children.into(), task);
    }

    pub fn has_work(&self) -> bool {
        let blocks = self.blocks[0].len() + self.blocks[1].len();
        self.requests.len() + self.tasks.ready.len() + self.opened.len() + blocks > 0
    }

    /// Makes sure that a round cannot run out of tasks.
    #[inline]
    pub fn prepare(&mut self) -> Result<()> {
        if self.tasks.unused() < 2 * WIDTH {
            self.agenda.add_tasks(self.nodes)?;
        }
        self.requests.reserve(PARTS);
        self.elsewhere.reserve(WIDTH);
        Ok(())
    }

    pub fn round(&mut self) {
        self.tally.rounds += 1;
        self.admit_requests();
        for _ in 0..RESUMED {
            let Some(task) = self.tasks.ready.pop() else { break };
            self.resume(task);
        }
        while let Some(task) = self.opened.pop() {
            self.begin(task);
        }
        self.look_up_conclusions();
        self.look_up_centres();
        self.look_up_squares();
        self.step_blocks();
    }

    /// Turns the newest requests into tasks, unless somebody has begun them meanwhile.
    fn admit_requests(&mut self) {
        // A very deep tree would otherwise have a full width of tasks waiting on every level.
        let crowded = self.tasks.capacity() - self.tasks.unused() > 1 << 13;
        let mut places = if crowded { 2 } else { WIDTH - self.opened.len() };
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
        let key = self.nodes.key(job);
        self.tally.computed += 1;
        match (level == Tree::LOWEST, key.question()) {
            (false, None) => {
                key.children().into_iter().for_each(|child| self.nodes.prefetch(child));
                self.opened.push(task);
            }
            (true, None) => {
                key.children().into_iter().for_each(|child| self.nodes.prefetch_leaf(child));
                self.blocks[0].push(task);
            }
            (false, Some(_)) => self.opened.push(task),
            (true, Some(_)) => self.blocks[1].push(task),
        }
    }

    #[inline(always)]
    fn publish(tasks: &mut Tasks, nodes: &Nodes, task: TaskId, result: Id) {
        nodes.set_result(tasks[task].job, Entry::known(result));
        tasks.close(task, result);
    }

    fn look_up_conclusions(&mut self) {
        let Agenda { conclusions, ids, tasks, tally, .. } = &mut self.agenda;
        let (keys, concluded) = conclusions.take();
        self.interner.all_nodes(keys, ids);
        for (&task, &result) in concluded.iter().zip(&*ids) {
            if tasks[task].level > tally.highest_level
                && self.nodes.key(tasks[task].job).question().is_none()
            {
                tally.highest_level = tasks[task].level;
            }
            Self::publish(tasks, self.nodes, task, result);
        }
    }

    fn look_up_centres(&mut self) {
        let Agenda { centres, leaf_centres, ids, tasks, .. } = &mut self.agenda;
        let mut fill = |slots: &[Slot], ids: &[Id]| {
            slots.iter().zip(ids).for_each(|(&slot, &id)| tasks.fill(slot, Entry::known(id)));
        };
        if centres.len > 0 {
            let (keys, slots) = centres.take();
            self.interner.all_nodes(keys, ids);
            fill(slots, ids);
        }
        if leaf_centres.len > 0 {
            let (leaves, slots) = leaf_centres.take();
            self.interner.all_leaves(leaves, ids);
            fill(slots, ids);
        }
    }

    fn look_up_squares(&mut self) {
        let Agenda { squares, partial_squares, ids, tasks, requests, tally, .. } = &mut self.agenda;
        if partial_squares.len > 0 {
            let (keys, slots) = partial_squares.take();
            self.interner.all_nodes(keys, ids);
            for (&slot, &node) in slots.iter().zip(&*ids) {
                let question = self.span.partial(node, tasks[slot.task()].level - 1);
                squares.push_if(true, question.into(), slot);
            }
        }
        let (keys, slots) = squares.take();
        self.interner.all_nodes(keys, ids);
        tally.asked += keys.len() as u64;
        for (&slot, &job) in slots.iter().zip(&*ids) {
            let result = self.nodes.result(job);
            tasks.fill(slot, result);
            requests.push_if(!result.is_known(), Request { job, slot });
        }
    }

    /// Runs the kernel on full vectors, and on the rest if there is little else to do.
    fn step_blocks(&mut self) {
        let (nodes, crew) = (self.nodes, self.crew);
        let backend = crew.leap.machine.backend;
        let hurry = self.requests.len() + self.tasks.ready.len() < WIDTH / 4;
        let Agenda { blocks, stepped, ids, tasks, tally, .. } = &mut self.agenda;
        let partial = self.span.remainder(Tree::LOWEST) as usize;
        let steps = [(Leaf::SIDE / 2, false), (partial, self.span.odd)];
        for (waiting, (generations, odd)) in blocks.iter_mut().zip(steps) {
            let left = if hurry { 0 } else { waiting.len() % backend.lanes() };
            let taken = &waiting[..waiting.len() - left];
            if taken.is_empty() {
                continue;
            }
            let mut squares: [Block; BLOCKS] = [[&Leaf::EMPTY; 4]; BLOCKS];
            for (square, &task) in squares.iter_mut().zip(taken) {
                let key = nodes.key(tasks[task].job);
                let key = key.question().map_or(key, |question| nodes.key(question.subjects[0]));
                *square = nodes.block(key.children());
            }
            stepped.clear();
            backend.advance_blocks(crew.law, &squares[..taken.len()], generations, odd, stepped);
            self.interner.all_leaves(stepped, ids);
            for (&task, &result) in taken.iter().zip(&*ids) {
                Self::publish(tasks, nodes, task, result);
            }
            tally.blocks += taken.len() as u64;
            waiting.drop_oldest(taken.len());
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

    /// Whether it has more requests than its next round will take.
    pub fn has_work_to_spare(&self) -> bool {
        self.requests.len() > WIDTH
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
        let mut places = WIDTH / 2;
        while places > 0 {
            let Some(Offer { job, level }) = offers.pop() else { break };
            if self.nodes.result(job) == Entry::UNKNOWN && self.claim(job) {
                self.open(job, level, Slot::NOBODY);
                places -= 1;
            }
        }
    }
}
