//! Damages a small file of each format in many seeded ways. Each must give a model or a one-line error.

mod common;

use std::panic::{AssertUnwindSafe, catch_unwind};

use base64::prelude::{BASE64_STANDARD, Engine};
use common::{Folder, png};
use fastrand::Rng;
use softview::{Model, Scene};

const ROUNDS: u64 = 1000;

/// Words on which readers' arithmetic and splitting tend to fail.
const WORDS: &str = "0 1 2 3 -1 -9 255 65536 2147483647 4294967295 4294967296 6148914691236517206 \
    18446744073709551615 1e38 1e308 1e-320 nan inf 1.#IND / // \\ # , - \" null [] {} \r \0 \u{1b} \u{a0} \u{feff}";

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let start = rng.usize(..=bytes.len());
    let end = bytes.len().min(start + rng.usize(..24));
    let words: Vec<_> = WORDS.split(' ').collect();
    let word = words[rng.usize(..words.len())].bytes();
    match rng.u8(..10) {
        0 => bytes.truncate(start),
        1 => drop(bytes.drain(start..end)),
        2 => {
            let (at, copy) = (rng.usize(..=bytes.len()), bytes[start..end].to_vec());
            bytes.splice(at..at, copy);
        }
        3 => drop(bytes.splice(start..start, word)),
        4 => bytes[start..end].iter_mut().take(4).for_each(|byte| *byte = 0xff),
        5 => bytes[start..end].iter_mut().take(1).for_each(|byte| *byte = rng.u8(..)),
        // Changing a number leaves the syntax whole, so the damage reaches further.
        _ => {
            let first = start + bytes[start..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let length = bytes[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            bytes.splice(first..first + length, word);
        }
    }
}

/// Loads the first of `files` again and again, with one of them damaged each time.
fn survive(files: &[(&str, &[u8])]) {
    let folder = Folder::new();
    let paths: Vec<_> = files.iter().map(|(name, bytes)| folder.write(name, bytes)).collect();
    assert_eq!(Model::load(&paths[0]).unwrap().warnings, [""; 0]);
    let mut loaded = 0;
    for seed in 0..ROUNDS {
        let rng = &mut Rng::with_seed(seed);
        let (name, whole) = files[rng.usize(..files.len())];
        let mut bytes = whole.to_vec();
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut bytes, rng));
        folder.write(name, &bytes);
        let outcome = catch_unwind(AssertUnwindSafe(|| match Model::load(&paths[0]) {
            Ok(model) => {
                loaded += 1;
                let warnings = model.warnings.concat();
                _ = model.summary();
                Scene::new(model).map_or_else(|error| error.to_string(), |_| warnings)
            }
            Err(error) => error.to_string(),
        }));
        let is_sound = outcome.is_ok_and(|message| !message.contains(char::is_control));
        assert!(is_sound, "seed {seed}, {name}: {}", bytes.escape_ascii());
        folder.write(name, whole);
    }
    assert!((1..ROUNDS).contains(&loaded), "the damage is too light or too heavy: {loaded} files loaded");
}

#[test]
fn damaged_obj() {
    let obj = "mtllib m.mtl\nv 0 0 0 1 0 0\nv 2 0 0 0 1 0\nv 1 1 0 0 0 1\nv 2 2 0 1 1 1\nv 0 2 1 0 0 0\nvt 0 0\nvt 1 1\n\
        vn 0 0 1\nusemtl a\nf 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1\nusemtl b\nf -1//1 -2//1 \\\n-3//1\nl 1 2 3\np 4\n";
    let mtl = "newmtl a\nKd 1 0.5 0\nmap_Kd -s 2 2 1 -o 1 -clamp on t.png\nmap_d t.png\nnewmtl b\nKe 1\nd 0.5\nTr 1\n";
    survive(&[("m.obj", obj.as_bytes()), ("m.mtl", mtl.as_bytes()), ("t.png", &png([1, 2, 3]))]);
}

const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

fn triangle_bytes() -> Vec<u8> {
    TRIANGLE.map(f32::to_le_bytes).concat()
}

#[test]
fn damaged_stl() {
    let facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 1e1 0\nendloop\nendfacet\n";
    survive(&[("m.stl", format!("solid a\n{facet}endsolid a\nsolid b\n{facet}endsolid b\n").as_bytes())]);
    let facet = [&[0; 12], &triangle_bytes()[..], &[0; 2]].concat();
    survive(&[("m.stl", &[&[b' '; 80][..], &2u32.to_le_bytes(), &facet, &facet].concat())]);
}

#[test]
fn damaged_ply() {
    let header = |format: &str, more: &str| {
        format!(
            "ply\nformat {format} 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n{more}\
            element face 1\nproperty list uchar int vertex_indices\n\
            element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
        )
    };
    let colours = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    let text = header("ascii", colours) + "0 0 0 255 0 0\n1 0 0 0 255 0\n0 1 0 0 0 255\n4 0 1 2 1\n4 0 1 2 -1\n";
    survive(&[("m.ply", text.as_bytes())]);
    let lists = [0, 1, 2, 3, 0, 1, 2].map(i32::to_le_bytes).concat();
    survive(&[("m.ply", &[header("binary_little_endian", "").as_bytes(), &triangle_bytes(), &[3], &lists].concat())]);
}

#[test]
fn damaged_gltf() {
    let json = |uri: &str| {
        r#"{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
        "nodes":[{"children":[1,2],"scale":[1,-2,1]},{"mesh":0,"rotation":[0,0,0,1]},{"mesh":0,"weights":[1]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":0},"indices":1,"mode":4,"material":0,
        "targets":[{"POSITION":2}]}]}],"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1]}}],
        "accessors":[{"bufferView":0,"byteOffset":0,"componentType":5126,"count":3,"type":"VEC3"},
        {"bufferView":1,"componentType":5121,"count":3,"type":"SCALAR"},{"componentType":5126,"count":3,"type":"VEC3",
        "sparse":{"count":2,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}}],
        "bufferViews":[{"buffer":0,"byteLength":36,"byteStride":12},{"buffer":0,"byteOffset":36,"byteLength":3}],
        "buffers":[{URI"byteLength":40}]}"#
            .replace("URI", uri)
    };
    let buffer = [triangle_bytes(), vec![0, 1, 2, 0]].concat();
    let uri = format!(r#""uri":"data:application/octet-stream;base64,{}","#, BASE64_STANDARD.encode(&buffer));
    survive(&[("m.gltf", json(&uri).as_bytes())]);

    let json = format!("{:1000}", json(""));
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + buffer.len()), word(json.len()), *b"JSON"];
    survive(&[("m.glb", &[header.as_flattened(), json.as_bytes(), &word(buffer.len()), b"BIN\0", &buffer].concat())]);
}
