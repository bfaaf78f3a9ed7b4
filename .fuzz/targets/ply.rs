//! PLY, text and binary.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| softview_fuzz::load(data, &["m.ply"]));
