//! The RLE reader, from the middle of its header on.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hashlife_fuzz::check_after("x = 3, y = 3", data);
});
