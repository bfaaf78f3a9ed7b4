//! Writes solids as the text of an OBJ file and its MTL.

use std::fmt::{self, Write};

use glam::DVec3;

use crate::paint::Paint;
use crate::solid::Solid;

const HEADER: &str = "# Made by `cargo run --example lighthouse`.";

/// The paints in use, in the order of their names.
fn paints(solids: &[Solid]) -> Vec<Paint> {
    let mut paints: Vec<Paint> = solids.iter().map(|solid| solid.paint).collect();
    paints.sort_by_key(|paint| paint.name);
    paints.dedup();
    paints
}

/// Three numbers, rounded and without trailing zeros.
fn numbers(vector: DVec3, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns −0 into 0.
    let [x, y, z] = vector.to_array().map(|value| (value * scale).round() / scale + 0.0);
    format!("{x} {y} {z}")
}

pub fn obj(solids: &[Solid], library: &str) -> Result<String, fmt::Error> {
    let mut text = format!("{HEADER}\nmtllib {library}\n");
    let (mut first_vertex, mut normals) = (1, 0);
    for paint in paints(solids) {
        writeln!(text, "o {0}\nusemtl {0}", paint.name)?;
        for solid in solids.iter().filter(|solid| solid.paint == paint) {
            for (&position, &tint) in solid.positions.iter().zip(&solid.tints) {
                writeln!(text, "v {} {}", numbers(position, 4), numbers(tint.min(DVec3::ONE), 2))?;
            }
            for face in &solid.faces {
                let mut normal = String::new();
                if solid.faceted {
                    writeln!(text, "vn {}", numbers(solid.area(face).normalize(), 2))?;
                    normals += 1;
                    normal = format!("//{normals}");
                }
                let corners: Vec<_> = face.iter().map(|corner| format!("{}{normal}", first_vertex + corner)).collect();
                writeln!(text, "f {}", corners.join(" "))?;
            }
            first_vertex += solid.positions.len();
        }
    }
    Ok(text)
}

pub fn mtl(solids: &[Solid]) -> Result<String, fmt::Error> {
    let colour = |hex: u32| numbers(DVec3::from([16, 8, 0].map(|shift| f64::from(hex >> shift & 0xff))) / 255.0, 3);
    let mut text = format!("{HEADER}\n");
    for paint in paints(solids) {
        writeln!(text, "\nnewmtl {}\nKd {}", paint.name, colour(paint.colour))?;
        if paint.emission != 0 {
            writeln!(text, "Ke {}", colour(paint.emission))?;
        }
    }
    Ok(text)
}
