//! Rules from every family, on grids of every topology, against the naive engine.

use std::ops::Range;

use hashlife::{BigUint, Control, Engine, Error, Options, Pattern, Point, Universe};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::common::{GLIDER, seeded, universe};

/// Conditions for birth or survival, given the letters of each count.
fn conditions(letters: &'static [&'static str]) -> impl Strategy<Value = String> {
    let count = |(count, letters): (usize, &&str)| {
        let some = subsequence(letters.chars().collect::<Vec<_>>(), 0..=letters.len());
        let written = some.prop_map(move |some| format!("{count}{}", String::from_iter(some)));
        prop_oneof![Just(String::new()), written]
    };
    letters.iter().enumerate().map(count).collect::<Vec<_>>().prop_map(|parts| parts.concat())
}

/// A rule of any family. About half have B0.
pub fn any_rule() -> impl Strategy<Value = String> {
    const HENSEL: [&str; 9] =
        ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];
    let counted = |letters: &'static [&'static str], suffix: &'static str| {
        (conditions(letters), conditions(letters))
            .prop_map(move |(b, s)| format!("B{b}/S{s}{suffix}"))
    };
    prop_oneof![
        select(&["Life", "HighLife", "DayNight", "tlife", "AntiLife"][..]).prop_map(String::from),
        counted(&[""; 9], ""),
        counted(&[""; 7], "H"),
        counted(&[""; 5], "V"),
        counted(&HENSEL, ""),
        counted(&["", "", "omp", "omp", "omp", "", ""], "H"),
        "MAP([A-Za-z0-9+/]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})",
        (0..128).prop_map(|half| format!("W{}", 2 * half)),
    ]
}

pub fn any_grid(sides: Range<i64>) -> impl Strategy<Value = String> {
    (0..15, sides.clone(), sides, -60..60).prop_map(|(shape, w, h, shift)| match shape {
        0 => format!("P{w},{h}"),
        1 => format!("P{w},0"),
        2 => format!("P0,{h}"),
        3 => format!("T{w},{h}"),
        4 => format!("T{w},0"),
        5 => format!("T0,{h}"),
        6 => format!("T{w}{shift:+},{h}"),
        7 => format!("T{w},{h}{shift:+}"),
        8 => format!("K{w}*,{h}"),
        9 => format!("K{w},{h}*"),
        10 => format!("K{w}*+1,{h}"),
        11 => format!("K{w},{h}*+1"),
        12 => format!("C{w},{h}"),
        _ => format!("S{w}"),
    })
}

/// A soup around the origin, cut to the rule's grid.
fn soup(engine: Engine, rule: &str, side: u64, seed: u64) -> Pattern {
    let universe = Universe::with_options(Options::default().threads(1).engine(engine)).unwrap();
    let soup = universe.soup(side, side, 0.4, seed, &Control::new()).unwrap();
    let centred = soup.shift(&Point::new(side as i64 / -2, side as i64 / -2)).unwrap();
    centred.with_rule(rule.parse().unwrap()).unwrap()
}

fn after(pattern: &Pattern, generations: impl Into<BigUint>) -> Pattern {
    pattern.advance(generations, &Control::new()).unwrap()
}

fn agrees_with_naive(rule: &str, side: u64, seed: u64, stages: [u32; 2]) -> bool {
    let fast = after(&after(&soup(Engine::Auto, rule, side, seed), stages[0]), stages[1]);
    fast.same_cells(&after(&soup(Engine::Naive, rule, side, seed), stages[0] + stages[1]))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn on_the_unbounded_plane(rule in any_rule(), seed: u64, stages in [0..12u32, 0..20u32]) {
        prop_assert!(agrees_with_naive(&rule, 12, seed, stages));
    }

    #[test]
    fn on_bounded_grids(rule in any_rule(), grid in any_grid(1..30), seed: u64, stages in [0..12u32, 0..30u32]) {
        let rule = format!("{rule}:{grid}");
        prop_assert!(agrees_with_naive(&rule, 30, seed, stages));
    }

    #[test]
    fn on_tiny_grids_through_their_cycles(rule in any_rule(), grid in any_grid(1..5), seed: u64, late in 200..300u32) {
        prop_assume!(!grid.contains('0'));
        let rule = format!("{rule}:{grid}");
        prop_assert!(agrees_with_naive(&rule, 6, seed, [1, late]));
    }
}

fn glider_on(rule: &str) -> Pattern {
    universe().from_cells(GLIDER).unwrap().with_rule(rule.parse().unwrap()).unwrap()
}

#[test]
fn a_glider_comes_round_any_torus() {
    for side in [7u64, 64, 1000, 100_000, 2_000_000_000] {
        let glider = glider_on(&format!("Life:T{side}"));
        let laps = BigUint::from(10u32).pow(100) * (4 * side);
        assert!(after(&glider, laps + 1u32).same_cells(&after(&glider, 1u32)), "{side}");
    }
}

#[test]
fn a_glider_flies_far_along_a_tube() {
    let distance = BigUint::from(10u32).pow(20) * 30u32;
    for (rule, shift) in [
        ("Life:T0,30", Point::new(distance.clone(), 0)),
        ("Life:T30,0", Point::new(0, distance.clone())),
    ] {
        let glider = glider_on(rule);
        assert!(
            after(&glider, &distance * 4u32).same_cells(&glider.shift(&shift).unwrap()),
            "{rule}"
        );
    }
}

#[test]
fn a_glider_becomes_a_block_in_the_corner_of_a_vast_plane() {
    let end = |side: u32| {
        let end = after(&glider_on(&format!("Life:P{side}")), 10u64.pow(15));
        end.shift(&Point::new(-i64::from(side / 2), -i64::from(side / 2)))
            .unwrap()
            .cells()
            .collect::<Vec<_>>()
    };
    assert_eq!(end(20).len(), 4);
    assert_eq!(end(2_000_000_000), end(20));
}

#[test]
fn a_cancelled_run_on_a_grid_stops() {
    let control = Control::new();
    control.cancel();
    let chaos = soup(Engine::Auto, "Seeds:T100", 100, 1);
    assert!(matches!(chaos.advance(10u64.pow(15), &control), Err(Error::Cancelled)));
}
