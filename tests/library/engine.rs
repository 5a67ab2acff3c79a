//! The fast engines against the naive one, and against known answers.

use hashlife::{BigInt, BigUint, Control, Engine, Kernel, Options, Point, Rule, Universe};
use proptest::prelude::*;

use crate::common::{GLIDER, advance, cells, naively, seeded, universe};

/// Life half the time, and otherwise any B/S rule that does not grow at the speed of light.
fn rule() -> impl Strategy<Value = Rule> {
    let digits = |mask: u16| {
        (0..9).filter(|n| mask >> n & 1 == 1).map(|n| n.to_string()).collect::<String>()
    };
    let any = (0u16..512, 0u16..512)
        .prop_map(move |(b, s)| format!("B{}/S{}", digits(b & !7), digits(s)));
    prop_oneof![Just("B3/S23".to_owned()), any].prop_map(|text| text.parse().unwrap())
}

fn options() -> impl Strategy<Value = Options> {
    let engines = prop::sample::select(vec![Engine::Auto, Engine::HashLife]);
    let threads = prop::sample::select(vec![1, 2, 16]);
    (engines, prop::sample::select(Kernel::available()), threads).prop_map(
        |(engine, kernel, threads)| {
            Options::default().engine(engine).kernel(kernel).threads(threads)
        },
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn soups_match_the_naive_engine(
        (options, rule, seed) in (options(), rule(), any::<u64>()),
        (width, height, x, y) in (1u64..50, 1u64..50, any::<i32>(), -70i32..70),
        generations in 0u64..140,
    ) {
        let soup = Universe::with_options(options).unwrap().soup(width, height, 0.4, seed, &Control::new());
        let soup = soup.unwrap().shift(&Point::new(x, y)).unwrap().with_rule(rule).unwrap();
        prop_assert_eq!(cells(&advance(&soup, generations)), cells(&naively(&soup, generations)));
    }

    #[test]
    fn two_advances_equal_their_sum(options in options(), seed in any::<u64>(), a in any::<u64>(), b in any::<u32>()) {
        let soup = Universe::with_options(options).unwrap().soup(12, 12, 0.5, seed, &Control::new()).unwrap();
        let (a, b) = (a >> 1 >> (seed % 60), u64::from(b) >> (seed % 29));
        let twice = advance(&advance(&soup, a), b);
        prop_assert!(twice.same_cells(&advance(&soup, a + b)));
        prop_assert_eq!(twice.generation(), &BigUint::from(a + b));
    }
}

#[test]
fn a_glider_flies_for_any_number_of_generations() {
    let glider = universe().from_cells(GLIDER).unwrap();
    for digits in [1, 19, 20, 1000, 9999] {
        let cells = BigUint::from(10u8).pow(digits) / 7u8;
        let later = glider.advance(&cells * 4u8, &Control::new()).unwrap();
        let cells = BigInt::from(cells);
        assert!(later.same_cells(&glider.shift(&Point::new(cells.clone(), cells)).unwrap()));
    }
}

#[test]
fn one_universe_runs_several_rules_in_turn() {
    let soup = universe().soup(30, 30, 0.4, 1, &Control::new()).unwrap();
    for rule in ["B3/S23", "B36/S23", "B3/S23", "B03/S23", "B3/S238"] {
        let soup = soup.with_rule(rule.parse().unwrap()).unwrap();
        for (start, count) in [(0u8, 1), (1, 1), (0, 37), (1, 37)] {
            let soup = soup.with_generation(start);
            assert_eq!(
                cells(&advance(&soup, count)),
                cells(&naively(&soup, count)),
                "{rule} from {start}"
            );
        }
    }
}

#[test]
fn a_deep_tree_needs_little_memory_on_any_number_of_threads() {
    let generations = BigUint::from(10u8).pow(400);
    let [roomy, tight] =
        [Options::default(), Options::default().memory(24 << 20).threads(16)].map(|options| {
            let breeder = hashlife::format::find_bundled("breeder").unwrap();
            let breeder = breeder.load(&Universe::with_options(options).unwrap()).unwrap();
            breeder.advance(generations.clone(), &Control::new()).unwrap()
        });
    assert!(tight.same_cells(&roomy));
    assert!(tight.universe().stats().collections > 0);
}
