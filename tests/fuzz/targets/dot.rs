#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| recre::fuzz::dot(text));
