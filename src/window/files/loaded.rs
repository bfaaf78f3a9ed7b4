//! Takes a path, and gives a model that is ready to draw, with what the window says about it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use softview::{Access, Cause, Error, LoadOptions, Model, Progress, Scene, Summary};

/// One version of one model.
pub struct Loaded {
    pub scene: Scene,
    pub summary: Summary,
    pub warnings: Vec<String>,
    /// Its own file, then those that it refers to. The built-in model has none.
    pub files: Vec<PathBuf>,
    /// Whether it is an OBJ file whose last line has no end. The other formats say how much is to come.
    ends_mid_line: bool,
}

/// Why there is no model.
pub struct Failure {
    /// The file and the cause, in one line.
    pub message: String,
    /// The files that were found, a change to any of which may mend it.
    pub files: Vec<PathBuf>,
}

impl Loaded {
    /// Reads a file, or takes the built-in model, on the threads of the calling pool.
    pub fn read(path: Option<&Path>, progress: &Progress) -> Result<Self, Failure> {
        // The window shows files only to their owner, so a model may refer to any.
        let options =
            LoadOptions { access: Access::Anywhere, progress: Some(progress.clone()), ..LoadOptions::default() };
        let model = path.map_or_else(|| Ok(Model::builtin()), |path| Model::load_with(path, &options));
        let model = model.map_err(|error| Failure { message: error.to_string(), files: error.files })?;

        let files = model.files.clone();
        let built =
            if progress.is_cancelled() { Err(Cause::Cancelled) } else { Self::new(model).map_err(Cause::Model) };
        let name = path.unwrap_or(Path::new(super::BUILT_IN)).display();
        built.map_err(|cause| Failure { message: format!("{name}: {cause}"), files })
    }

    /// Measures a model and prepares it.
    pub fn new(model: Model) -> Result<Self, Error> {
        let (summary, warnings, files) = (model.summary(), model.warnings.clone(), model.files.clone());
        let obj = files.first().filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("obj")));
        let ends_mid_line = obj.is_some_and(|path| last_byte(path).is_ok_and(|byte| !b"\r\n".contains(&byte)));
        Ok(Self { scene: Scene::new(model)?, summary, warnings, files, ends_mid_line })
    }

    /// Its own file.
    pub fn path(&self) -> Option<&Path> {
        self.files.first().map(PathBuf::as_path)
    }

    /// Whether this seems to be a new version of `old` whose writing has stalled. Half of a file can be a valid
    /// model: an OBJ file's vertices alone are a point cloud, and half of a texture is only a warning.
    pub fn seems_half_written(&self, old: &Self) -> bool {
        let counts = |Summary { triangles, lines, points, materials, textures, .. }: &Summary| {
            [*triangles, *lines, *points, *materials as u64, *textures as u64]
        };
        let has_less = counts(&self.summary).iter().zip(counts(&old.summary)).any(|(&new, old)| new < old);
        let lost_its_faces = self.summary.triangles == 0 && old.summary.triangles > 0;
        let is_newly_faulty = self.warnings.len() > old.warnings.len() || self.ends_mid_line && !old.ends_mid_line;
        lost_its_faces || has_less && is_newly_faulty
    }
}

/// A version is equal only to itself.
impl PartialEq for Loaded {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

fn last_byte(path: &Path) -> io::Result<u8> {
    let (mut file, mut byte) = (File::open(path)?, [0]);
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte).map(|()| byte[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_off_file_is_told_from_a_smaller_model() {
        let folder = tempfile::tempdir().unwrap();
        let version = |text: &str| {
            let path = folder.path().join("m.obj");
            std::fs::write(&path, format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n{text}")).unwrap();
            Loaded::read(Some(&path), &Progress::default()).ok().unwrap()
        };
        let whole = version("f 1 2 3\nf 2 4 3\n");
        assert!(version("").seems_half_written(&whole));
        assert!(version("f 1 2 3").seems_half_written(&whole));
        assert!(!version("f 1 2 3\n").seems_half_written(&whole));
        assert!(!version("f 1 2 3\nf 1 4 3").seems_half_written(&whole));
    }
}
