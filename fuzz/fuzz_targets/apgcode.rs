//! The apgcode reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hashlife_fuzz::check_after("x", data);
});
