//! Every engine against the naive one, with thresholds so low that small patterns take the paths of
//! huge ones: all the threads at once, a collection at every chance, and constant changes of mind.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::tiles::Tiles;
use super::{Step, Stepper, Tuning, naive};
use crate::{Control, Engine, Error, Kernel, Options, Pattern, Point, Rule, Symmetry, Universe};

type Cells = BTreeSet<(i64, i64)>;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// It flies west.
const LIGHTWEIGHT: [(i64, i64); 9] =
    [(1, 0), (4, 0), (0, 1), (0, 2), (4, 2), (0, 3), (1, 3), (2, 3), (3, 3)];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2018), failure_persistence: None, ..Config::default() }
}

fn hasty(engine: Engine, threads: usize, collect_every: Option<u64>) -> Options {
    let first_review = Duration::from_micros(20);
    let tuning = Tuning {
        solo_rounds: 0,
        tasks_for_an_offer: 0,
        tiles_for_a_thread: 2,
        first_review,
        collect_every,
    };
    Options { tuning, ..Options::default().engine(engine).threads(threads) }
}

fn cells(pattern: &Pattern) -> Cells {
    pattern.cells().map(|cell| (cell.x.try_into().unwrap(), cell.y.try_into().unwrap())).collect()
}

fn naively(pattern: &Pattern, generations: u64) -> Cells {
    let (start, odd) = (cells(pattern).into_iter().collect(), pattern.generation().bit(0));
    let step = |cells, done| naive::step(&cells, pattern.rule(), odd ^ (done % 2 == 1));
    (0..generations).fold(start, step).into_iter().collect()
}

fn advance(pattern: &Pattern, generations: u64) -> Pattern {
    pattern.advance(generations, &Control::new()).unwrap()
}

fn soup(options: Options, (width, height): (u64, u64), seed: u64) -> Pattern {
    let soup =
        Universe::with_options(options).unwrap().soup(width, height, 0.4, seed, &Control::new());
    soup.unwrap().shift(&Point::new(seed as i8, (seed >> 8) as i8)).unwrap()
}

/// Two streams of ships that fly toward each other, `gap` cells apart across their way.
fn streams(universe: &Universe, diagonal: bool, spacings: &[i64], gap: i64, phase: u64) -> Pattern {
    let (ship, (dx, dy)) =
        if diagonal { (&GLIDER[..], (-1, -1)) } else { (&LIGHTWEIGHT[..], (1, 0)) };
    let places =
        spacings.iter().scan(10, |place, spacing| Some(std::mem::replace(place, *place + spacing)));
    let stream = places.flat_map(|k| ship.iter().map(move |(x, y)| (x + k * dx, y + k * dy)));
    let stream = universe.from_cells(stream).unwrap();
    let other =
        universe.from_cells(naively(&stream, phase)).unwrap().transform(Symmetry::Rot180).unwrap();
    stream.union(&other.shift(&Point::new(0, gap)).unwrap()).unwrap()
}

/// The cells after each of `steps` in turn.
fn by_tiles(start: &Pattern, steps: &[u64]) -> Cells {
    let (machine, rule, control) = (start.universe().machine(), start.rule(), &Control::new());
    let (mut tiles, mut done) = (Tiles::new(machine, start.tree(), 8).unwrap(), BigUint::ZERO);
    for &count in steps {
        let target = &done + count;
        while done < target {
            let (remaining, odd, pace) = (&(&target - &done), done.bit(0), Duration::from_secs(1));
            done += tiles.step(&Step { machine, rule, remaining, odd, pace, control }).unwrap();
        }
    }
    cells(&start.with_tree(tiles.cells(machine).unwrap()))
}

fn engines() -> impl Strategy<Value = Engine> {
    prop::sample::select(vec![Engine::Auto, Engine::HashLife, Engine::StreamLife])
}

