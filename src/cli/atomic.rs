//! Writes files that appear whole or not at all.
//!
//! The bytes go to a temporary file in the same folder, which then takes the real name in one step. A full disk or a
//! killed process therefore spares the old file. Nothing waits for the disk, so a power cut is not covered.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempPath};

/// A whole file that does not have its name yet. Dropping it removes it.
pub struct Staged<'a> {
    path: &'a Path,
    file: Temporary,
}

enum Temporary {
    /// In no folder's listing, so that even a kill leaves nothing behind.
    #[cfg(target_os = "linux")]
    Unnamed(File),
    /// Under a hidden name, where the system has no unnamed files.
    Hidden(NamedTempFile),
}

impl<'a> Staged<'a> {
    /// Writes `parts`, one after another, beside `path`. Missing folders are made.
    pub fn new(path: &'a Path, parts: &[&[u8]]) -> Result<Self> {
        Ok(Self { path, file: write_beside(path, parts).with_context(|| cannot_write(path))? })
    }

    /// Gives the file its name, in place of any file that has it.
    pub fn commit(self) -> Result<()> {
        let hidden = self.file.into_hidden(folder_of(self.path));
        hidden.and_then(|hidden| Ok(hidden.persist(self.path)?)).with_context(|| cannot_write(self.path))
    }
}

/// Writes `bytes` under the first of `names` that is free, and returns that name. Nothing is overwritten.
#[cfg(any(feature = "window", test))]
pub fn write_new<P: AsRef<Path>>(names: impl IntoIterator<Item = P>, bytes: &[u8]) -> Result<P> {
    let write = |path: &Path| -> io::Result<()> {
        Ok(write_beside(path, &[bytes])?.into_hidden(folder_of(path))?.persist_noclobber(path)?)
    };
    for name in names.into_iter().filter(|name| name.as_ref().symlink_metadata().is_err()) {
        match write(name.as_ref()) {
            // Another process took the name meanwhile.
            Err(_) if name.as_ref().symlink_metadata().is_ok() => {}
            result => return result.with_context(|| cannot_write(name.as_ref())).map(|()| name),
        }
    }
    anyhow::bail!("every name for the file is taken")
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn write_beside(path: &Path, parts: &[&[u8]]) -> io::Result<Temporary> {
    fs::create_dir_all(folder_of(path))?;
    // A folder in the way or a name that is too long is found now, before any file that belongs with this one is
    // committed.
    let old = match path.symlink_metadata() {
        Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        old => old.ok(),
    };
    let temporary = Temporary::new(folder_of(path))?;
    if let Some(old) = old.filter(fs::Metadata::is_file) {
        // Some file systems have no permissions to keep.
        _ = temporary.file().set_permissions(old.permissions());
    }
    parts.iter().try_for_each(|part| temporary.file().write_all(part))?;
    Ok(temporary)
}

impl Temporary {
    fn new(folder: &Path) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(folder) {
            return Ok(Self::Unnamed(file));
        }
        Self::hidden(folder)
    }

    fn hidden(folder: &Path) -> io::Result<Self> {
        // Opened here rather than by `tempfile`, whose files only their owner may read.
        under_hidden_name(folder, |path| File::create_new(path)).map(Self::Hidden)
    }

    fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => file,
            Self::Hidden(file) => file.as_file(),
        }
    }

    /// Only a file that has a name can be renamed over another.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    fn into_hidden(self, folder: &Path) -> io::Result<TempPath> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => Ok(under_hidden_name(folder, |path| unnamed::link(&file, path))?.into_temp_path()),
            Self::Hidden(file) => Ok(file.into_temp_path()),
        }
    }
}

fn under_hidden_name<T>(folder: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".softview-").suffix(".tmp").make_in(folder, make)
}

/// Files opened with `O_TMPFILE`, as open(2) describes them.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    /// `None` if the file system has no such files, or `/proc` is not there to name one by.
    pub fn create(folder: &Path) -> Option<File> {
        let file = rustix::fs::open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(0o666));
        file.ok().map(File::from).filter(|file| handle(file).exists())
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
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
    fn a_hidden_file_is_committed_or_removed_as_well() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.png");
        let [dropped, kept] = [(); 2].map(|()| Temporary::hidden(folder.path()).unwrap());
        kept.file().write_all(b"new").unwrap();
        Staged { path: &path, file: kept }.commit().unwrap();
        drop(dropped);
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
