//! A formula as instructions for a machine with one accumulator, and that machine.
//!
//! The accumulator is ten rows, which stay in registers. So an instruction is decoded once for ten
//! vectors, and costs one load and one gate for each of its operands.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::features::{CENTRE, FEATURES, Group, Row};
use super::gate::{Gate, Logic};
use super::search::{Formula, Term};
use crate::kernel::Vector;

const ROWS: usize = 10;
/// The features, and a spare for each level of `Select`. No path selects on a feature twice.
const SLOTS: usize = 2 * FEATURES;

/// Repeats the body for each row, or each number listed. A loop might stay rolled, and keep the accumulator in memory.
macro_rules! unrolled {
    ($row:ident => $body:expr) => {
        unrolled!($row => $body; 0 1 2 3 4 5 6 7 8 9)
    };
    ($row:ident => $body:expr; $($number:literal)*) => {{
        $({
            let $row: usize = $number;
            $body;
        })*
    }};
}

#[derive(Clone, Copy, Debug)]
struct Instruction {
    /// Below `STORE`, it is `TERMS` times the gate that joins the term to the accumulator, plus the
    /// gate inside the term. One flat number takes one jump to decode.
    code: u8,
    left: u8,
    right: u8,
}

/// A term needs no `NotAnd`: its operands can be swapped.
const TERMS: u8 = 5;
/// Copies the accumulator to the slot `left`.
const STORE: u8 = TERMS * Gate::ALL.len() as u8;
/// Keeps the accumulator where the slot `right` is 1, and takes the slot `left` elsewhere.
const SELECT: u8 = STORE + 1;
/// The same, with the complement of the accumulator.
const SELECT_INVERTED: u8 = STORE + 2;

/// Every slot that an instruction reads has been written: it is the centre, a feature of one of the
/// groups, or a spare that an earlier instruction stored.
#[derive(Debug)]
pub(super) struct Program {
    groups: Vec<Group>,
    instructions: Vec<Instruction>,
}

impl Program {
    pub(super) fn new(formula: &Formula) -> Self {
        let mut instructions = Vec::new();
        emit(formula, FEATURES as u8, &mut instructions);
        let is_read = |group: &Group| {
            let mut operands = instructions.iter().flat_map(|it| [it.left, it.right]);
            operands.any(|slot| group.features().contains(&slot.into()))
        };
        Self { groups: Group::ALL.into_iter().filter(is_read).collect(), instructions }
    }

    /// The time it takes to compute the features.
    pub(super) fn front_cost(&self) -> u32 {
        self.groups.iter().map(|group| group.cost()).sum()
    }

    #[inline(always)]
    pub(super) fn step<V: Vector>(&self, rows: &mut [V]) {
        // Clearing the slots would take longer than most programs do.
        let mut slots = Slots([const { MaybeUninit::uninit() }; SLOTS]);
        let mut rows = rows;
        while rows.len() > 2 {
            self.compute_features(rows, &mut slots);
            let result = self.run(&mut slots);
            unrolled!(y => if let Some(row) = rows.get_mut(y) { *row = result[y] });
            rows = rows.get_mut(ROWS..).unwrap_or_default();
        }
    }

    #[inline(always)]
    fn compute_features<V: Vector>(&self, rows: &[V], slots: &mut Slots<V>) {
        let mut centres = [rows[0]; ROWS];
        unrolled!(y => centres[y] = clamped(rows, y + 1));
        slots.0[CENTRE].write(centres);
        for group in &self.groups {
            // Naming the group in each arm specializes the code for it.
            match group {
                Group::Moore => slots.fill(Group::Moore, rows),
                Group::Hexagonal => slots.fill(Group::Hexagonal, rows),
                Group::Edges => slots.fill(Group::Edges, rows),
                Group::Corners => slots.fill(Group::Corners, rows),
                Group::CornerContacts => slots.fill(Group::CornerContacts, rows),
                Group::EdgeContacts => slots.fill(Group::EdgeContacts, rows),
                Group::Cells => slots.fill(Group::Cells, rows),
            }
        }
    }

