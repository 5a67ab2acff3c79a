//! Each way of running by itself, since the race would pick one by the clock.

use std::time::Duration;

use ahash::AHashSet;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::engine::naive;
use crate::{Kernel, Options, Pattern, Point, Universe};

const RULES: [&str; 7] = [
    "Life",
    "B36/S23",
    "B2-a/S12",
    "B03/S23",
    "B245/S3H",
    "W110",
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAQ",
];
const GRIDS: [&str; 15] = [
    "Pw,h", "Pw,0", "P0,h", "Tw,h", "Tw,0", "T0,h", "Tw+7,h", "Tw,h-5", "Tw-61,h", "Kw*,h",
    "Kw,h*", "Kw*+1,h", "Kw,h*+1", "Cw,h", "Sw",
];
/// Around the sizes of words, tiles and margins.
const SIDES: [u32; 15] = [1, 2, 3, 19, 20, 21, 40, 62, 63, 124, 247, 248, 249, 497, 1500];

/// Blobs at some of the grid's corners, the middles of its edges, and the corners of its tiles.
fn scattered(universe: &Universe, rule: &Rule, blobs: &[(usize, usize, u64)]) -> Pattern {
    let grid = rule.grid().unwrap();
    let anchors = |length: u32, tile| {
        let length = i64::from(length);
        [0, length / 2, length, tile % (length + 1)].map(|place| place - length / 2)
    };
    let (columns, rows) = (anchors(grid.width(), 248), anchors(grid.height(), 20));
    let cells = blobs.iter().flat_map(|&(column, row, bits)| {
        let live = (0..64).filter(move |bit| bits >> bit & 1 == 1);
        live.map(move |bit| (columns[column] + bit % 8 - 4, rows[row] + bit / 8 - 4))
    });
    universe.from_cells(cells).unwrap().with_rule(rule.clone()).unwrap()
}

fn cell_set(cells: impl Iterator<Item = Point>) -> AHashSet<(i64, i64)> {
    cells.map(|cell| (cell.x.try_into().unwrap(), cell.y.try_into().unwrap())).collect()
}

fn run_one_way(start: &Pattern, generations: u32, on_board: bool) -> AHashSet<(i64, i64)> {
    let (machine, rule, control) = (start.universe().machine(), start.rule(), &Control::new());
    let grid = *rule.grid().unwrap();
    let way = Way::Leaps(Leaps::new(start.rooted(), rule, grid).into());
    let mut run = Bounded { grid, way, race: None, period: None };
    let mut done = BigUint::ZERO;
    while done < generations.into() {
        let (remaining, odd) = (&(generations - &done), done.bit(0));
        let step = Step { machine, rule, remaining, odd, pace: Duration::from_secs(9), control };
        assert!(!on_board || run.change_to_board(&step, usize::MAX) || start.is_empty());
        // A race that has only just begun changes nothing.
        run.race = Some(Race::new());
        done += run.stride(&step).unwrap();
    }
    cell_set(tree::cells(machine.store.nodes(), run.cells(machine).unwrap().tree()))
}

fn run_naively(start: &Pattern, generations: u32) -> AHashSet<(i64, i64)> {
    let next = |cells, done: u32| naive::step(&cells, start.rule(), done % 2 == 1);
    (0..generations).fold(cell_set(start.cells()), next)
}

proptest! {
    #![proptest_config(Config { cases: 250, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn both_ways_agree_with_the_naive_engine(
        rule in select(&RULES[..]),
        grid in select(&GRIDS[..]),
        [width, height] in [select(&SIDES[..]), select(&SIDES[..])],
        blobs in prop::collection::vec((0..4usize, 0..4usize, any::<u64>()), 1..4),
        generations in 1..90u32,
        kernel in select(Kernel::available()),
    ) {
        let grid = grid.replace('w', &width.to_string()).replace('h', &height.to_string());
        let universe = Universe::with_options(Options::default().threads(1).kernel(kernel)).unwrap();
        let start = scattered(&universe, &format!("{rule}:{grid}").parse().unwrap(), &blobs);
        let expected = run_naively(&start, generations);
        prop_assert!(run_one_way(&start, generations, true) == expected, "on a board");
        prop_assert!(run_one_way(&start, generations, false) == expected, "by leaps");
    }
}

#[test]
fn a_board_follows_a_pattern_out_of_its_window() {
    // These spaceships move a cell a generation, as fast as anything can.
    let photon = [(0, 0), (0, 1), (1, -1), (1, 2)];
    for grid in ["T0,9", "T9,0", "P0,9", "P3000", "T3000", "K3000*,3000", "S3000"] {
        for symmetry in crate::Symmetry::ALL {
            let start =
                Universe::new().unwrap().from_cells(photon).unwrap().transform(symmetry).unwrap();
            let start = start.with_rule(format!("B2/S:{grid}").parse().unwrap()).unwrap();
            assert!(
                run_one_way(&start, 1550, true) == run_naively(&start, 1550),
                "{grid} {symmetry:?}"
            );
        }
    }
}

#[test]
fn a_board_works_far_along_a_tube() {
    let glider =
        Universe::new().unwrap().from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap();
    for far in [-(1i64 << 50) - 3, (1 << 40) + 5] {
        let start = glider.shift(&Point::new(far, 0)).unwrap();
        let start = start.with_rule("Life:T0,9".parse().unwrap()).unwrap();
        assert_eq!(run_one_way(&start, 99, true), run_naively(&start, 99));
    }
}
