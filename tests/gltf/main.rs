//! Reading glTF and GLB, on files that the tests make.

mod asset;
mod compression;
mod files;
mod geometry;
mod limits;
mod materials;
mod nodes;
