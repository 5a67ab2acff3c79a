//! Telling formats and encodings apart, gzip, and cutting streams.
#![no_main]

use std::io::{BufReader, Write};

use flate2::{Compression, write::GzEncoder};
use hashlife::format::{self, ReadOptions};
use hashlife::{Control, Options, Universe};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hashlife_fuzz::check(data);

    // Neither compression nor the size of the pieces that arrive may change the answer.
    let universe = Universe::with_options(Options::default().threads(1).memory(256 << 20)).unwrap();
    let read = |bytes: &[u8], piece: usize| {
        let input = BufReader::with_capacity(piece, bytes);
        let loaded =
            format::read(&universe, input, &ReadOptions::default(), &Control::new()).ok()?;
        Some((loaded.pattern.fingerprint().ok()?, loaded.pattern.rule().clone(), loaded.warnings))
    };
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(data).unwrap();
    if !data.starts_with(b"\x1f\x8b") {
        assert_eq!(read(data, 1 << 16), read(&encoder.finish().unwrap(), 1 << 16));
    }
    assert_eq!(read(data, 1 << 16), read(data, 1));

    let pieces: Vec<_> = format::split(data).map_while(Result::ok).collect();
    assert!(pieces.is_sorted_by_key(|piece| piece.line));
    assert!(pieces.iter().all(|piece| !piece.text.is_empty()));
});
