//! Reads a model file into a [`Model`].
//!
//! A reader is a function from a [`Context`] to a model, and [`FORMATS`] picks one by the file's extension. What all
//! formats need is done around it: opening files, finding the ones referred to, decoding images, and checking the
//! result.

mod builtin;
mod context;
mod decode;
mod error;
mod file;
mod find;
mod gltf;
mod images;
mod joiner;
mod memory;
mod obj;
mod options;
mod origin;
mod ply;
mod polygon;
mod scanner;
mod stl;
mod text;

use std::path::Path;

pub use error::{Cause, LoadError};
pub use options::{Access, LoadOptions, Progress};
pub use text::printable;

use crate::Model;
use context::Context;
use error::Fault;

/// Fills in all of a model but its `warnings` and `files`, which the context collects.
type Reader = fn(&Context) -> Result<Model, Fault>;

/// Each extension, in lower case, and its reader.
#[rustfmt::skip]
const FORMATS: &[(&str, Reader)] = &[
    ("obj", obj::read),
    ("glb", gltf::read),
    ("gltf", gltf::read),
    ("ply", ply::read),
    ("stl", stl::read),
];

impl Model {
    /// Reads a model file, and the materials and textures that it refers to in and under its folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// Reads a model file, with a choice of what it may refer to and a way to watch or cancel.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let context = Context::new(path, options);
        let result = read(&context);
        // A reader may have taken a cancellation or a spent budget for a fault in a file.
        let result = context.progress(1.0).and(result);
        options.progress.iter().for_each(|progress| progress.advance_to(1.0));
        let (warnings, files) = context.finish();
        match result {
            Ok(model) => Ok(Self { warnings, files, ..model }),
            Err(Fault { line, cause }) => Err(LoadError { file: path.into(), line, cause, files }),
        }
    }

    /// The extensions of the formats that are read, in lower case and without the dot.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|&(extension, _)| extension)
    }

    /// Whether `path` ends in one of [`extensions`](Self::extensions), in any letter case.
    pub fn has_extension(path: impl AsRef<Path>) -> bool {
        reader_for(path.as_ref()).is_some()
    }
}

fn reader_for(path: &Path) -> Option<Reader> {
    let extension = path.extension()?;
    FORMATS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|&(_, reader)| reader)
}

fn read(context: &Context) -> Result<Model, Fault> {
    context.charge(file::regular_length(context.path())?)?;
    let reader = reader_for(context.path()).ok_or(Cause::UnknownFormat)?;
    let model = reader(context)?;
    model.validate()?;
    Ok(model)
}
