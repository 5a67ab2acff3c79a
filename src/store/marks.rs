//! Sets of ids as bitmaps, and the walk that finds everything reachable from some.

use std::collections::VecDeque;

use super::hands::STRIDE;
use super::table::set_bits;
use super::{Hands, Id, Nodes};
use crate::Result;

/// A bit for each slot of the nodes and of the leaves.
#[derive(Default)]
pub(super) struct Marks {
    pub nodes: Vec<u64>,
    pub leaves: Vec<u64>,
}

impl Marks {
    /// Makes it hold slots below these limits. The empty records are always in it.
    pub fn resize(&mut self, nodes: usize, leaves: usize) {
        self.nodes.resize(nodes / 64, 0);
        self.leaves.resize(leaves / 64, 0);
        self.nodes[0] |= 1;
        self.leaves[0] |= 1;
    }

    #[inline(always)]
    pub fn contains(&self, id: Id) -> bool {
        let (words, slot) =
            if id.is_leaf() { (&self.leaves, id.leaf_slot()) } else { (&self.nodes, id.0) };
        words[slot as usize / 64] >> (slot % 64) & 1 == 1
    }

    /// The word that holds an id's bit.
    #[inline(always)]
    pub fn word(&mut self, id: Id) -> &mut u64 {
        let (words, slot) =
            if id.is_leaf() { (&mut self.leaves, id.leaf_slot()) } else { (&mut self.nodes, id.0) };
        &mut words[slot as usize / 64]
    }

    /// Adds an id, and says whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, id: Id) -> bool {
        let (word, bit) = (self.word(id), 1 << (id.0 % 64));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        fn slots(words: &[u64]) -> impl Iterator<Item = u32> {
            words.iter().enumerate().flat_map(|(i, &word)| set_bits(word, 64 * i))
        }
        slots(&self.nodes).map(Id).chain(slots(&self.leaves).map(Id::of_leaf))
    }

    /// Adds `roots` and their descendants, and `with_results` the results of all these too.
    pub fn trace(
        &mut self,
        nodes: &Nodes,
        roots: impl Iterator<Item = Id>,
        with_results: bool,
        hands: Hands,
    ) -> Result<()> {
        // Nodes wait in a short queue while they are fetched, and the rest on a stack.
        const FETCHING: usize = 16;
        let mut roots = roots.fuse();
        let (mut stack, mut fetching) = (Vec::new(), VecDeque::with_capacity(FETCHING));
        for visited in 0usize.. {
            if visited.is_multiple_of(STRIDE) {
                hands.check()?;
            }
            while fetching.len() < FETCHING {
                let mut unmarked = || roots.find(|&id| self.insert(id) && !id.is_leaf());
                let Some(id) = stack.pop().or_else(&mut unmarked) else { break };
                nodes.prefetch(id);
                fetching.push_back(id);
            }
            let Some(id) = fetching.pop_front() else { break };
            let result = nodes.result(id);
            let result = if with_results && result.is_known() { result.id() } else { Id::EMPTY };
            let [a, b, c, d] = nodes.key(id).references();
            for next in [a, b, c, d, result] {
                if self.insert(next) && !next.is_leaf() {
                    stack.push(next);
                }
            }
        }
        Ok(())
    }
}
