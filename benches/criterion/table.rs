//! The table of nodes: adding new ones, growth included, and finding those that it has.

use criterion::{BatchSize, Criterion, Throughput};
use hashlife::{Control, Options, Pattern, Universe};

fn universe() -> Universe {
    Universe::with_options(Options::default().threads(1)).unwrap()
}

/// A union with a pattern of another universe looks up each of its nodes, and does little else.
fn copy(pattern: &Pattern, into: &Universe) -> Pattern {
    into.empty().union(pattern).unwrap()
}

pub fn benches(c: &mut Criterion) {
    let mut group = c.benchmark_group("table");
    group.sample_size(20);
    // The first fits in the processor's cache, and the second does not.
    for side in [1024, 16_384] {
        let soup = std::cell::LazyCell::new(|| {
            universe().soup(side, side, 0.5, 1, &Control::new()).unwrap()
        });
        // No two of a soup's 16x16 leaves are alike, and a third as many nodes stand above them.
        group.throughput(Throughput::Elements((side / 16).pow(2) * 4 / 3));
        group.bench_function(format!("add/{side}"), |b| {
            let soup = &*soup;
            b.iter_batched_ref(universe, |fresh| copy(soup, fresh), BatchSize::PerIteration);
        });
        group.bench_function(format!("find/{side}"), |b| {
            let known = copy(&soup, &universe());
            b.iter(|| copy(&soup, known.universe()));
        });
    }
    group.finish();
}
