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
        let [nw, ne, sw, se] = self.records.key(node).children();
        let [_, north, _, west, centre, east, _, south, _] = nine_squares(self.records, node);
        let mut parts = self.ask(task);
        parts.result_of(0, nw);
        parts.result_of(2, ne);
        parts.result_of(6, sw);
        parts.result_of(8, se);
        parts.result_of_key(1, north);
        parts.result_of_key(3, west);
        parts.result_of_key(4, centre);
        parts.result_of_key(5, east);
        parts.result_of_key(7, south);
        parts.then(next);
    }

    /// Takes a second full step in each of the four overlapping squares of those nine results.
    #[inline(always)]
    pub fn regroup(&mut self, task: TaskId) {
        let nine = self.tasks[task];
        let mut parts = self.ask(task);
        parts.result_of_key(0, nine.square_at(0, 0));
        parts.result_of_key(1, nine.square_at(1, 0));
        parts.result_of_key(2, nine.square_at(0, 1));
        parts.result_of_key(3, nine.square_at(1, 1));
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