    #[inline(always)]
    fn run<V: Vector>(&self, slots: &mut Slots<V>) -> [V; ROWS] {
        let mut sum = [V::splat(0); ROWS];
        for &Instruction { code, left, right } in &self.instructions {
            if code == STORE {
                slots.0[usize::from(left)].write(sum);
                continue;
            }
            // SAFETY: by the invariant of `Program`, and as `compute_features` has run.
            let (left, right) = unsafe { (slots.get(left), slots.get(right)) };
            macro_rules! decode {
                ($($code:literal)*) => {
                    match code {
                        $($code => join::<V, $code>(&mut sum, left, right),)*
                        SELECT => unrolled!(y => sum[y] = left[y] ^ ((sum[y] ^ left[y]) & right[y])),
                        _ => unrolled!(y => sum[y] = left[y] ^ (!(sum[y] ^ left[y]) & right[y])),
                    }
                };
            }
            decode!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29);
        }
        sum
    }
}

/// Appends the instructions that leave `formula` in the accumulator. Slots from `spare` up are free.
fn emit(formula: &Formula, spare: u8, instructions: &mut Vec<Instruction>) {
    let joining = |gate: Gate, term: Term| {
        let (inner, left, right) = match term.gate {
            Gate::NotAnd => (Gate::AndNot, term.right, term.left),
            inner => (inner, term.left, term.right),
        };
        Instruction { code: TERMS * gate as u8 + inner as u8, left, right }
    };
    match formula {
        Formula::Term(term) => instructions.push(joining(Gate::Right, *term)),
        Formula::Join(rest, gate, term) => {
            emit(rest, spare, instructions);
            instructions.push(joining(*gate, *term));
        }
        Formula::Select { feature, low, high, invert_high } => {
            emit(low, spare, instructions);
            instructions.push(Instruction { code: STORE, left: spare, right: spare });
            emit(high, spare + 1, instructions);
            let code = if *invert_high { SELECT_INVERTED } else { SELECT };
            instructions.push(Instruction { code, left: spare, right: *feature });
        }
    }
}

#[inline(always)]
fn join<V: Vector, const CODE: u8>(sum: &mut [V; ROWS], left: &[V; ROWS], right: &[V; ROWS]) {
    let (outer, inner) =
        const { (Gate::ALL[(CODE / TERMS) as usize], Gate::ALL[(CODE % TERMS) as usize]) };
    unrolled!(y => sum[y] = outer.apply(sum[y], inner.apply(left[y], right[y])));
}

/// Row `y`, or the last one in place of those past the end, whose results are thrown away.
#[inline(always)]
fn clamped<V: Vector>(rows: &[V], y: usize) -> V {
    rows[y.min(rows.len() - 1)]
}

struct Slots<V>([MaybeUninit<[V; ROWS]>; SLOTS]);

impl<V: Vector> Slots<V> {
    /// # Safety
    /// The slot has been written.
    #[inline(always)]
    unsafe fn get(&self, slot: u8) -> &[V; ROWS] {
        // SAFETY: the caller's promise.
        unsafe { self.0[usize::from(slot)].assume_init_ref() }
    }

    /// Writes the features of `group` for the ten rows below the first.
    #[inline(always)]
    fn fill(&mut self, group: Group, rows: &[V]) {
        let Range { start: first, end } = group.features();
        let (mut top, mut middle) = (spread(rows[0]), spread(rows[1]));
        let mut y = 0;
        while y < ROWS {
            let bottom = spread(clamped(rows, y + 2));
            let values = group.compute(top, middle, bottom);
            unrolled!(place => if first + place < end {
                // SAFETY: a slot is `ROWS` vectors, and `y` is less than that.
                unsafe { self.0[first + place].as_mut_ptr().cast::<V>().add(y).write(values[place]) }
            }; 0 1 2 3 4 5 6 7);
            (top, middle, y) = (middle, bottom, y + 1);
        }
    }
}

#[inline(always)]
fn spread<V: Vector>(cells: V) -> Row<V> {
    Row::new(cells.shl(1), cells, cells.shr(1))
}

impl<V: Vector> Logic for V {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & !other
    }
}