fn threads() -> impl Strategy<Value = usize> {
    prop::sample::select(vec![1, 2, 3, 16])
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn collecting_at_every_chance_changes_no_cell(
        (engine, threads, seed) in (engines(), threads(), any::<u64>()),
        (size, generations) in ((1u64..40, 1u64..40), 1u64..70),
    ) {
        let soup = soup(hasty(engine, threads, Some(if threads > 3 { 7 } else { 1 })), size, seed);
        prop_assert_eq!(cells(&advance(&soup, generations)), naively(&soup, generations));
        prop_assert!(soup.is_empty() || soup.universe().stats().collections > 0);
    }

    #[test]
    fn tiles_match_the_naive_engine(
        (threads, kernel, seed) in (threads(), prop::sample::select(Kernel::available()), any::<u64>()),
        rule in prop::sample::select(vec!["B3/S23", "B36/S23", "B03/S23", "B2/S34H", "B3-k/S2-i34q"]),
        steps in prop::collection::vec(1u64..20, 1..5),
    ) {
        let soup = soup(hasty(Engine::Auto, threads, None).kernel(kernel), (12, 420), seed);
        let soup = soup.with_rule(rule.parse::<Rule>().unwrap()).unwrap();
        prop_assert_eq!(by_tiles(&soup, &steps), naively(&soup, steps.iter().sum()));
    }

    #[test]
    fn a_cancelled_run_carries_on(engine in engines(), threads in threads(), seed in any::<u64>(), delay in 0u64..3000) {
        let start = soup(hasty(engine, threads, None), (60, 60), seed);
        let (mut run, control) = (start.run(1500u32), Control::new());
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_micros(delay));
                control.cancel();
            });
            while !run.is_done() && run.step(&control).inspect_err(|e| assert!(matches!(e, Error::Cancelled))).is_ok() {}
        });
        let calm = soup(Options::default().engine(Engine::HashLife).threads(1), (60, 60), seed);
        let stop = run.pattern().unwrap();
        prop_assert!(stop.same_cells(&advance(&calm, stop.generation().try_into().unwrap())));
        while !run.is_done() {
            run.step(&Control::new()).unwrap();
        }
        prop_assert!(run.pattern().unwrap().same_cells(&advance(&calm, 1500)));
    }

    #[test]
    fn long_streams_match_hashlife(
        (threads, diagonal, collect) in (threads(), any::<bool>(), prop::option::of(50u64..500)),
        spacings in prop::collection::vec(12i64..90, 1..12),
        (gap, phase, generations) in (-80i64..80, 0u64..4, 1u64..3000),
        symmetry in prop::sample::select(Symmetry::ALL.to_vec()),
        (x, y) in (-60i64..60, -60i64..60),
    ) {
        let [layered, plain] = [hasty(Engine::StreamLife, threads, collect), hasty(Engine::HashLife, 1, None)].map(|options| {
            let start = streams(&Universe::with_options(options).unwrap(), diagonal, &spacings, gap, phase);
            let block = start.universe().from_cells([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]);
            let start = start.union(&block.unwrap()).unwrap();
            advance(&start.transform(symmetry).unwrap(), generations)
        });
        prop_assert!(layered.same_cells(&plain));
    }
}

#[test]
fn ships_pass_or_collide_alike_at_every_offset_and_phase() {
    let [layered, plain] = [Engine::StreamLife, Engine::HashLife]
        .map(|engine| Universe::with_options(hasty(engine, 1, None)).unwrap());
    for (diagonal, phase) in
        [false, true].into_iter().flat_map(|d| (0..4).map(move |phase| (d, phase)))
    {
        for gap in -30..=30 {
            let [a, b] = [&layered, &plain].map(|universe| {
                let far = streams(universe, diagonal, &[60, 23, 0], gap, phase);
                let start = far.shift(&Point::new(gap * 5, phase * 3)).unwrap();
                advance(&start.transform(Symmetry::ALL[gap.rem_euclid(8) as usize]).unwrap(), 500)
            });
            assert!(a.same_cells(&b), "diagonal {diagonal}, phase {phase}, gap {gap}");
        }
    }
}

#[test]
fn sleeping_tiles_wake_for_a_step_of_another_length() {
    let blinker = Universe::new().unwrap().from_cells([(0, 0), (1, 0), (2, 0)]).unwrap();
    assert_eq!(by_tiles(&blinker, &[1 << 60, 3, 16]), naively(&blinker, 1));
}

#[test]
fn streamlife_does_less_work_on_passing_streams() {
    let spacings: Vec<_> = (0..400).map(|i| 14 + (crate::tree::scramble(i) % 23) as i64).collect();
    let [layered, plain] = [Engine::StreamLife, Engine::HashLife].map(|engine| {
        let universe = Universe::with_options(hasty(engine, 1, None)).unwrap();
        let _ = advance(&streams(&universe, true, &spacings, 70, 1), 1 << 16);
        universe.stats().computed
    });
    assert!(layered * 3 < plain, "{layered} against {plain}");
}

#[test]
fn auto_changes_engine_and_keeps_the_cells() {
    let rule: Rule = "B34/S34".parse().unwrap();
    let [auto, plain] = [Engine::Auto, Engine::HashLife].map(|engine| {
        advance(&soup(hasty(engine, 2, None), (30, 30), 5).with_rule(rule.clone()).unwrap(), 2000)
    });
    assert!(auto.same_cells(&plain));
    assert_eq!(auto.universe().stats().engines[..2], ["hashlife", "tiles"]);
}

#[test]
fn a_tiny_cap_is_kept_and_changes_no_cell() {
    let roomy = advance(&soup(Options::default(), (240, 240), 3), 2000);
    for (engine, cap) in
        [(Engine::HashLife, 1 << 20), (Engine::StreamLife, 3 << 20), (Engine::Auto, 1 << 20)]
    {
        let tight = advance(&soup(hasty(engine, 2, None).memory(cap), (240, 240), 3), 2000);
        assert!(tight.same_cells(&roomy), "{engine:?}");
        let stats = tight.universe().stats();
        assert!(
            stats.peak_memory <= cap && (stats.collections > 0 || engine == Engine::Auto),
            "{stats:?}"
        );
    }
}

#[test]
fn the_universe_outlives_a_memory_error() {
    for engine in [Engine::Auto, Engine::HashLife] {
        let seeds = soup(hasty(engine, 1, None).memory(1 << 20), (20, 20), 1);
        let explosion = seeds.with_rule("B23/S23".parse().unwrap()).unwrap();
        let outcome = explosion.advance(1u64 << 40, &Control::new());
        assert!(matches!(outcome, Err(Error::Memory { .. })), "{outcome:?}");
        assert_eq!(cells(&advance(&seeds, 30)), naively(&seeds, 30));
    }
}
