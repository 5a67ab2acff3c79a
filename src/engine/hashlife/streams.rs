//! StreamLife, Adam P. Goucher's variant: the recursion on *pairs* of nodes.
//!
//! Where two streams of gliders pass each other, every relative phase is a new node, and HashLife's
//! work grows with the square of their length. Here the cells are the union of two layers, one for
//! what travels backward and one for the rest. A pair whose layers cannot meet is two ordinary
//! jobs, each of which has been seen before. Any other pair is split as a node would be, down to
//! blocks, where the layers are merged, stepped, and sorted afresh.

use std::{array, iter};

use super::agenda::ROUND;
use super::desk::centre;
use super::lookups::PairFor;
use super::recursion::{BETWEEN, CORNERS, nine_squares};
use super::span::Span;
use super::tasks::{Next, TaskId};
use super::worker::Worker;
use crate::kernel::{Leaf, going_backward};
use crate::store::{Id, Key, Nodes, Records, Room};
use crate::tree::{QUADRANTS, Tree};

pub(super) type Pair = [Id; 2];

const HIGHEST_CIRCUITRY: u32 = 10;

/// A task on a pair creates up to three records where one on a node creates one.
pub(super) const STREAM_ROUND: Room = Room { nodes: 2 * ROUND.nodes, leaves: 2 * ROUND.leaves };

/// The layers in a pair's record.
#[inline(always)]
pub(super) fn layers(records: Records, pair: Id) -> Pair {
    let [first, second, ..] = records.key(pair).children();
    [first, second]
}

/// A square of four pairs, as a pair of squares.
#[inline(always)]
fn by_layer(records: Records, pairs: Key) -> [Key; 2] {
    let [nw, ne, sw, se] = pairs.children();
    let (nw, ne) = (layers(records, nw), layers(records, ne));
    let (sw, se) = (layers(records, sw), layers(records, se));
    [[nw[0], ne[0], sw[0], se[0]].into(), [nw[1], ne[1], sw[1], se[1]].into()]
}

/// Starts fetching what [`Worker::begin_pair`] reads.
#[inline(never)]
pub(super) fn prefetch_layers(nodes: &Nodes, pair: Pair) {
    for layer in pair.into_iter().filter(|layer| !layer.is_empty()) {
        nodes.prefetch_note(layer);
        for child in nodes.children(layer) {
            if child.is_leaf() {
                nodes.prefetch_leaf(child);
            } else {
                nodes.prefetch(child);
                nodes.prefetch_note(child);
            }
        }
    }
}

