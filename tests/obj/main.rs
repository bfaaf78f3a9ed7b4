//! Reading OBJ and MTL, and through them the rules that all formats share.

#[path = "../common/mod.rs"]
mod common;
mod failures;
mod geometry;
mod materials;
mod references;
mod textures;

use common::Folder;
use softview::{LoadError, Model};

const CORNERS: &str = "v 0 0 0\nv 1.5 0 0\nv 0 1 0\n";
/// A triangle in the material `paint` of `m.mtl`.
const PAINTED: &str = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n";

fn try_load(text: impl AsRef<[u8]>) -> Result<Model, LoadError> {
    Folder::new().load("m.obj", text)
}

#[track_caller]
fn load(text: impl AsRef<[u8]>) -> Model {
    try_load(text).unwrap()
}

/// Loads [`PAINTED`] from `home`, a prefix of paths within the folder, with these statements for its material.
#[track_caller]
fn paint_in(folder: &Folder, home: &str, statements: &str) -> Model {
    folder.write(&format!("{home}m.mtl"), format!("newmtl paint\n{statements}\n"));
    folder.load(&format!("{home}m.obj"), PAINTED).unwrap()
}
