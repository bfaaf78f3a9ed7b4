//! PLY and STL files, as their specifications describe them and as programs really write them.

#[path = "../common/mod.rs"]
mod common;
mod ply_failures;
mod ply_geometry;
mod ply_looks;
mod stl;

use softview::Model;
use softview::glam::DVec3;

/// The corners of every triangle, in the file's coordinates.
fn triangles(model: &Model) -> Vec<[[f64; 3]; 3]> {
    let placed = model.instances.iter().flat_map(|instance| {
        let mesh = &model.meshes[instance.mesh];
        let place = |vertex: u32| instance.world_from_mesh.transform_point3(mesh.positions[vertex as usize].into());
        mesh.triangles().iter().map(move |triangle| triangle.map(place).map(|corner: DVec3| corner.to_array()))
    });
    placed.collect()
}

/// A text as editors, other systems and other locales save it. Its only full stops must be decimal points.
fn resaved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{text}");
    vec![
        ("UTF-8 with a byte-order mark", marked.clone().into()),
        ("UTF-16, little-endian", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16, big-endian", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("CR LF", text.replace('\n', "\r\n").into()),
        ("bare CR", text.replace('\n', "\r").into()),
        ("no final newline", text.trim_end().into()),
        ("blank lines", format!("\n{}", text.replace('\n', "\n\n")).into()),
        ("tabs and indents", text.replace(' ', "\t").replace('\n', " \n  ").into()),
        ("upper case", text.to_uppercase().into()),
        ("decimal commas", text.replace('.', ",").into()),
        ("exponents", text.replace(".5", ".50E+000").into()),
        ("comments", text.replace(".5\n", ".5 # note\n# another\n").into()),
        ("padding", format!("{text}\x1a\0\0\0").into()),
    ]
}

/// A text PLY file from its declarations, which are separated by `;`, and its records.
fn ply(declarations: &str, records: &str) -> String {
    format!("ply\nformat ascii 1.0\n{}\nend_header\n{records}\n", declarations.replace("; ", "\n"))
}

/// The same as a binary file. Each word of `records` is a type's letter and a value, as in `f1.5`.
fn binary_ply(big_endian: bool, declarations: &str, records: &str) -> Vec<u8> {
    let format = if big_endian { "binary_big_endian" } else { "binary_little_endian" };
    let mut file = ply(declarations, "").replace("ascii", format).into_bytes();
    file.pop();
    for word in records.split_whitespace() {
        let value: f64 = word[1..].parse().unwrap();
        let mut bytes = match &word[..1] {
            "b" => vec![value as i64 as u8],
            "s" => (value as i64 as u16).to_le_bytes().into(),
            "i" => (value as i64 as u32).to_le_bytes().into(),
            "l" => (value as i64).to_le_bytes().into(),
            "f" => (value as f32).to_le_bytes().into(),
            _ => value.to_le_bytes().into(),
        };
        if big_endian {
            bytes.reverse();
        }
        file.extend(bytes);
    }
    file
}

const XYZ: &str = "property float x; property float y; property float z";
const INDICES: &str = "property list uchar int vertex_indices";
/// The corners of a square, counter-clockwise.
const SQUARE: &str = "0 0 0\n1 0 0\n1 1 0\n0 1 0";
const SQUARE_TRIANGLES: [[[f64; 3]; 3]; 2] =
    [[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]], [[0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]];

#[track_caller]
fn load_ply(file: impl AsRef<[u8]>) -> Model {
    common::Folder::new().load("m.ply", file).unwrap()
}
