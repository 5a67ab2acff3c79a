//! Whole runs, each in a new universe so that no result is known, on one thread and on all.

use std::collections::BTreeSet;

use criterion::{BatchSize, Criterion, SamplingMode};
use hashlife::{Control, Options, Pattern, Universe, format};

const RUNS: [(&str, &str); 6] = [
    ("breeder", "1e9"),
    ("breeder", "1e100"),
    ("primer", "1e6"),
    ("lidka", "30000"),
    ("puffer-train", "1e9"),
    ("soup", "4096"),
];

fn start(name: &str, threads: usize) -> Pattern {
    let universe = Universe::with_options(Options::default().threads(threads)).unwrap();
    match name {
        "soup" => universe.soup(1024, 1024, 0.5, 1, &Control::new()).unwrap(),
        _ => format::find_bundled(name).unwrap().load(&universe).unwrap(),
    }
}

pub fn benches(c: &mut Criterion) {
    let mut group = c.benchmark_group("runs");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, count) in RUNS {
        let generations = format::parse_count(count).unwrap();
        let run =
            |start: &mut Pattern| start.advance(generations.clone(), &Control::new()).unwrap();
        for threads in BTreeSet::from([1, Options::default_threads()]) {
            group.bench_function(format!("{name} to {count}/threads {threads}"), |b| {
                b.iter_batched_ref(|| start(name, threads), run, BatchSize::PerIteration);
            });
        }
    }
    group.finish();
}
