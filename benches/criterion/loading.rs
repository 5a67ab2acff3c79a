//! Benchmarks of reading and writing files.

use std::hint::black_box;
use std::io::{self, Write};

use criterion::{Criterion, SamplingMode, Throughput};
use flate2::{Compression, write::GzEncoder};
use hashlife::format::{self, Format, ReadOptions};
use hashlife::{Control, Pattern, Universe};

fn soup(side: u64) -> Pattern {
    Universe::new().unwrap().soup(side, side, 0.5, 1, &Control::new()).unwrap()
}

fn encode(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut text = Vec::new();
    format::write(pattern, format, &mut text, &Control::new()).unwrap();
    text
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Each read is from a file into a new universe, as in a run of the program.
fn read(c: &mut Criterion, name: &str, make: impl Fn() -> Vec<u8>) {
    let mut file = None;
    c.bench_function(&format!("loading/read/{name}"), |bencher| {
        let file = file.get_or_insert_with(|| {
            let mut file = tempfile::NamedTempFile::new().unwrap();
            file.write_all(&make()).unwrap();
            file
        });
        let (options, control) = (ReadOptions::default(), Control::new());
        bencher
            .iter(|| format::open(&Universe::new().unwrap(), &file, &options, &control).unwrap());
    });
}

pub fn benches(_: &mut Criterion) {
    // The largest files take a second each, so they get the fewest samples that are allowed.
    let c = &mut Criterion::default().sample_size(10).configure_from_args();

    // A soup's RLE has three bytes for every four cells.
    let sizes = [("10MB", 3630), ("100MB", 11_470)];
    for (size, side) in sizes {
        read(c, &format!("rle-{size}"), || encode(&soup(side), Format::Rle));
    }
    read(c, "macrocell", || encode(&soup(2048), Format::Macrocell));
    read(c, "macrocell-gzip", || gzip(&encode(&soup(2048), Format::Macrocell)));
    read(c, "glider", || format::find_bundled("glider").unwrap().text.into());
    read(c, "long-runs", || format!("x = 0, y = 0\n{}b999999999999o!", "9".repeat(30)).into());

    let mut group = c.benchmark_group("loading/write");
    group.sampling_mode(SamplingMode::Flat);
    let rle = sizes.map(|(size, side)| (format!("rle-{size}"), side, Format::Rle));
    for (name, side, format) in
        rle.into_iter().chain([("macrocell".into(), 2048, Format::Macrocell)])
    {
        let mut pattern = None;
        group.throughput(Throughput::Elements(side * side)).bench_function(name, |bencher| {
            let pattern = pattern.get_or_insert_with(|| soup(side));
            bencher.iter(|| {
                format::write(pattern, format, black_box(io::sink()), &Control::new()).unwrap()
            });
        });
    }
    group.finish();
}