impl Worker<'_> {
    /// Starts fetching the pairs that the rare tasks have been given.
    #[inline(always)]
    pub(super) fn prefetch_pairs(&self) {
        let records = self.nodes.records();
        for task in self.rare.iter().map(|&task| &self.tasks[task]) {
            let parts = match task.next {
                Next::RegroupPairs => &task.parts[..],
                Next::JoinPairs => &task.parts[..4],
                _ => continue,
            };
            parts.iter().for_each(|pair| records.prefetch(pair.id()));
        }
    }

    #[inline(never)]
    pub(super) fn begin_pair(&mut self, task: TaskId, partial: bool) {
        let (records, level) = (self.nodes.records(), self.tasks[task].level);
        let [a, b] = layers(records, self.tasks[task].job);
        if let Some(pair) = self.apart([a, b], level) {
            self.tally.passed += u64::from(!a.is_empty() && !b.is_empty());
            return self.step_layers(task, pair, partial, Next::PairLayers);
        }
        if level == Tree::LOWEST {
            let merged = self.merged_block([a, b]);
            return self.step_layers(task, [merged, Id::EMPTY], partial, Next::SortLayers);
        }
        let (first, second) = (nine_squares(records, a), nine_squares(records, b));
        let next = if partial { Next::RegroupPairsPartly } else { Next::RegroupPairs };
        if partial && !self.span.begins_with_full_step(level) {
            let nine: [_; 9] = array::from_fn(|i| [first[i], second[i]]);
            return self.take_centres(task, &nine, next);
        }
        let (a, b) = (records.key(a).children(), records.key(b).children());
        let mut desk = self.desk();
        let mut parts = desk.ask(task);
        let corner = |child: usize| Span::pair([a[child], b[child]]);
        parts.results_of_keys(CORNERS, [corner(0), corner(1), corner(2), corner(3)]);
        for part in BETWEEN {
            parts.of_pair(part, [first[part], second[part]], PairFor::Result);
        }
        parts.then(next);
    }

    #[inline(never)]
    pub(super) fn regroup_pairs(&mut self, task: TaskId, partial: bool) {
        let (records, nine) = (self.nodes.records(), &self.tasks[task]);
        let mut four = [[Key::default(); 2]; 4];
        for (layers, (x, y)) in four.iter_mut().zip(QUADRANTS) {
            *layers = by_layer(records, nine.square_at(x, y));
        }
        if partial && self.span.remainder(nine.level - 1) == 0 {
            self.take_centres(task, &four, Next::JoinPairs);
        } else {
            let wanted = if partial { PairFor::PartialResult } else { PairFor::Result };
            self.ask_pairs(task, four.into_iter(), wanted, Next::JoinPairs);
        }
    }

    #[inline(never)]
    pub(super) fn join_pairs(&mut self, task: TaskId) {
        let four = by_layer(self.nodes.records(), self.tasks[task].four());
        if four[0].is_empty() && four[1].is_empty() {
            return self.desk().conclude(task, Key::default());
        }
        self.ask_pairs(task, iter::once(four), PairFor::Conclusion, Next::JoinPairs);
    }

    pub(super) fn pair_layers(&mut self, task: TaskId) {
        let [first, second, ..] = self.tasks[task].parts;
        self.desk().conclude(task, Span::pair([first.id(), second.id()]));
    }

    /// Divides a merged block's result between the layers.
    #[inline(never)]
    pub(super) fn sort_layers(&mut self, task: TaskId) {
        let [nw, ne, sw, se] = &self.merge(layers(self.nodes.records(), self.tasks[task].job));
        let result = self.tasks[task].parts[0].id();
        let after = self.nodes.leaf(result);
        let backward = going_backward([nw, ne, sw, se], &after);
        let pair = if backward.is_empty() {
            [result, Id::EMPTY]
        } else {
            [self.interner.leaf(&(after ^ backward)), self.interner.leaf(&backward)]
        };
        self.desk().conclude(task, Span::pair(pair));
    }

    /// The layers, each where it belongs, if they can be stepped alone.
    fn apart(&mut self, [a, b]: Pair, level: u32) -> Option<Pair> {
        if a.is_empty() || b.is_empty() {
            // A mixed layer that is stepped alone never comes apart. That is worth it in a small
            // square of circuitry, whose ships are sorted once they have left.
            let only = a.max(b);
            let motion = self.motion(only, level);
            let pair = if motion.goes_backward() { [Id::EMPTY, only] } else { [only, Id::EMPTY] };
            let circuitry = motion.is_anchored() && b.is_empty() && level <= HIGHEST_CIRCUITRY;
            return (circuitry || !motion.is_mixed()).then_some(pair);
        }
        let first = self.motion(a, level);
        (!first.is_mixed() && first.passes(self.motion(b, level))).then_some([a, b])
    }

    fn merge(&self, [a, b]: Pair) -> [Leaf; 4] {
        let block = |layer| self.nodes.block(self.nodes.children(layer));
        let (a, b) = (block(a), block(b));
        [*a[0] | *b[0], *a[1] | *b[1], *a[2] | *b[2], *a[3] | *b[3]]
    }

    fn merged_block(&mut self, [a, b]: Pair) -> Id {
        if a.is_empty() || b.is_empty() {
            return a.max(b);
        }
        let mut leaves = self.nodes.children(a);
        for (leaf, other) in leaves.iter_mut().zip(self.nodes.children(b)) {
            *leaf = match leaf.is_empty() || other.is_empty() {
                true => other.max(*leaf),
                false => self.interner.leaf(&(self.nodes.leaf(*leaf) | self.nodes.leaf(other))),
            };
        }
        self.interner.node(leaves)
    }

    /// Asks for plain HashLife's result of each layer.
    fn step_layers(&mut self, task: TaskId, pair: Pair, partial: bool, next: Next) {
        let level = self.tasks[task].level;
        let mut job = |layer: Id| match partial && !layer.is_empty() {
            true => self.interner.node(self.span.partial(layer, level)),
            false => layer,
        };
        let (first, second) = (job(pair[0]), job(pair[1]));
        let mut desk = self.desk();
        // What a task asks for is taken to be one level below it.
        desk.tasks[task].level += 1;
        let mut parts = desk.ask(task);
        parts.results_of([0, 1, 2, 3], [first, second, Id::EMPTY, Id::EMPTY]);
        parts.then(next);
    }

    #[inline(always)]
    fn ask_pairs(
        &mut self,
        task: TaskId,
        squares: impl Iterator<Item = [Key; 2]>,
        wanted: PairFor,
        next: Next,
    ) {
        let mut desk = self.desk();
        let mut parts = desk.ask(task);
        for (part, layers) in squares.enumerate() {
            parts.of_pair(part, layers, wanted);
        }
        parts.then(next);
    }

    fn take_centres(&mut self, task: TaskId, squares: &[[Key; 2]], next: Next) {
        let (nodes, records) = (self.nodes, self.nodes.records());
        if self.tasks[task].level > Leaf::LEVEL + 2 {
            let centres = squares.iter().map(|&[a, b]| [centre(records, a), centre(records, b)]);
            return self.ask_pairs(task, centres, PairFor::Itself, next);
        }
        let mut pairs = [[Id::EMPTY; 2]; 9];
        for (leaf, square) in pairs.as_flattened_mut().iter_mut().zip(squares.as_flattened()) {
            *leaf = self.interner.leaf(&Leaf::centre(nodes.block(square.children())));
        }
        let mut desk = self.desk();
        let mut parts = desk.ask(task);
        for (part, &pair) in pairs[..squares.len()].iter().enumerate() {
            parts.record(part, Span::pair(pair));
        }
        parts.then(next);
    }
}
