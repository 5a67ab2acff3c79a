//! Finds room for new records: by growing while the cap allows, then by collecting garbage.

use std::sync::atomic::Ordering::Relaxed;

use super::hands::STRIDE;
use super::id::{MAX_LEAVES, MAX_NODES};
use super::marks::Marks;
use super::nodes::{Arena, Node, Record};
use super::table::{LOT, Table};
use super::{Entry, Hands, Id, Nodes, Reservation, Room};
use crate::kernel::Leaf;
use crate::{Error, Result};

/// The slots that a table starts with.
const SMALLEST: usize = 4 * LOT;

/// Fewer records than this are never collected before the cap is reached.
const WORTH_COLLECTING: usize = 1 << 20;

pub(super) struct Tables {
    pub nodes: Table<Node>,
    pub leaves: Table<Leaf>,
    /// The memory of the nodes' table and of the leaves'.
    memory: [Reservation; 2],
    /// The records that the last collection left, and the results computed until then.
    survivors: usize,
    computed: u64,
}

/// What a collection keeps besides the trees that are rooted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Results,
    Nothing,
}

/// The ids that must survive a collection.
pub(super) type Roots<'a> = &'a dyn Fn() -> Box<dyn Iterator<Item = Id> + 'a>;

/// A table with everything that it takes to resize it.
struct Resizing<'a, R> {
    table: &'a mut Table<R>,
    arena: &'a Arena<R>,
    memory: &'a mut Reservation,
    /// The most bytes that it may take.
    allowance: u64,
    hands: Hands<'a>,
}

impl<R: Record> Resizing<'_, R> {
    fn try_size(&mut self, limit: usize, indexed: usize) -> bool {
        let bytes = self.table.bytes_for(self.arena, limit, indexed);
        if bytes > self.allowance || self.memory.resize(bytes).is_err() {
            return false;
        }
        self.table.set_limit(self.arena, limit);
        if indexed != self.table.indexed {
            self.table.rebuild_index(self.arena, indexed, self.hands);
        }
        true
    }

    /// Grows by at least `least` slots. The arena grows in small steps, since that costs nothing,
    /// and the index in large ones, since it must be rebuilt.
    fn grow(&mut self, least: usize) -> bool {
        let (old, indexed) = (self.table.limit(), self.table.indexed);
        let most = self.arena.pages.capacity() / LOT * LOT;
        let generous = if old < 1 << 18 { old } else { old / 4 };
        for step in [generous, old / 8, old / 32] {
            let limit = (old + step.max(least)).next_multiple_of(LOT).min(most);
            if limit < old + least {
                break;
            }
            if limit <= indexed {
                if self.try_size(limit, indexed) {
                    return true;
                }
                continue;
            }
            // No index is worth having for more slots than could ever be paid for.
            let affordable = (self.allowance / (size_of::<R>() as u64 + 7)) as usize;
            let ahead = (3 * limit).min(affordable).min(most).max(limit);
            if [ahead, limit.midpoint(ahead), limit].into_iter().any(|n| self.try_size(limit, n)) {
                return true;
            }
        }
        false
    }

    /// Gives back the memory past the last slot in use, keeping `spare` slots there.
    fn trim(&mut self, spare: usize) {
        let wanted = (self.table.extent() + spare).next_multiple_of(LOT).max(SMALLEST);
        // SAFETY: no slot past the extent is in use.
        let released =
            wanted < self.table.limit() && unsafe { self.arena.pages.release_after(wanted) };
        let limit = if released { wanted } else { self.table.limit() };
        let indexed =
            if self.table.indexed > limit + limit / 4 { limit } else { self.table.indexed };
        self.allowance = u64::MAX;
        self.try_size(limit, indexed);
    }

    fn free(&self) -> usize {
        self.table.limit() - self.table.in_use()
    }

    /// Makes `count` slots free, and one `part`th of the table, without collecting.
    fn provide(&mut self, count: usize, part: usize) -> bool {
        let wanted = count.max(self.table.limit() / part);
        wanted.checked_sub(self.free()).is_none_or(|lacking| lacking == 0 || self.grow(lacking))
    }
}

