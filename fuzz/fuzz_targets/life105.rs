//! The Life 1.05 reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hashlife_fuzz::check_after("#Life 1.05\n", data);
});
