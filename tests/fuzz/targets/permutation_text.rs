#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| recre::fuzz::permutation_text(text));
