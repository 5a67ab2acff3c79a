//! Each instruction set on a fresh soup, where nothing repeats and the time goes to stepping cells.

use criterion::{BatchSize, Criterion, Throughput};
use hashlife::{Control, Kernel, Options, Universe};

const SIDE: u64 = 512;
const GENERATIONS: u64 = 256;

/// Life has a kernel of its own, and every other rule is turned into a circuit.
const RULES: [(&str, &str); 3] =
    [("Life", "B3/S23"), ("DayNight", "B3678/S34678"), ("isotropic", "B3-k/S2-i34q")];

pub fn benches(c: &mut Criterion) {
    let control = Control::new();
    let mut group = c.benchmark_group("kernels");
    group.sample_size(20).throughput(Throughput::Elements(SIDE * SIDE * GENERATIONS));
    for kernel in Kernel::available() {
        for (name, rule) in RULES {
            let soup = || {
                let universe = Universe::with_options(Options::default().threads(1).kernel(kernel));
                let soup = universe.unwrap().soup(SIDE, SIDE, 0.5, 1, &control).unwrap();
                let soup = soup.with_rule(rule.parse().unwrap()).unwrap();
                // The first step makes the rule's circuit.
                soup.advance(1, &control).unwrap()
            };
            group.bench_function(format!("{}/{name}", kernel.name()), |b| {
                let step =
                    |soup: &mut hashlife::Pattern| soup.advance(GENERATIONS, &control).unwrap();
                b.iter_batched_ref(soup, step, BatchSize::PerIteration);
            });
        }
    }
    group.finish();
}
