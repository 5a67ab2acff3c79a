//! Any rule's table as a small logic circuit, found when the rule is loaded.
//!
//! Compiled front ends compute [`features`] of each 3x3 block, such as the bits of its count. A
//! [`search`] finds a short formula of those that gives the table, and a [`program`] runs it. No family
//! of rules is a special case: the cheapest features that tell the live outcomes from the dead are used.

mod features;
mod gate;
mod program;
mod search;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::Vector;
use crate::rule::Table;
use features::{CENTRE, Group};
use program::Program;

/// The sets of groups to try. The last tells every block from every other.
const VOCABULARIES: [&[Group]; 11] = {
    use Group::*;
    [
        &[Edges],
        &[Hexagonal],
        &[Moore],
        &[Moore, Edges],
        &[Moore, Edges, Corners],
        &[Moore, Edges, CornerContacts],
        &[Moore, Edges, Corners, CornerContacts],
        &[Moore, Edges, Corners, EdgeContacts],
        &[Moore, Edges, Corners, CornerContacts, EdgeContacts],
        &[Hexagonal, Cells],
        &[Cells],
    ]
};

/// A table without B0, ready to run on vectors.
#[derive(Clone, Debug)]
pub(crate) struct Circuit(Arc<Program>);

impl Circuit {
    pub(super) fn new(table: &Table) -> Self {
        // A search program makes a universe for each of its many small patterns.
        const REMEMBERED: usize = 16;
        static RECENT: Mutex<Vec<(Table, Circuit)>> = Mutex::new(Vec::new());
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, circuit)) = recent().iter().find(|(known, _)| known == table) {
            return circuit.clone();
        }
        let circuit = Self(Arc::new(compile(table).0));
        let mut recent = recent();
        recent.truncate(REMEMBERED - 1);
        recent.insert(0, (*table, circuit.clone()));
        circuit
    }

    /// One generation of a strip, as [`Law::step`](super::Law::step) describes it.
    #[inline(always)]
    pub(super) fn step<V: Vector>(&self, rows: &mut [V]) {
        self.0.step(rows);
    }
}

/// The program for `table`, and its cost.
fn compile(table: &Table) -> (Program, u32) {
    let build = |groups: &[Group], thorough| {
        let features = groups.iter().flat_map(|group| group.features()).chain([CENTRE]);
        let usable = features.map(|feature| 1 << feature).sum();
        let formula = search::formula(&cases(table, usable)?, usable, thorough);
        let program = Program::new(&formula);
        let cost = program.front_cost() + formula.cost();
        Some((program, cost))
    };
    let mut best = (VOCABULARIES[VOCABULARIES.len() - 1], u32::MAX);
    for groups in VOCABULARIES {
        let least: u32 = groups.iter().map(|group| group.cost()).sum();
        // A formula of single cells is long, and slow to find. It is for rules without symmetry.
        let needless =
            groups.contains(&Group::Cells) && best.1 < u32::MAX && !best.0.contains(&Group::Cells);
        if least < best.1
            && !needless
            && let Some((_, cost)) = build(groups, false).filter(|(_, cost)| *cost < best.1)
        {
            best = (groups, cost);
        }
    }
    build(best.0, true).expect("the groups have been seen to suffice")
}

/// The distinct values of the `usable` features, each with the table's outcome, if they decide it.
fn cases(table: &Table, usable: u32) -> Option<Vec<(u32, bool)>> {
    static FEATURES: LazyLock<Vec<u32>> =
        LazyLock::new(|| (0..=Table::FULL).map(features::of_cells).collect());
    let blocks = FEATURES.iter().zip(0..);
    let mut cases: Vec<_> =
        blocks.map(|(features, cells)| (features & usable, table.next(cells))).collect();
    cases.sort_unstable_by_key(|&(features, alive)| features << 1 | u32::from(alive));
    cases.dedup();
    cases.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(cases)
}
