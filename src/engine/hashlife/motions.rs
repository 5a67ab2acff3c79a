//! Finds how the cells of a node move, and keeps that as the node's note.

use super::recursion::{BETWEEN, nine_squares};
use super::streams::STREAM_ROUND;
use super::worker::Worker;
use crate::kernel::Motion;
use crate::store::{Id, Room};
use crate::tree::{QUADRANTS, Tree};

/// Higher nodes are taken for mixed, which bounds the recursion's stack.
const HIGHEST: u32 = 96;
/// New motions for one call. It keeps a round short.
const EFFORT: u32 = 1 << 14;

impl Worker<'_> {
    /// Calling a node mixed is always safe, and is the answer when finding out costs too much.
    #[inline]
    pub(super) fn motion(&mut self, node: Id, level: u32) -> Motion {
        let found = (level <= HIGHEST).then(|| self.find_motion(node, level, &mut { EFFORT }));
        found.flatten().unwrap_or(Motion::MIXED)
    }

    #[inline]
    fn noted_motion(&self, node: Id) -> Option<Motion> {
        if node.is_empty() {
            return Some(Motion::EMPTY);
        }
        self.nodes.note(node).map(|packed| Motion::unpack(self.nodes.leaf(packed)))
    }

    #[inline]
    fn find_motion(&mut self, node: Id, level: u32, effort: &mut u32) -> Option<Motion> {
        self.noted_motion(node).or_else(|| self.work_out_motion(node, level, effort))
    }

    fn work_out_motion(&mut self, node: Id, level: u32, effort: &mut u32) -> Option<Motion> {
        *effort = effort.checked_sub(1)?;
        let children = self.nodes.children(node);
        let motion = if level == Tree::LOWEST {
            Motion::of_block(self.crew.leap.machine.backend, self.nodes.block(children))
        } else {
            self.motion_of_nine(node, level - 1, effort)?
        };
        self.find_room()?;
        let packed = self.interner.leaf(&motion.pack());
        self.nodes.set_note(node, packed);
        Some(motion)
    }

    /// The overlapping squares of `level` cover the node but for its border.
    fn motion_of_nine(&mut self, node: Id, level: u32, effort: &mut u32) -> Option<Motion> {
        let (nodes, children) = (self.nodes, self.nodes.children(node));
        // The children come first: they exist already, and one is often mixed.
        let mut motion = Motion::EMPTY;
        let mut known = children.iter().filter_map(|&child| self.noted_motion(child));
        if known.any(Motion::is_anchored) {
            return Some(Motion::ANCHORED);
        }
        for (child, (x, y)) in children.into_iter().zip(QUADRANTS) {
            let part = self.find_motion(child, level, effort)?;
            if part.is_anchored() {
                return Some(part);
            }
            motion = motion.including(part, level, 2 * x, 2 * y);
        }
        if motion.is_mixed() {
            return Some(Motion::MIXED);
        }
        self.find_room()?;
        let (nine, mut between, mut count) =
            (nine_squares(nodes.records(), node), [Id::EMPTY; 5], 0);
        let keys = BETWEEN.iter().map(|&square| nine[square]);
        self.interner.nodes.all(keys, &mut self.agenda.scratch, |node| {
            nodes.prefetch_note(node);
            between[count] = node;
            count += 1;
        });
        for (node, i) in between.into_iter().zip(BETWEEN) {
            motion = motion.including(self.find_motion(node, level, effort)?, level, i % 3, i / 3);
        }
        Some(motion)
    }

    /// Room for a few records beyond those that the rest of the round may need.
    fn find_room(&mut self) -> Option<()> {
        let room = Room { nodes: STREAM_ROUND.nodes + 8, leaves: STREAM_ROUND.leaves + 8 };
        self.interner.stock_up(room).then_some(())
    }
}
