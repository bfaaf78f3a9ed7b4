//! Reads Wavefront OBJ and its MTL material libraries.
//!
//! tobj is the parser. It refuses or misreads much of what exporters write, so the text is repaired on its way in:
//!
//! ```text
//!              ┌─ repair ─▶ tobj ─▶ parts ────────────┐
//! statements ──┤                                      ├─▶ meshes
//!              └─ libraries ─▶ tobj ─▶ materials ─────┘
//! ```

mod feed;
mod geometry;
mod libraries;
mod lines;
mod materials;
mod meshes;
mod mtl;
mod plain;
mod repair;
mod statement;

use std::io::Read;
use std::path::Path;

use super::{Context, Fault, LoadOptions, file};
use crate::{AlphaMode, Model};
use materials::Materials;

/// Where the text comes from. It is read more than once.
#[derive(Clone, Copy)]
enum Source {
    /// The context's file.
    File,
    Embedded {
        obj: &'static [u8],
        mtl: &'static [u8],
    },
}

impl Source {
    /// The OBJ text, for a reading that counts as progress.
    fn stream(self, context: &Context) -> Result<Box<dyn Read>, Fault> {
        match self {
            Self::File => Ok(Box::new(context.stream()?)),
            Self::Embedded { .. } => self.open(context),
        }
    }

    /// The OBJ text, for a reading that does not.
    fn open(self, context: &Context) -> Result<Box<dyn Read>, Fault> {
        match self {
            Self::File => Ok(Box::new(file::open(context.path())?)),
            Self::Embedded { obj, .. } => Ok(Box::new(obj)),
        }
    }
}

pub(super) fn read(context: &Context) -> Result<Model, Fault> {
    read_source(context, Source::File)
}

/// Reads a model and its one library, which names no textures, from the program's own bytes.
pub(super) fn read_embedded(obj: &'static [u8], mtl: &'static [u8]) -> Result<Model, Fault> {
    read_source(&Context::new(Path::new(""), &LoadOptions::default()), Source::Embedded { obj, mtl })
}

fn read_source(context: &Context, source: Source) -> Result<Model, Fault> {
    let (geometry, materials) = rayon::join(|| geometry::read(context, source), || materials::read(context, source));
    let ((parts, names), Materials { mut materials, images, by_name }) = (geometry?, materials?);
    let material_of = |name: Option<usize>| by_name.get(&name.map(|index| names[index].clone())).copied();
    let model = meshes::build(parts, &materials, material_of)?;

    // Some exporters mean `d` the other way round, and nobody means a model that cannot be seen.
    if model.meshes.iter().filter_map(|mesh| mesh.material).all(|index| materials[index].opacity == 0.0) {
        for material in materials.iter_mut().filter(|material| material.opacity == 0.0) {
            (material.opacity, material.alpha_mode) = (1.0, AlphaMode::Opaque);
        }
    }
    Ok(Model { materials, images, ..model })
}
