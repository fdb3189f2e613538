#![no_main]

libfuzzer_sys::fuzz_target!(|data: &str| oxfort_fuzz::ir_text(data));
