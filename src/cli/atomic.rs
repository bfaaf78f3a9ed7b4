//! Writes files that appear whole or not at all.
//!
//! The bytes go to a hidden file in the same folder, which then takes the real name in one step. A full disk or a
//! killed process therefore spares the old file. Nothing waits for the disk, so a power cut is not covered.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use tempfile::NamedTempFile;

/// A whole file that does not have its name yet. Dropping it removes it.
pub struct Staged<'a> {
    file: tempfile::TempPath,
    path: &'a Path,
}

impl<'a> Staged<'a> {
    /// Writes `parts`, one after another, beside `path`. Missing folders are made.
    pub fn new(path: &'a Path, parts: &[&[u8]]) -> anyhow::Result<Self> {
        let file = write_beside(path, parts).with_context(|| cannot_write(path))?;
        Ok(Self { file: file.into_temp_path(), path })
    }

    /// Gives the file its name, in place of any file that has it.
    pub fn commit(self) -> anyhow::Result<()> {
        self.file.persist(self.path).map_err(io::Error::from).with_context(|| cannot_write(self.path))
    }
}

/// Writes `bytes` under the first of `names` that is free, and returns that name. Nothing is overwritten.
#[cfg(any(feature = "window", test))]
pub fn write_new<P: AsRef<Path>>(names: impl IntoIterator<Item = P>, bytes: &[u8]) -> anyhow::Result<P> {
    for name in names.into_iter().filter(|name| name.as_ref().symlink_metadata().is_err()) {
        match Staged::new(name.as_ref(), &[bytes])?.file.persist_noclobber(&name).map_err(io::Error::from) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            result => return result.with_context(|| cannot_write(name.as_ref())).map(|()| name),
        }
    }
    anyhow::bail!("every name for the file is taken")
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn write_beside(path: &Path, parts: &[&[u8]]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    let old = path.symlink_metadata().ok();
    // Found out now rather than at the commit, when files that belong with this one may be in place already.
    if old.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Opened here rather than by `tempfile`, whose files only their owner may read.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".softview-").suffix(".tmp").make_in(folder, create)?;
    if let Some(old) = old.filter(fs::Metadata::is_file) {
        // Some file systems have no permissions to keep.
        let _ = file.as_file().set_permissions(old.permissions());
    }
    parts.iter().try_for_each(|part| file.as_file_mut().write_all(part))?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_stays_until_the_commit_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.png");
        fs::write(&path, "old").unwrap();
        drop(Staged::new(&path, &[b"dropped"]).unwrap());
        let staged = Staged::new(&path, &[b"ne", b"w"]).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        staged.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_takes_the_first_free_name() {
        let folder = tempfile::tempdir().unwrap();
        let names = || (1..).map(|number| folder.path().join(format!("{number}.png")));
        let [first, second] = [b"one", b"two"].map(|bytes| write_new(names(), bytes).unwrap());
        assert_eq!([fs::read(first).unwrap(), fs::read(second).unwrap()], [b"one", b"two"]);
    }
}
