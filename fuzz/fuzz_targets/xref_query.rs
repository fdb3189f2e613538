#![no_main]

libfuzzer_sys::fuzz_target!(|data: &str| oxfort_fuzz::xref_query(data));
