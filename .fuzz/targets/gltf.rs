//! glTF and GLB, which one reader tells apart by their bytes.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| softview_fuzz::load(data, &["m.glb"]));
