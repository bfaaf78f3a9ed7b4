//! What tests of model files share: a scratch folder to write them in.

#![allow(dead_code, reason = "each test program uses its own part")]

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use image::{DynamicImage, ImageFormat, RgbImage};
use softview::{LoadError, Model};

/// A folder that is removed when it is dropped.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Where `name` would be. The folder that holds it is made.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Writes a model and loads it.
    pub fn load(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Model, LoadError> {
        Model::load(self.write(name, bytes))
    }
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A PNG file of one pixel.
pub fn png(rgb: [u8; 3]) -> Vec<u8> {
    encode(RgbImage::from_pixel(1, 1, rgb.into()), ImageFormat::Png)
}

#[track_caller]
pub fn assert_says(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{message:?} does not say {part:?}");
}
