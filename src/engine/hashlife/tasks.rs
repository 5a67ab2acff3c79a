//! Calls of the recursion that are waiting for their inputs.

use std::ops::{Index, IndexMut};

use super::queue::{Queue, Top};
use crate::store::{Claim, Entry, Id, Key};

pub(super) type TaskId = u32;

/// What a task does once its parts are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Next {
    #[default]
    Free,
    Regroup,
    Join,
    SplitPartly,
    RegroupPartly,
    BeginPair,
    BeginPairPartly,
    RegroupPairs,
    RegroupPairsPartly,
    JoinPairs,
    PairLayers,
    SortLayers,
}

/// One part of one task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slot(Claim);

impl Slot {
    /// Task 0 is never used.
    pub const NOBODY: Self = Self(0);

    #[inline(always)]
    pub fn new(task: TaskId, part: usize) -> Self {
        Self(task << 4 | part as u32)
    }

    #[inline(always)]
    pub fn task(self) -> TaskId {
        self.0 >> 4
    }

    #[inline(always)]
    fn part(self) -> usize {
        (self.0 % 16) as usize
    }
}

impl From<u32> for Slot {
    #[inline(always)]
    fn from(bits: u32) -> Self {
        Self(bits)
    }
}

impl From<Slot> for u32 {
    #[inline(always)]
    fn from(slot: Slot) -> Self {
        slot.0
    }
}

/// A slot that needs a result which was not known when it was looked up.
#[derive(Clone, Copy, Default)]
pub(super) struct Request {
    pub job: Id,
    pub slot: Slot,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Task {
    /// The inputs. One that waits for another task holds the next slot that waits for the same.
    pub parts: [Entry; 9],
    /// The record whose result this finds.
    pub job: Id,
    first_waiter: Slot,
    pub level: u32,
    /// How many parts are not known yet.
    pub pending: u32,
    pub next: Next,
}

impl Task {
    /// Four of the nine parts, from the one at column `x` and row `y`.
    #[inline(always)]
    pub fn square_at(&self, x: usize, y: usize) -> Key {
        let part = |offset: usize| self.parts[3 * y + x + offset].id();
        [part(0), part(1), part(3), part(4)].into()
    }

    #[inline(always)]
    pub fn four(&self) -> Key {
        [self.parts[0].id(), self.parts[1].id(), self.parts[2].id(), self.parts[3].id()].into()
    }
}

/// One thread's tasks.
#[derive(Default)]
pub(super) struct Tasks {
    all: Vec<Task>,
    free: Queue<TaskId>,
    /// Those whose parts are all known.
    pub ready: Queue<TaskId>,
}

impl Tasks {
    /// The most that one thread can have.
    pub const MOST: usize = 1 << 20;

    pub fn capacity(&self) -> usize {
        self.all.len()
    }

    pub fn unused(&self) -> usize {
        self.free.len()
    }

    pub fn grow(&mut self, capacity: usize) {
        let old = self.all.len().max(1);
        self.all.resize(capacity, Task::default());
        self.free.reserve(capacity - self.free.len());
        self.ready.reserve(capacity - self.ready.len());
        (old..capacity).rev().for_each(|task| self.free.push(task as TaskId));
    }

    pub fn open_tasks(&self) -> impl Iterator<Item = &Task> {
        self.all.iter().filter(|task| task.next != Next::Free)
    }

    #[inline(always)]
    pub fn in_use(&mut self) -> TasksInUse<'_> {
        TasksInUse { all: &mut self.all, free: self.free.top(), ready: self.ready.top() }
    }
}

impl Index<TaskId> for Tasks {
    type Output = Task;

    #[inline(always)]
    fn index(&self, task: TaskId) -> &Task {
        &self.all[task as usize]
    }
}

/// [`Tasks`], taken out so that a hot loop keeps them in registers.
pub(super) struct TasksInUse<'a> {
    all: &'a mut [Task],
    free: Top<'a, TaskId>,
    pub ready: Top<'a, TaskId>,
}

impl TasksInUse<'_> {
    #[inline(always)]
    pub fn open(&mut self, job: Id, level: u32, waiter: Slot) -> TaskId {
        let id = self.free.pop().expect("a round is prepared for");
        let parts = [Entry::known(Id::EMPTY); 9];
        self[id] = Task { parts, job, first_waiter: waiter, level, pending: 0, next: Next::Join };
        self.put(waiter, Entry::claimed(Slot::NOBODY.0));
        id
    }

    /// Has `slot` filled when `task` closes.
    #[inline(always)]
    pub fn wait(&mut self, slot: Slot, task: TaskId) {
        let next = std::mem::replace(&mut self[task].first_waiter, slot);
        self.put(slot, Entry::claimed(next.0));
    }

    #[inline(always)]
    pub fn put(&mut self, slot: Slot, entry: Entry) {
        self[slot.task()].parts[slot.part()] = entry;
    }

    /// Notes that a task has one part less to wait for.
    #[inline(always)]
    pub fn count_down(&mut self, task: TaskId) {
        let pending = &mut self.all[task as usize].pending;
        *pending -= 1;
        self.ready.push_if(*pending == 0, task);
    }

    /// Sets a part that was pending.
    #[inline(always)]
    pub fn fill(&mut self, slot: Slot, id: Id) {
        self.put(slot, Entry::known(id));
        self.count_down(slot.task());
    }

    /// Hands a task's result to all who wait for it.
    #[inline(always)]
    pub fn close(&mut self, task: TaskId, result: Id) {
        let mut waiter = self[task].first_waiter;
        while waiter != Slot::NOBODY {
            let next = Slot(self[waiter.task()].parts[waiter.part()].claim());
            self.fill(waiter, result);
            waiter = next;
        }
        self[task].next = Next::Free;
        self.free.push(task);
    }
}

impl Index<TaskId> for TasksInUse<'_> {
    type Output = Task;

    #[inline(always)]
    fn index(&self, task: TaskId) -> &Task {
        &self.all[task as usize]
    }
}

impl IndexMut<TaskId> for TasksInUse<'_> {
    #[inline(always)]
    fn index_mut(&mut self, task: TaskId) -> &mut Task {
        &mut self.all[task as usize]
    }
}
