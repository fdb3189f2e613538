#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| oxfort_fuzz::io::namelist(data));
