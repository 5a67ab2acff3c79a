//! Benchmarks of loading.

pub fn benches(_: &mut criterion::Criterion) {}
