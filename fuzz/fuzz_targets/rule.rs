//! The rule parser: a rule's canonical spelling reads back as the same rule.
#![no_main]

use hashlife::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Rule>() {
        let again: Rule = rule.to_string().parse().unwrap();
        assert_eq!((again.to_string(), &again), (rule.to_string(), &rule));
    }
});
