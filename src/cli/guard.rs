//! Keeps outputs off inputs and off each other, however their paths are spelled.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

/// Files that must not be written over.
#[derive(Debug, Default)]
pub struct Protected(HashSet<Identity>);

impl Protected {
    /// Adds those of `files` that exist.
    pub fn extend<P: AsRef<Path>>(&mut self, files: impl IntoIterator<Item = P>) {
        self.0.extend(files.into_iter().filter_map(|file| identity(file.as_ref())));
    }

    /// Fails if `output` is one of the files, or a link to one.
    pub fn check(&self, output: &Path) -> Result<()> {
        let is_input = existing(output).is_some_and(|identity| self.0.contains(&identity));
        ensure!(!is_input, "{} is an input, so it is not written over", output.display());
        Ok(())
    }
}

impl<P: AsRef<Path>> FromIterator<P> for Protected {
    fn from_iter<I: IntoIterator<Item = P>>(files: I) -> Self {
        let mut protected = Self::default();
        protected.extend(files);
        protected
    }
}

/// Whether writing to `output` would replace something.
pub fn exists(output: &Path) -> bool {
    existing(output).is_some()
}

fn existing(output: &Path) -> Option<Identity> {
    // `missing/../a.png` leads nowhere yet, but will once its folders are made.
    let climbs = output.components().any(|part| part == Component::ParentDir);
    if climbs { identity(&destination(output)) } else { identity(output) }
}

/// Where a file written to `output` lands once missing folders are made: an absolute path with no `..` and no linked
/// folder. A link in the last place stays, since it is the link that gets replaced.
pub fn destination(output: &Path) -> PathBuf {
    let mut folder = Path::new(".").canonicalize().unwrap_or_default();
    for part in output.parent().into_iter().flat_map(Path::components) {
        if part == Component::ParentDir {
            folder.pop();
        } else {
            folder.push(part);
            folder = folder.canonicalize().unwrap_or(folder);
        }
    }
    folder.join(output.file_name().unwrap_or_default())
}

/// The device and inode, which also see through mounts and file systems that ignore letter case.
#[cfg(unix)]
type Identity = (u64, u64);

#[cfg(unix)]
fn identity(file: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    file.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
type Identity = PathBuf;

#[cfg(not(unix))]
fn identity(file: &Path) -> Option<Identity> {
    file.canonicalize().ok()
}