impl Tables {
    pub fn new(nodes: &Nodes) -> Result<Self> {
        let huge = Nodes::uses_huge_pages(nodes.budget.cap);
        let mut tables = Self {
            nodes: Table::new(&nodes.nodes, huge)?,
            leaves: Table::new(&nodes.leaves, huge)?,
            memory: [nodes.budget.nothing(), nodes.budget.nothing()],
            survivors: 0,
            computed: 0,
        };
        let fits = tables.of_nodes(nodes, Hands::OWN).try_size(SMALLEST, 4 * SMALLEST)
            && tables.of_leaves(nodes, Hands::OWN).try_size(SMALLEST, 2 * SMALLEST);
        if fits { Ok(tables) } else { Err(nodes.budget.exceeded()) }
    }

    /// The tables are a cache, and would fill any cap. A fifth of it is kept for everything else.
    fn share(nodes: &Nodes) -> u64 {
        nodes.budget.cap / 5 * 4
    }

    fn of_nodes<'a>(&'a mut self, nodes: &'a Nodes, hands: Hands<'a>) -> Resizing<'a, Node> {
        let [memory, other] = &mut self.memory;
        let allowance = Self::share(nodes).saturating_sub(other.bytes());
        Resizing { table: &mut self.nodes, arena: &nodes.nodes, memory, allowance, hands }
    }

    fn of_leaves<'a>(&'a mut self, nodes: &'a Nodes, hands: Hands<'a>) -> Resizing<'a, Leaf> {
        let [other, memory] = &mut self.memory;
        let allowance = Self::share(nodes).saturating_sub(other.bytes());
        Resizing { table: &mut self.leaves, arena: &nodes.leaves, memory, allowance, hands }
    }

    /// Frees `room`, and one `part`th of each table, if need be at the other table's expense.
    fn provide(&mut self, nodes: &Nodes, room: Room, part: usize, hands: Hands) -> bool {
        if !self.of_nodes(nodes, hands).provide(room.nodes, part) {
            let spare = room.leaves + self.leaves.extent() / 8;
            self.of_leaves(nodes, hands).trim(spare);
            if !self.of_nodes(nodes, hands).provide(room.nodes, part) {
                return false;
            }
        }
        self.of_leaves(nodes, hands).provide(room.leaves, part) || {
            let spare = room.nodes + self.nodes.extent() / 8;
            self.of_nodes(nodes, hands).trim(spare);
            self.of_leaves(nodes, hands).provide(room.leaves, part)
        }
    }

    /// Frees `room`. No thread may hold a stock.
    pub fn make_room(
        &mut self,
        nodes: &Nodes,
        room: Room,
        roots: Roots,
        hands: Hands,
    ) -> Result<()> {
        self.mend_indexes(nodes, hands);
        if self.is_littered(nodes) {
            self.collect(nodes, roots, Keep::Results, hands)?;
        }
        if self.provide(nodes, room, 64, hands) {
            return Ok(());
        }
        self.collect(nodes, roots, Keep::Results, hands)?;
        if self.provide(nodes, room, 4, hands) {
            return Ok(());
        }
        self.collect(nodes, roots, Keep::Nothing, hands)?;
        // With less free than this, nearly all the time would go into collecting.
        if self.provide(nodes, room, 16, hands) {
            return Ok(());
        }
        if self.nodes.limit() >= MAX_NODES || self.leaves.limit() >= MAX_LEAVES {
            return Err(Error::Limit(format!(
                "the ids have run out: a universe holds at most {MAX_NODES} nodes and \
                 {MAX_LEAVES} leaves, whatever its memory cap"
            )));
        }
        Err(nodes.budget.exceeded())
    }

    fn mend_indexes(&mut self, nodes: &Nodes, hands: Hands) {
        if self.nodes.stale {
            self.nodes.rebuild_index(&nodes.nodes, self.nodes.indexed, hands);
        }
        if self.leaves.stale {
            self.leaves.rebuild_index(&nodes.leaves, self.leaves.indexed, hands);
        }
    }

    fn records(&self) -> usize {
        self.nodes.in_use() + self.leaves.in_use()
    }

    /// Whether the tables have filled up with records that are no memo, such as an animation's
    /// frames. Collecting those loses nothing, and saves growing.
    fn is_littered(&self, nodes: &Nodes) -> bool {
        let computed = nodes.counters.computed.load(Relaxed) - self.computed;
        let threshold = (4 * self.survivors).max(WORTH_COLLECTING);
        self.records() > threshold && computed < (self.records() - self.survivors) as u64 / 8
    }

    /// Counts the nodes' notes against the cap, from now on.
    pub fn allow_notes(&mut self, nodes: &Nodes, roots: Roots) -> Result<()> {
        for last_try in [false, true] {
            self.nodes.extra_bytes = size_of::<u32>() as u64;
            let (limit, indexed) = (self.nodes.limit(), self.nodes.indexed);
            if self.of_nodes(nodes, Hands::OWN).try_size(limit, indexed) {
                return Ok(());
            }
            self.nodes.extra_bytes = 0;
            if !last_try {
                self.shrink(nodes, roots)?;
            }
        }
        Err(nodes.budget.exceeded())
    }

    /// Gives back as much memory as it can.
    pub fn shrink(&mut self, nodes: &Nodes, roots: Roots) -> Result<()> {
        self.collect(nodes, roots, Keep::Nothing, Hands::OWN)?;
        self.of_nodes(nodes, Hands::OWN).trim(0);
        self.of_leaves(nodes, Hands::OWN).trim(0);
        Ok(())
    }

    pub fn collect(&mut self, nodes: &Nodes, roots: Roots, keep: Keep, hands: Hands) -> Result<()> {
        let mut live = Marks::default();
        live.resize(self.nodes.limit(), self.leaves.limit());
        live.trace(nodes, roots(), keep == Keep::Results, hands)?;
        if keep == Keep::Results {
            self.keep_answered_questions(nodes, &mut live, hands)?;
        } else {
            for id in live.ids().filter(|id| !id.is_leaf()) {
                let result = nodes.result(id);
                if result.is_known() && !live.contains(result.id()) {
                    nodes.set_result(id, Entry::UNKNOWN);
                }
            }
            nodes.counters.results_dropped.fetch_add(1, Relaxed);
        }
        self.nodes.retain(live.nodes);
        self.leaves.retain(live.leaves);
        self.mend_indexes(nodes, hands);
        if self.nodes.extra_bytes > 0 {
            nodes.clear_notes(self.nodes.limit());
        }
        (self.survivors, self.computed) = (self.records(), nodes.counters.computed.load(Relaxed));
        nodes.counters.collections.fetch_add(1, Relaxed);
        Ok(())
    }

    /// Nothing points to a question, so those about live nodes have to be looked for.
    fn keep_answered_questions(&self, nodes: &Nodes, live: &mut Marks, hands: Hands) -> Result<()> {
        let mut worth_keeping = Marks::default();
        worth_keeping.resize(self.nodes.limit(), 64);
        for (seen, id) in self.nodes.slots().map(Id).enumerate() {
            if seen.is_multiple_of(STRIDE) {
                hands.check()?;
            }
            let Some(question) = nodes.key(id).question() else { continue };
            if nodes.result(id).is_known() && question.subjects.iter().all(|&id| live.contains(id))
            {
                worth_keeping.insert(id);
            }
        }
        live.trace(nodes, worth_keeping.ids(), true, hands)
    }

    pub fn forget_results(&mut self, nodes: &Nodes) {
        self.nodes.slots().for_each(|slot| nodes.set_result(Id(slot), Entry::UNKNOWN));
    }
}
