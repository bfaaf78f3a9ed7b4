//! The models that PageUp and PageDown go through.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cli::discover::{models_in, natural_order};
use crate::cli::terminal;

/// Model files, one of which is current. It is empty for the built-in model.
#[derive(Debug, Default)]
pub struct Playlist {
    paths: Vec<PathBuf>,
    index: usize,
    /// Whether it is the folder around one file, which is listed anew for each step.
    follows_folder: bool,
}

impl Playlist {
    /// The files named and those in the folders named. A single file brings the others in its folder.
    pub fn new(arguments: &[PathBuf]) -> Result<Self> {
        let mut paths = Vec::new();
        for argument in arguments {
            if argument.metadata().with_context(|| argument.display().to_string())?.is_dir() {
                let before = paths.len();
                paths.extend(models_in(argument, usize::MAX).filter_map(|path| path.inspect_err(terminal::error).ok()));
                ensure!(paths.len() > before, "{}: there is no model in this folder", argument.display());
            } else {
                paths.push(argument.clone());
            }
        }
        if arguments.len() == 1 && paths == arguments {
            return Ok(Self::around(paths.remove(0)));
        }
        // A shell puts `m10.obj` before `m2.obj` when it expands `*.obj`.
        paths.sort_by(|a, b| natural_order(a, b));
        paths.dedup();
        Ok(Self { paths, index: 0, follows_folder: false })
    }

    /// A file among the other models in its folder.
    pub fn around(file: PathBuf) -> Self {
        let folder = file.parent().unwrap_or(Path::new(""));
        let listed = models_in(&Path::new(".").join(folder), 1).flatten();
        let mut paths: Vec<_> = listed.filter_map(|path| Some(folder.join(path.file_name()?))).collect();
        // The file may be hidden, or gone.
        let index = paths.binary_search_by(|path| natural_order(path, &file)).unwrap_or_else(|index| {
            paths.insert(index, file);
            index
        });
        Self { paths, index, follows_folder: true }
    }

    /// The current file.
    pub fn current(&self) -> Option<&Path> {
        self.paths.get(self.index).map(PathBuf::as_path)
    }

    /// The current file's number from 1, and how many there are.
    pub fn place(&self) -> (usize, usize) {
        (self.index + 1, self.paths.len())
    }

    /// Goes some files on, round from the last to the first. It is false if there is no other file.
    pub fn step(&mut self, steps: isize) -> bool {
        if self.follows_folder {
            *self = Self::around(self.paths.swap_remove(self.index));
        }
        let count = self.paths.len().max(1);
        self.index = (self.index as isize + steps).rem_euclid(count as isize) as usize;
        count > 1
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn folder() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("sub")).unwrap();
        for name in ["m10.obj", "m2.obj", "m1.obj", "m1.mtl", "sub/m0.obj"] {
            fs::write(folder.path().join(name), "").unwrap();
        }
        folder
    }

    fn visit(playlist: &mut Playlist, steps: &[isize]) -> String {
        let name = |&step: &isize| {
            playlist.step(step);
            playlist.current().unwrap().file_stem().unwrap().display().to_string()
        };
        steps.iter().map(name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn one_file_brings_its_folder_as_it_is_now() {
        let folder = folder();
        let mut playlist = Playlist::new(&[folder.path().join("m2.obj")]).unwrap();
        assert_eq!(playlist.place(), (2, 3));
        assert_eq!(visit(&mut playlist, &[1, 1, -1, -1]), "m10 m1 m10 m2");
        fs::rename(folder.path().join("m2.obj"), folder.path().join("m3.obj")).unwrap();
        assert_eq!(visit(&mut playlist, &[1, -1]), "m3 m1");
    }

    #[test]
    fn folders_and_several_files_go_in_natural_order() {
        let folder = folder();
        assert_eq!(visit(&mut Playlist::new(&[folder.path().into()]).unwrap(), &[0, 1, 1, 1]), "m1 m2 m10 m0");
        let files = ["m10.obj", "m2.obj"].map(|name| folder.path().join(name));
        assert_eq!(visit(&mut Playlist::new(&files).unwrap(), &[0, 1, 1]), "m2 m10 m2");
    }

    #[test]
    fn a_missing_file_or_an_empty_folder_is_refused_by_name() {
        let folder = tempfile::tempdir().unwrap();
        for path in [folder.path().join("gone.obj"), folder.path().into()] {
            let error = Playlist::new(std::slice::from_ref(&path)).unwrap_err();
            assert!(error.to_string().starts_with(path.to_str().unwrap()));
        }
    }
}
