//! The macrocell reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hashlife_fuzz::check_after("[M2]\n", data);
});
