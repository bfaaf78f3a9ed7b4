//! Writes a model's one triangle mesh in each format. Only OBJ and GLB hold its normals, which it must have.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use bytemuck::cast_slice;
use softview::glam::Vec3;
use softview::{Mesh, Model};

use crate::glb;

pub type Output = BufWriter<File>;

#[derive(Clone, Copy)]
pub struct Format {
    pub name: &'static str,
    pub extension: &'static str,
    write: fn(&Model, &mut Output) -> Result<()>,
}

pub const BINARY_PLY: Format = Format { name: "binary PLY", extension: "ply", write: binary_ply };
pub const GLB: Format = Format { name: "GLB", extension: "glb", write: glb::write };
pub const ALL: [Format; 6] = [
    Format { name: "OBJ", extension: "obj", write: obj },
    Format { name: "text STL", extension: "stl", write: text_stl },
    Format { name: "binary STL", extension: "stl", write: binary_stl },
    Format { name: "text PLY", extension: "ply", write: text_ply },
    BINARY_PLY,
    GLB,
];

impl Format {
    pub fn save(&self, model: &Model, path: &Path) -> Result<()> {
        let mut output = BufWriter::new(File::create(path).with_context(|| path.display().to_string())?);
        (self.write)(model, &mut output)?;
        Ok(output.flush()?)
    }
}

fn obj(model: &Model, output: &mut Output) -> Result<()> {
    let mesh = &model.meshes[0];
    write_vectors(output, "v ", &mesh.positions)?;
    write_vectors(output, "vn ", &mesh.normals)?;
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|vertex| vertex + 1);
        writeln!(output, "f {a}//{a} {b}//{b} {c}//{c}")?;
    }
    Ok(())
}

fn text_stl(model: &Model, output: &mut Output) -> Result<()> {
    writeln!(output, "solid model")?;
    for facet in facets(&model.meshes[0]) {
        write_vectors(output, "facet normal ", &facet[..1])?;
        writeln!(output, "outer loop")?;
        write_vectors(output, "vertex ", &facet[1..])?;
        writeln!(output, "endloop\nendfacet")?;
    }
    Ok(writeln!(output, "endsolid model")?)
}

fn binary_stl(model: &Model, output: &mut Output) -> Result<()> {
    output.write_all(&[0; 80])?;
    output.write_all(&(model.meshes[0].triangles().len() as u32).to_le_bytes())?;
    for facet in facets(&model.meshes[0]) {
        output.write_all(cast_slice(&facet))?;
        output.write_all(&[0; 2])?;
    }
    Ok(())
}

fn text_ply(model: &Model, output: &mut Output) -> Result<()> {
    let mesh = &model.meshes[0];
    write_ply_header(output, "ascii", mesh)?;
    write_vectors(output, "", &mesh.positions)?;
    Ok(mesh.triangles().iter().try_for_each(|[a, b, c]| writeln!(output, "3 {a} {b} {c}"))?)
}

fn binary_ply(model: &Model, output: &mut Output) -> Result<()> {
    let mesh = &model.meshes[0];
    write_ply_header(output, "binary_little_endian", mesh)?;
    output.write_all(cast_slice(&mesh.positions))?;
    for triangle in mesh.triangles() {
        output.write_all(&[3])?;
        output.write_all(cast_slice(triangle))?;
    }
    Ok(())
}

fn write_ply_header(output: &mut Output, encoding: &str, mesh: &Mesh) -> Result<()> {
    writeln!(output, "ply\nformat {encoding} 1.0\nelement vertex {}", mesh.positions.len())?;
    writeln!(output, "property float x\nproperty float y\nproperty float z\nelement face {}", mesh.triangles().len())?;
    Ok(writeln!(output, "property list uchar int vertex_indices\nend_header")?)
}

fn write_vectors(output: &mut Output, prefix: &str, vectors: &[Vec3]) -> Result<()> {
    Ok(vectors.iter().try_for_each(|Vec3 { x, y, z }| writeln!(output, "{prefix}{x} {y} {z}"))?)
}

/// Each triangle's normal, then its corners.
fn facets(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 4]> {
    mesh.triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        [(b - a).cross(c - a).normalize(), a, b, c]
    })
}
