//! Calls of the recursion that are waiting for their inputs.

use std::ops::{Index, IndexMut};

use super::queue::Queue;
use crate::store::{Claim, Entry, Id};

pub(super) type TaskId = u32;

/// What a task does once its parts are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Next {
    #[default]
    Free,
    Regroup,
    RegroupPartly,
    Join,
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

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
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
    /// The first nine parts, by row and then column.
    #[inline(always)]
    pub fn nine(&self) -> [[Id; 3]; 3] {
        let row = |y: usize| [self.parts[y].id(), self.parts[y + 1].id(), self.parts[y + 2].id()];
        [row(0), row(3), row(6)]
    }

    #[inline(always)]
    pub fn four(&self) -> [Id; 4] {
        [self.parts[0].id(), self.parts[1].id(), self.parts[2].id(), self.parts[3].id()]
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

    /// The task that [`open`](Self::open) will use.
    #[inline(always)]
    pub fn upcoming(&self) -> TaskId {
        self.free[self.free.len() - 1]
    }

    #[inline(always)]
    pub fn open(&mut self, job: Id, level: u32, waiter: Slot) -> TaskId {
        let id = self.upcoming();
        self.free.pop();
        self[id] = Task { job, level, next: Next::Join, ..Task::default() };
        self.wait(waiter, id);
        id
    }

    /// Has `slot` filled when `task` closes.
    #[inline(always)]
    pub fn wait(&mut self, slot: Slot, task: TaskId) {
        let next = std::mem::replace(&mut self[task].first_waiter, slot);
        self[slot.task()].parts[slot.part()] = Entry::claimed(next.0);
    }

    /// Sets a part, and counts it if it is known.
    #[inline(always)]
    pub fn fill(&mut self, slot: Slot, entry: Entry) {
        let task = &mut self.all[slot.task() as usize];
        task.parts[slot.part()] = entry;
        task.pending -= u32::from(entry.is_known());
        self.ready.push_if(task.pending == 0, slot.task());
    }

    /// Hands a task's result to all who wait for it.
    #[inline(always)]
    pub fn close(&mut self, task: TaskId, result: Id) {
        let mut waiter = self[task].first_waiter;
        while waiter != Slot::NOBODY {
            let next = Slot(self[waiter.task()].parts[waiter.part()].claim());
            self.fill(waiter, Entry::known(result));
            waiter = next;
        }
        self[task].next = Next::Free;
        self.free.push(task);
    }

    pub fn open_tasks(&self) -> impl Iterator<Item = &Task> {
        self.all.iter().filter(|task| task.next != Next::Free)
    }
}

impl Index<TaskId> for Tasks {
    type Output = Task;

    #[inline(always)]
    fn index(&self, task: TaskId) -> &Task {
        &self.all[task as usize]
    }
}

impl IndexMut<TaskId> for Tasks {
    #[inline(always)]
    fn index_mut(&mut self, task: TaskId) -> &mut Task {
        &mut self.all[task as usize]
    }
}
