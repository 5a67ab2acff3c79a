//! The canonical apgcode: of an object's phases and orientations, the shortest encoding, then the
//! first.

use num_traits::ToPrimitive;

use super::cells::{self, Area, Cell, block_bit, block_offsets};
use super::cycle::{Cycle, Kind};
use super::orbit::{Budget, Orbit, Physics};
use crate::{Control, Pattern, Result, Rule, Symmetry, wechsler};

/// A phase that is wider or higher than this is not encoded.
const MAX_SIDE: i64 = 256;

/// An object with more cells than this, summed over its phases, gets no code.
const MAX_CELLS: u64 = 1 << 21;

/// Where a map of the plane takes (1, 0) and (0, 1).
type Turn = [Cell; 2];

/// Encodes the objects of one rule.
pub(super) struct Encoder {
    turns: Vec<Turn>,
    beat: usize,
}

impl Encoder {
    pub fn new(rule: &Rule) -> Self {
        let physics = Physics::of(rule);
        let square = Symmetry::ALL.into_iter().filter(|&symmetry| rule.has_symmetry(symmetry));
        let mut turns: Vec<Turn> = square.map(square_turn).collect();
        if physics.neighbourhood() & (block_bit(Cell::new(1, -1)) | block_bit(Cell::new(-1, 1)))
            == 0
        {
            turns.extend(hexagonal_turns().filter(|&turn| keeps_hexagonal_rule(turn, &physics)));
        }
        Self { turns, beat: physics.beat() }
    }

    pub fn encode(&self, orbit: &Orbit) -> Option<String> {
        if orbit.phases.iter().map(|phase| phase.len() as u64).sum::<u64>() > MAX_CELLS {
            return None;
        }
        // Where the background blinks, only every other phase is seen against a dead one.
        let phases = orbit.phases.iter().step_by(self.beat);
        let views = phases
            .flat_map(|phase| self.turns.iter().filter_map(|&turn| encode_turned(phase, turn)));
        let body = views.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))?;
        Some(match orbit.period() {
            period if orbit.displacement != Cell::default() => format!("xq{period}_{body}"),
            1 => format!("xs{}_{body}", orbit.phases[0].len()),
            period => format!("xp{period}_{body}"),
        })
    }
}

/// The code of a pattern whose cycle is proved, if it is small and does the same on the open plane.
pub(super) fn of_pattern(
    pattern: &Pattern,
    cycle: &Cycle,
    control: &Control,
) -> Result<Option<String>> {
    if cycle.kind == Kind::Empty {
        return Ok(Some("xs0_0".into()));
    }
    let Some(period) = cycle.period.to_usize().filter(|&period| period as u64 <= MAX_CELLS) else {
        return Ok(None);
    };
    // Some phases may be small enough although this one is not.
    let is_small = |side| side <= &crate::BigUint::from(2 * MAX_SIDE.unsigned_abs());
    let Some(bounds) = pattern.bounds() else { return Ok(None) };
    if !is_small(&bounds.width) || !is_small(&bounds.height) {
        return Ok(None);
    }

    let wait = u32::from(pattern.rule().alternates() && pattern.generation().bit(0));
    let cells = cells::list(&pattern.advance(wait, control)?, &bounds.corner())?;
    let physics = Physics::of(pattern.rule());
    let Some(found) = Orbit::period_of(&cells, &physics, period, &mut Budget(MAX_CELLS)) else {
        return Ok(None);
    };
    let orbit = Orbit::trace(cells, &physics, found);
    let moves_alike = orbit.displacement.seen_from(&Default::default()) == cycle.displacement;
    Ok(if found == period && moves_alike {
        Encoder::new(pattern.rule()).encode(&orbit)
    } else {
        None
    })
}

fn apply([across, down]: Turn, cell: Cell) -> Cell {
    Cell::new(cell.x * across.x + cell.y * down.x, cell.x * across.y + cell.y * down.y)
}

fn encode_turned(phase: &[Cell], turn: Turn) -> Option<String> {
    let turned: Vec<Cell> = phase.iter().map(|&cell| apply(turn, cell)).collect();
    let area = Area::around(&turned);
    (area.size().x.max(area.size().y) <= MAX_SIDE).then(|| {
        let cells: Vec<_> =
            turned.iter().map(|cell| (cell.x - area.min.x, cell.y - area.min.y)).collect();
        wechsler::encode(&cells)
    })
}

fn square_turn(symmetry: Symmetry) -> Turn {
    let (swap, negate_x, negate_y) = symmetry.steps();
    let across = Cell::new(if negate_x { -1 } else { 1 }, 0);
    let down = Cell::new(0, if negate_y { -1 } else { 1 });
    if swap { [down, across] } else { [across, down] }
}

/// The neighbours of a hexagonal cell, in order around it.
const HEXAGON: [Cell; 6] = [
    Cell { x: 1, y: 0 },
    Cell { x: 1, y: 1 },
    Cell { x: 0, y: 1 },
    Cell { x: -1, y: 0 },
    Cell { x: -1, y: -1 },
    Cell { x: 0, y: -1 },
];

fn hexagonal_turns() -> impl Iterator<Item = Turn> {
    (0..6).flat_map(|side| [2, 4].map(|apart| [HEXAGON[side], HEXAGON[(side + apart) % 6]]))
}

fn keeps_hexagonal_rule(turn: Turn, physics: &Physics) -> bool {
    let turned = |block: u16| -> u16 {
        let seen =
            block_offsets().filter(|cell| cell.x * cell.y >= 0 && block & block_bit(*cell) != 0);
        seen.map(|cell| block_bit(apply(turn, cell))).sum()
    };
    let tables = [0, 1].map(|time| physics.table(time));
    (0..512).all(|block| tables.iter().all(|table| table.next(block) == table.next(turned(block))))
}
