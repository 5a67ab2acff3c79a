//! The census on a finite grid, where a pattern has settled when it repeats as a whole.
//!
//! Clusters are unfolded across the joined edges and tried on the open plane. Those that are not
//! periodic there, because they lean on an edge or go all the way round, make one object without a
//! code.

use ahash::AHashSet;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::ash::{Ash, Object};
use super::bodies::{Body, Catalogue};
use super::encounters::TOUCH;
use super::room::Room;
use super::whole;
use crate::analysis::cells::{self, Cell};
use crate::analysis::orbit::Budget;
use crate::analysis::walk::Walk;
use crate::analysis::{Cycle, IdentifyOptions, Verdict, verify_period};
use crate::{Control, Grid, Pattern, Point, Result};

/// An ash of a longer period is not split, since every generation of the period is checked.
const MAX_PERIOD: u64 = 1 << 16;

/// Periods of up to this are looked for, however soon the pattern must settle.
pub(super) const MIN_SEARCH: u64 = 1 << 10;

pub(super) fn census(
    pattern: &Pattern,
    grid: &Grid,
    limit: u64,
    room: &mut Room,
    control: &Control,
) -> Result<Option<Ash>> {
    let search = IdentifyOptions::default().max_period(limit.max(MIN_SEARCH));
    let Some((ash, cycle)) = whole::first_repeat(pattern, &search, limit, control)? else {
        return Ok(None);
    };
    room.make_for(&ash)?;
    let objects = objects(&ash, cycle, grid, control)?;
    Ok(Some(Ash::new(ash, objects)))
}

/// The objects of `ash`, which repeats as a whole.
pub(super) fn objects(
    ash: &Pattern,
    cycle: Cycle,
    grid: &Grid,
    control: &Control,
) -> Result<Vec<Object>> {
    if ash.is_empty() {
        return Ok(Vec::new());
    }
    let parts = match cycle.period.to_u64().filter(|&period| period <= MAX_PERIOD) {
        Some(period) => separate(ash, grid, period, control)?,
        None => None,
    };
    parts.map_or_else(|| Ok(vec![whole::object(ash, cycle, Point::default())?]), Ok)
}

/// The objects of `ash`, if they can be shown to run independently through its whole `period`.
fn separate(
    ash: &Pattern,
    grid: &Grid,
    period: u64,
    control: &Control,
) -> Result<Option<Vec<Object>>> {
    let origin = Point::default();
    let mut catalogue = Catalogue::new(ash)?;
    // The bodies' clock starts on an even generation.
    let wait = u32::from(ash.generation().bit(0));
    let start = -i128::from(wait);
    let cells = cells::list(&ash.advance(wait, control)?, &origin)?;
    let bodies = find_bodies(&cells, grid, period, &mut catalogue, control)?;
    let (ships, mut named): (Vec<_>, Vec<_>) = bodies.into_iter().partition(Body::moves);

    let fixed_at = |time: i128| {
        let cells =
            named.iter().flat_map(|body| body.cells(time)).filter_map(|cell| source(grid, cell));
        ash.universe().from_cells(cells.map(|cell| (cell.x, cell.y)))
    };
    let rest = ash.difference(&fixed_at(start)?)?;
    let (mut all_now, mut rest_now) = (ash.clone(), rest.clone());
    let [mut all_walk, mut rest_walk] = [ash, &rest].map(|start| Walk::new(start, control));
    let mut rest_is_ships = true;
    for time in start..start + i128::from(period) {
        let count = |bodies: &[Body]| {
            BigUint::from(bodies.iter().map(|it| it.phase(time).len()).sum::<usize>())
        };
        if all_now.population()? != rest_now.population()? + count(&named)
            || !rest_now.union(&fixed_at(time)?)?.same_cells(&all_now)
        {
            return Ok(None);
        }
        rest_is_ships &= rest_now.population()? == count(&ships);
        all_now = all_walk.on(1u32)?;
        rest_now = if named.is_empty() { all_now.clone() } else { rest_walk.on(1u32)? };
    }
    let Verdict::Holds { cycle, .. } = verify_period(&rest, period, control)? else {
        return Ok(None);
    };

    if rest_is_ships {
        named.extend(ships);
    }
    let mut objects = catalogue.objects(&named, start, &origin)?;
    for object in &mut objects {
        object.cells = object.cells.iter().filter_map(|&cell| source(grid, cell)).collect();
    }
    if !rest_is_ships {
        objects.push(whole::object(&rest, cycle, origin)?);
    }
    Ok(Some(objects))
}

/// The clusters that are periodic on the open plane. One that is not reaches further, and is tried
/// again.
fn find_bodies(
    cells: &[Cell],
    grid: &Grid,
    period: u64,
    catalogue: &mut Catalogue,
    control: &Control,
) -> Result<Vec<Body>> {
    let (mut bodies, mut restless) = (Vec::new(), Vec::new());
    for reach in [TOUCH, 4, 8] {
        let far_reaching: AHashSet<Cell> = restless.iter().copied().collect();
        let reach_of = |cell| if far_reaching.contains(&cell) { reach } else { TOUCH };
        let mut unseen: AHashSet<Cell> = cells.iter().copied().collect();
        let mut budget = Budget(16 * cells.len() as u64 + (1 << 20));
        bodies.clear();
        for seed in std::mem::take(&mut restless).into_iter().chain(cells.iter().copied()) {
            if !unseen.remove(&seed) {
                continue;
            }
            control.check()?;
            let cluster = unfold(seed, grid, &mut unseen, reach_of);
            match catalogue.body(&cluster, period as usize, &mut budget)? {
                Some(body) => bodies.push(body),
                None => restless.extend(cluster.into_iter().filter_map(|cell| source(grid, cell))),
            }
        }
        if restless.is_empty() {
            break;
        }
    }
    Ok(bodies)
}

/// The sorted cluster of `seed`, laid flat: its cells past a joined edge lie outside the grid.
fn unfold(
    seed: Cell,
    grid: &Grid,
    unseen: &mut AHashSet<Cell>,
    reach_of: impl Fn(Cell) -> i64,
) -> Vec<Cell> {
    let mut cluster = vec![(seed, reach_of(seed))];
    let mut next = 0;
    while let Some(&(cell, reach)) = cluster.get(next) {
        for offset in (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| Cell::new(x, y)))
        {
            if let Some(real) = source(grid, cell.plus(offset)).filter(|real| unseen.remove(real)) {
                cluster.push((cell.plus(offset), reach_of(real)));
            }
        }
        next += 1;
    }
    let mut cells: Vec<Cell> = cluster.into_iter().map(|(cell, _)| cell).collect();
    cells.sort_unstable();
    cells
}

fn source(grid: &Grid, cell: Cell) -> Option<Cell> {
    grid.source(cell.x, cell.y).map(|(x, y)| Cell::new(x, y))
}
