//! Benchmarks: `cargo bench --bench criterion`, with a name such as `kernels` to run only some.

mod drawing;
mod loading;

fn main() {
    let mut criterion = criterion::Criterion::default().configure_from_args();
    loading::benches(&mut criterion);
    drawing::benches(&mut criterion);
    criterion.final_summary();
}
