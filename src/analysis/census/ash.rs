//! What a settled pattern consists of.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::analysis::cells::{Area, Cell};
use crate::analysis::{Cycle, Kind};
use crate::{Pattern, Point, Rect, Result};

/// A pattern at the generation at which it settled, and its objects.
#[derive(Clone, Debug)]
pub struct Ash {
    pattern: Pattern,
    objects: Vec<Object>,
}

/// One still life, oscillator or ship, as it is at the generation at which the pattern settled.
#[derive(Clone, Debug)]
pub struct Object {
    pub(super) cycle: Arc<Cycle>,
    /// All the objects of one ash share this.
    pub(super) origin: Arc<Point>,
    pub(super) cells: Vec<Cell>,
}

/// How many objects of one sort there are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The cycle of the first of them. Other ships of its sort may go other ways.
    pub cycle: Cycle,
    /// How many there are.
    pub count: u64,
}

impl Ash {
    pub(super) fn new(pattern: Pattern, mut objects: Vec<Object>) -> Self {
        objects.sort_by_cached_key(|object| Area::around(&object.cells).min);
        Self { pattern, objects }
    }

    /// The pattern. Its generation is the first from which every object runs as if it were alone.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The objects, in reading order of their top-left corners. Their cells add up to the pattern.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// The objects by apgcode, the commonest first. Those too large for a code go by kind and
    /// period.
    pub fn tally(&self) -> Vec<Tally> {
        let mut sorts = BTreeMap::new();
        for Object { cycle, .. } in &self.objects {
            let sort = sorts.entry((cycle.kind, &cycle.period, &cycle.apgcode));
            sort.or_insert_with(|| Tally { cycle: Cycle::clone(cycle), count: 0 }).count += 1;
        }
        let mut tally: Vec<_> = sorts.into_values().collect();
        tally.sort_by_key(|sort| Reverse(sort.count));
        tally
    }

    /// The pattern without its spaceships.
    ///
    /// # Errors
    /// If it does not fit in memory.
    pub fn without_ships(&self) -> Result<Pattern> {
        let ships = || self.objects.iter().filter(|object| object.cycle.kind == Kind::Spaceship);
        let Some(first) = ships().next() else { return Ok(self.pattern.clone()) };
        let cells = ships().flat_map(|ship| &ship.cells).map(|cell| (cell.x, cell.y));
        self.pattern.difference(&self.pattern.universe().from_cells(cells)?.shift(&first.origin)?)
    }
}

impl Object {
    /// What it is.
    pub fn cycle(&self) -> &Cycle {
        &self.cycle
    }

    /// Its live cells.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Point> {
        self.cells.iter().map(|cell| cell.seen_from(&self.origin))
    }

    /// Its bounding box.
    pub fn bounds(&self) -> Rect {
        let area = Area::around(&self.cells);
        let Point { x, y } = area.min.seen_from(&self.origin);
        Rect::new(x, y, area.size().x, area.size().y)
    }
}
