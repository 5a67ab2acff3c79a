//! The number parsers agree with each other, with their own output and with the standard library.
#![no_main]

use hashlife::format::{parse_count, parse_integer, parse_list};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let integer = parse_integer(text).ok();
    if let Ok(plain) = text.parse::<i128>() {
        assert_eq!(integer, Some(plain.into()));
    }
    if let Some(value) = &integer {
        assert_eq!(&parse_integer(&value.to_string()).unwrap(), value);
    }
    assert_eq!(parse_count(text).ok(), integer.and_then(|value| value.try_into().ok()));
    if let Ok(list) = parse_list(text) {
        assert_eq!(list.len(), text.split(',').count());
    }
});
