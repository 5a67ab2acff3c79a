//! How a node's result is made from results of the level below.
//!
//! ```text
//!   the node's 4x4           nine results,         four results,        the result
//!   grandchildren            half way in time      at the end
//!   +--+--+--+--+
//!   |  |  |  |  |             +--+--+--+
//!   +--+--+--+--+   split     |  |  |  |  regroup    +--+--+    join     +-----+
//!   |  |  |  |  |   ---->     +--+--+--+  ------>    |  |  |    --->     |     |
//!   +--+--+--+--+             |  |  |  |             +--+--+             |     |
//!   |  |  |  |  |             +--+--+--+             |  |  |             +-----+
//!   +--+--+--+--+             |  |  |  |             +--+--+
//!   |  |  |  |  |             +--+--+--+
//!   +--+--+--+--+
//! ```
//!
//! Each arrow is one function. It asks for the parts of the next picture and returns; the worker
//! calls the next one when they have all arrived.

use super::span::Job;
use super::tasks::{Next, TaskId};
use super::worker::Worker;
use crate::store::{Id, Quad};
use crate::tree::{QUADRANTS, grandchildren, square_at};

/// The column and row of the five overlapping squares that are not the node's own children.
pub(super) const BETWEEN: [(usize, usize); 5] = [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)];

impl Worker<'_> {
    #[inline(always)]
    pub(super) fn begin(&mut self, task: TaskId) {
        match self.nodes.key(self.tasks[task].job).into() {
            Job::Full(children) => self.split(task, children, Next::Regroup),
            Job::Partial(node) => self.split_partly(task, node),
            Job::Pair { layers, partial } => self.begin_pair(task, layers, partial),
        }
    }

    #[inline(always)]
    pub(super) fn resume(&mut self, task: TaskId) {
        match self.tasks[task].next {
            Next::Regroup => self.regroup(task),
            Next::RegroupPartly => self.regroup_partly(task),
            Next::Join => self.join(task),
            Next::RegroupPairs => self.regroup_pairs(task, false),
            Next::RegroupPairsPartly => self.regroup_pairs(task, true),
            Next::JoinPairs => self.join_pairs(task),
            Next::PairLayers => self.pair_layers(task),
            Next::SortLayers => self.sort_layers(task),
            Next::Free => unreachable!("a closed task is never ready"),
        }
    }

    /// Takes a full step in each of the nine overlapping squares of half the size.
    #[inline(always)]
    fn split(&mut self, task: TaskId, children: Quad, next: Next) {
        let grid = grandchildren(self.nodes, children);
        let mut parts = self.ask(task);
        for (child, (x, y)) in children.into_iter().zip(QUADRANTS) {
            parts.result_of(6 * y + 2 * x, child);
        }
        for (x, y) in BETWEEN {
            parts.result_of_square(3 * y + x, square_at(&grid, x, y));
        }
        parts.then(next);
    }

    /// Takes a second full step in each of the four overlapping squares of those nine results.
    #[inline(always)]
    fn regroup(&mut self, task: TaskId) {
        let nine = self.tasks[task].nine();
        let mut parts = self.ask(task);
        for (part, (x, y)) in QUADRANTS.into_iter().enumerate() {
            parts.result_of_square(part, square_at(&nine, x, y));
        }
        parts.then(Next::Join);
    }

    /// The four results are the children of the node's own.
    #[inline(always)]
    pub(super) fn join(&mut self, task: TaskId) {
        self.conclude(task, self.tasks[task].four().into());
    }

    /// For less than a full step: the first half is taken whole or not at all...
    fn split_partly(&mut self, task: TaskId, node: Id) {
        let children = self.nodes.children(node);
        if self.span.begins_with_full_step(self.tasks[task].level) {
            return self.split(task, children, Next::RegroupPartly);
        }
        let grid = grandchildren(self.nodes, children);
        let mut parts = self.ask(task);
        for part in 0..9 {
            parts.centre_of_square(part, square_at(&grid, part % 3, part / 3));
        }
        parts.then(Next::RegroupPartly);
    }

    /// ...and the second half takes what remains.
    fn regroup_partly(&mut self, task: TaskId) {
        let nine = self.tasks[task].nine();
        let nothing_remains = self.span.remainder(self.tasks[task].level - 1) == 0;
        let mut parts = self.ask(task);
        for (part, (x, y)) in QUADRANTS.into_iter().enumerate() {
            if nothing_remains {
                parts.centre_of_square(part, square_at(&nine, x, y));
            } else {
                parts.partial_result_of_square(part, square_at(&nine, x, y));
            }
        }
        parts.then(Next::Join);
    }
}
