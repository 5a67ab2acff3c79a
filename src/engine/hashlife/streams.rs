//! StreamLife, Adam P. Goucher's variant: the recursion on *pairs* of nodes.
//!
//! Where two streams of gliders pass each other, every relative phase is a new node, and HashLife's
//! work grows with the square of their length. Here the cells are the union of two layers, one for
//! what travels backward and one for the rest. A pair whose layers cannot meet is two ordinary
//! jobs, each of which has been seen before. Any other pair is split as a node would be, down to
//! blocks, where the layers are merged, stepped, and sorted afresh.

use std::array;

use super::lookups::{PairFor, centre};
use super::span::Span;
use super::tasks::{Next, TaskId};
use super::worker::{ROUND, Worker};
use crate::kernel::{Leaf, going_backward};
use crate::store::{Id, Nodes, Quad, Room};
use crate::tree::{QUADRANTS, Tree, grandchildren, square_at};

pub(super) type Pair = [Id; 2];

/// A task on a pair creates up to three records where one on a node creates one.
pub(super) const STREAM_ROUND: Room = Room { nodes: 2 * ROUND.nodes, leaves: 2 * ROUND.leaves };

/// The layers in the record that is a pair's result.
#[inline(always)]
pub(super) fn layers(nodes: &Nodes, pair: Id) -> Pair {
    let [first, second, ..] = nodes.children(pair);
    [first, second]
}

impl Worker<'_> {
    pub(super) fn begin_pair(&mut self, task: TaskId, [a, b]: Pair, partial: bool) {
        let level = self.tasks[task].level;
        if let Some(pair) = self.apart([a, b], level) {
            return self.step_layers(task, pair, partial, Next::PairLayers);
        }
        if level == Tree::LOWEST {
            let merged = self.merge_block([a, b]).map(|leaf| self.interner.leaf(&leaf));
            let merged = self.interner.node(merged);
            return self.step_layers(task, [merged, Id::EMPTY], partial, Next::SortLayers);
        }
        let grids = [a, b].map(|layer| grandchildren(self.nodes, self.nodes.children(layer)));
        let nine: [_; 9] = array::from_fn(|i| grids.map(|grid| square_at(&grid, i % 3, i / 3)));
        let next = if partial { Next::RegroupPairsPartly } else { Next::RegroupPairs };
        if partial && !self.span.begins_with_full_step(level) {
            self.take_centres(task, nine, next);
        } else {
            self.ask_pairs(task, &nine, PairFor::Result, next);
        }
    }

    pub(super) fn regroup_pairs(&mut self, task: TaskId, partial: bool) {
        let nine = self.tasks[task].nine().map(|row| row.map(|pair| layers(self.nodes, pair)));
        let four = QUADRANTS.map(|(x, y)| by_layer(square_at(&nine, x, y)));
        if partial && self.span.remainder(self.tasks[task].level - 1) == 0 {
            self.take_centres(task, four, Next::JoinPairs);
        } else {
            let wanted = if partial { PairFor::PartialResult } else { PairFor::Result };
            self.ask_pairs(task, &four, wanted, Next::JoinPairs);
        }
    }

    pub(super) fn join_pairs(&mut self, task: TaskId) {
        let four = by_layer(self.tasks[task].four().map(|pair| layers(self.nodes, pair)));
        let mut parts = self.ask(task);
        parts.of_pair(0, four, PairFor::Conclusion);
        parts.then(Next::JoinPairs);
    }

    pub(super) fn pair_layers(&mut self, task: TaskId) {
        let [first, second, ..] = self.tasks[task].parts;
        self.conclude(task, Span::pair([first.id(), second.id()]));
    }

    /// Divides a merged block's result between the layers.
    pub(super) fn sort_layers(&mut self, task: TaskId) {
        let before = self.merge_block(layers(self.nodes, self.tasks[task].job));
        let after = self.nodes.leaf(self.tasks[task].parts[0].id());
        let backward = going_backward(before.each_ref(), &after);
        let rest = Leaf(array::from_fn(|y| after.0[y] ^ backward.0[y]));
        let pair = [rest, backward].map(|leaf| self.interner.leaf(&leaf));
        self.conclude(task, Span::pair(pair));
    }

    /// The layers, each where it belongs, if they can be stepped alone.
    fn apart(&mut self, [a, b]: Pair, level: u32) -> Option<Pair> {
        if a.is_empty() || b.is_empty() {
            // One mixed layer could be stepped alone too, but would then never come apart.
            let only = a.max(b);
            let motion = self.motion(only, level);
            let pair = if motion.goes_backward() { [Id::EMPTY, only] } else { [only, Id::EMPTY] };
            return (!motion.is_mixed()).then_some(pair);
        }
        let first = self.motion(a, level);
        (!first.is_mixed() && first.passes(self.motion(b, level))).then_some([a, b])
    }

    fn merge_block(&self, pair: Pair) -> [Leaf; 4] {
        let [a, b] = pair.map(|layer| self.nodes.block(self.nodes.children(layer)));
        array::from_fn(|i| Leaf(array::from_fn(|y| a[i].0[y] | b[i].0[y])))
    }

    /// Asks for plain HashLife's result of each layer.
    fn step_layers(&mut self, task: TaskId, pair: Pair, partial: bool, next: Next) {
        let level = self.tasks[task].level;
        let jobs = pair.map(|layer| match partial && !layer.is_empty() {
            true => self.interner.node(self.span.partial(layer, level)),
            false => layer,
        });
        // What a task asks for is taken to be one level below it.
        self.tasks[task].level += 1;
        let mut parts = self.ask(task);
        parts.result_of(0, jobs[0]);
        parts.result_of(1, jobs[1]);
        parts.then(next);
    }

    #[inline(always)]
    fn ask_pairs(&mut self, task: TaskId, squares: &[[Quad; 2]], wanted: PairFor, next: Next) {
        let mut parts = self.ask(task);
        for (part, &layers) in squares.iter().enumerate() {
            parts.of_pair(part, layers, wanted);
        }
        parts.then(next);
    }

    fn take_centres<const N: usize>(&mut self, task: TaskId, squares: [[Quad; 2]; N], next: Next) {
        let nodes = self.nodes;
        if self.tasks[task].level > Leaf::LEVEL + 2 {
            let centres = squares.map(|pair| pair.map(|square| centre(nodes, square)));
            return self.ask_pairs(task, &centres, PairFor::Itself, next);
        }
        let mut leaf = |square| self.interner.leaf(&Leaf::centre(nodes.block(square)));
        let pairs = squares.map(|pair| pair.map(&mut leaf));
        let mut parts = self.ask(task);
        for (part, pair) in pairs.into_iter().enumerate() {
            parts.record(part, Span::pair(pair));
        }
        parts.then(next);
    }
}

#[inline(always)]
fn by_layer([nw, ne, sw, se]: [Pair; 4]) -> [Quad; 2] {
    [0, 1].map(|layer| [nw[layer], ne[layer], sw[layer], se[layer]])
}
