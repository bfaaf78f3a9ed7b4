//! OBJ with MTL. One input serves as both files, since each reader passes over the other's statements.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| softview_fuzz::load(data, &["m.obj", "m.mtl"]));
