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

use super::desk::Desk;
use super::span::Span;
use super::tasks::{Next, TaskId};
use crate::store::{Id, Key, Nodes, Records};
use crate::tree::QUADRANTS;

/// Of the nine squares, those that are the node's own children, and the others.
pub(super) const CORNERS: [usize; 4] = [0, 2, 6, 8];
pub(super) const BETWEEN: [usize; 5] = [1, 3, 4, 5, 7];

/// The nine overlapping squares of half a node's size, row by row.
#[inline(always)]
pub(super) fn nine_squares(records: Records, node: Id) -> [Key; 9] {
    let [nw, ne, sw, se] = records.key(node).children();
    let (nw, ne, sw, se) = (records.key(nw), records.key(ne), records.key(sw), records.key(se));
    let (north, south) = (nw.toward_east(ne), sw.toward_east(se));
    let (west, east) = (nw.toward_south(sw), ne.toward_south(se));
    [nw, north, ne, west, north.toward_south(south), east, sw, south, se]
}

impl Desk<'_> {
    /// Takes a full step in each of the nine overlapping squares.
    #[inline(always)]
    pub fn split(&mut self, task: TaskId, node: Id, next: Next) {
        let children = self.records.key(node).children();
        let [_, north, _, west, centre, east, _, south, _] = nine_squares(self.records, node);
        let mut parts = self.ask(task);
        parts.results_of(CORNERS, children);
        parts.results_of_keys(BETWEEN, [north, west, centre, east, south]);
        parts.then(next);
    }

    /// Takes a second full step in each of the four overlapping squares of those nine results.
    #[inline(always)]
    pub fn regroup(&mut self, task: TaskId) {
        let square = |x, y| self.tasks[task].square_at(x, y);
        let four = [square(0, 0), square(1, 0), square(0, 1), square(1, 1)];
        let mut parts = self.ask(task);
        parts.results_of_keys([0, 1, 2, 3], four);
        parts.then(Next::Join);
    }

    /// The four results are the children of the node's own.
    #[inline(always)]
    pub fn join(&mut self, task: TaskId) {
        self.conclude(task, self.tasks[task].four());
    }

    /// For less than a full step: the first half is taken whole or not at all...
    #[inline(always)]
    pub fn split_partly(&mut self, task: TaskId, span: &Span, nodes: &Nodes) {
        let [node, ..] = self.records.key(self.tasks[task].job).children();
        if span.begins_with_full_step(self.tasks[task].level) {
            return self.split(task, node, Next::RegroupPartly);
        }
        let nine = nine_squares(self.records, node);
        let mut parts = self.ask(task);
        for (part, square) in nine.into_iter().enumerate() {
            parts.centre_of(part, square, nodes);
        }
        parts.then(Next::RegroupPartly);
    }

    /// ...and the second half takes what remains.
    #[inline(always)]
    pub fn regroup_partly(&mut self, task: TaskId, span: &Span, nodes: &Nodes) {
        let nine = self.tasks[task];
        let mut parts = self.ask(task);
        for (part, (x, y)) in QUADRANTS.into_iter().enumerate() {
            if span.remainder(nine.level - 1) == 0 {
                parts.centre_of(part, nine.square_at(x, y), nodes);
            } else {
                parts.partial_result_of_key(part, nine.square_at(x, y));
            }
        }
        parts.then(Next::Join);
    }
}
