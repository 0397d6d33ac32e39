//! The quick JSON and YAML readers against the general ones.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    codegenie_sdk::testing::assert_readers_agree(text);
});
