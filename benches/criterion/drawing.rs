//! Benchmarks of drawing.

pub fn benches(_: &mut criterion::Criterion) {}
