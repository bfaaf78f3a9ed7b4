//! Reading glTF and GLB, on files that the tests make.

#[path = "../common/mod.rs"]
mod common;

mod asset;
mod compression;
mod files;
mod geometry;
mod limits;
mod materials;
mod nodes;
mod pictures;
