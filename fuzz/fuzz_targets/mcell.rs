//! The MCell reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hashlife_fuzz::check_after("#MCell 4.20\n", data);
});
