//! The oracle: one generation at a time, on a set of cells, with nothing clever.
//!
//! It shares the rule's table and the grid's description with the other engines, and nothing else.

use ahash::{AHashMap, AHashSet};

use crate::{Grid, Rule, Topology};

type Cell = (i64, i64);

/// The stored cells of the next generation.
pub(crate) fn step(cells: &AHashSet<Cell>, rule: &Rule, odd_generation: bool) -> AHashSet<Cell> {
    // Each live cell sets its bit in the nine blocks that hold it. Empty blocks stay dead.
    let mut blocks = AHashMap::<Cell, u16>::new();
    let mut show = |(x, y): Cell| {
        for (place, (dx, dy)) in block().enumerate() {
            *blocks.entry((x - dx, y - dy)).or_default() |= 0o400 >> place;
        }
    };
    for &cell in cells {
        show(cell);
        if let Some(grid) = rule.grid() {
            copies_past_edges(grid, cell).into_iter().for_each(&mut show);
        }
    }
    let table = rule.table(odd_generation);
    let inside = |cell| rule.grid().is_none_or(|grid| distance_outside(grid, cell) == 0);
    blocks
        .into_iter()
        .filter(|&(cell, block)| table.next(block) && inside(cell))
        .map(|(cell, _)| cell)
        .collect()
}

/// The offsets of a 3x3 block, in reading order.
fn block() -> impl Iterator<Item = Cell> {
    (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)))
}

fn distance_outside(grid: &Grid, (x, y): Cell) -> i64 {
    let along = |place: i64, first: i64, length: u32| match length {
        0 => 0,
        _ => (first - place).max(place - (first + i64::from(length) - 1)).max(0),
    };
    along(x, grid.left(), grid.width()).max(along(y, grid.top(), grid.height()))
}

/// Where `cell` is also seen, in the ring of cells just outside the grid.
fn copies_past_edges(grid: &Grid, cell: Cell) -> Vec<Cell> {
    let (width, height) = (i64::from(grid.width()), i64::from(grid.height()));
    let (x, y) = (cell.0 - grid.left(), cell.1 - grid.top());
    if ![0, width - 1].contains(&x) && ![0, height - 1].contains(&y) {
        return Vec::new();
    }
    let copies = match grid.topology() {
        Topology::Plane => Vec::new(),
        Topology::Sphere => {
            let far = 2 * width - 1;
            let sides = [(y, -1 - x), (-1 - y, x), (y, far - x), (far - y, x)];
            let corners =
                [(-1 - x, -1 - y), (far - x, -1 - y), (-1 - x, far - y), (far - x, far - y)];
            [sides, corners].concat()
        }
        Topology::Torus | Topology::KleinBottle | Topology::CrossSurface => {
            // The cell's place in the copy of the grid that is `right` across and `down` below.
            let copy = |right: i64, down: i64| {
                let (top, side) = (grid.horizontal, grid.vertical);
                let x = match top.twisted {
                    true if down % 2 != 0 => width - 1 - x - top.shift,
                    true => x,
                    false => x - down * top.shift,
                };
                let y = match side.twisted {
                    true if right % 2 != 0 => height - 1 - y - side.shift,
                    true => y,
                    false => y - right * side.shift,
                };
                (x + right * width, y + down * height)
            };
            // A shift can bring a copy from two grids away up to the ring.
            (-2..=2).flat_map(|right| (-2..=2).map(move |down| copy(right, down))).collect()
        }
    };
    let placed = copies.into_iter().map(|(x, y)| (x + grid.left(), y + grid.top()));
    placed.filter(|&copy| distance_outside(grid, copy) == 1).collect()
}
