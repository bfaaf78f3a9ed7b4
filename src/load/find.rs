//! Finds the files that a model refers to, and decides whether they may be read.
//!
//! A name is tried as a path, and then by its last part beside the model and in `textures/` or `../textures/`.
//! Backslashes and letter case do not matter. What counts for [`Access`] is where a file lies once links are resolved.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Access, Cause, file};

/// No system has longer paths.
const LONGEST_NAME: usize = 4096;

/// A regular file that may be read. Two are equal if they are the same file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Found(PathBuf);

impl Found {
    /// Where it is, with links resolved.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

pub(super) struct Finder {
    /// The model's folder.
    home: PathBuf,
    /// The folders under which files may be read, with links resolved, or `None` for all.
    allowed: Option<Vec<PathBuf>>,
    /// The entries of each folder that has been searched, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
    /// Every file that a name has led to, whether or not it could be read.
    files: Vec<PathBuf>,
    listed: HashSet<PathBuf>,
}

impl Finder {
    pub fn new(model: &Path, access: &Access) -> Self {
        let allowed = match access {
            Access::Confined(folders) => Some(folders.iter().flat_map(fs::canonicalize).collect()),
            Access::Anywhere => None,
        };
        let (files, listed) = (vec![model.to_owned()], fs::canonicalize(model).into_iter().collect());
        let home = folder_of(model);
        Self { home: fs::canonicalize(home).unwrap_or(home.into()), allowed, listings: HashMap::new(), files, listed }
    }

    pub fn take_files(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.files)
    }

    /// The first place for `name` that holds a file that may be read, or else what is wrong with the first that
    /// holds anything.
    pub fn find(&mut self, referrer: &Path, name: &[u8]) -> Result<Found, Cause> {
        let mut refusal = None;
        for (folder, path) in self.places(referrer, name) {
            if let Some(path) = self.locate(folder, &path) {
                match self.admit(path) {
                    Ok(found) => return Ok(found),
                    Err(cause) => _ = refusal.get_or_insert(cause),
                }
            }
        }
        Err(refusal.unwrap_or(if str::from_utf8(name).is_ok() { Cause::NotFound } else { Cause::NameNotUtf8 }))
    }

    /// Where to look, in order: each a folder and a path from it.
    fn places(&self, referrer: &Path, name: &[u8]) -> Vec<(PathBuf, PathBuf)> {
        let name: Vec<u8> = name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect();
        let path = path_from_bytes(&name);
        let Some(file_name) = path.file_name().filter(|_| name.len() <= LONGEST_NAME) else { return Vec::new() };
        // Merely asking after `//host/share` would make Windows call that host.
        let is_remote = name.starts_with(b"//") || name.starts_with(b"/??/");
        let whole = if is_remote { Path::new(file_name) } else { &path };
        let mut places = Vec::new();
        for path in [whole, Path::new(file_name)] {
            places.extend([folder_of(referrer), &self.home].map(|folder| (folder.to_owned(), path.to_owned())));
        }
        places.extend(["textures", "../textures"].map(|folder| (self.home.clone(), Path::new(folder).join(file_name))));
        places.dedup();
        places
    }

    /// Follows `path` from `folder`, in whatever letter case each part exists.
    fn locate(&mut self, mut folder: PathBuf, path: &Path) -> Option<PathBuf> {
        for part in path {
            let exact = folder.join(part);
            folder = if exact.exists() { exact } else { folder.join(self.in_any_case(&folder, part)?) };
        }
        Some(folder)
    }

    fn in_any_case(&mut self, folder: &Path, name: &OsStr) -> Option<&OsString> {
        let listing = self.listings.entry(fs::canonicalize(folder).ok()?).or_insert_with(|| {
            let mut names: Vec<_> =
                fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.file_name()).collect();
            // Of names that differ only in case, the same one must win on every system.
            names.sort_unstable();
            names.into_iter().map(|name| (lower_case(&name), name)).collect()
        });
        listing.get(&lower_case(name))
    }

    fn admit(&mut self, path: PathBuf) -> Result<Found, Cause> {
        let real = fs::canonicalize(&path)?;
        file::regular_length(&real)?;
        if self.listed.insert(real.clone()) {
            self.files.push(path);
        }
        if self.may_read(&real) { Ok(Found(real)) } else { Err(Cause::NotAllowed { folder: folder_of(&real).into() }) }
    }

    fn may_read(&self, real: &Path) -> bool {
        let Some(allowed) = &self.allowed else { return true };
        // `../textures` is matched by name, not resolved: as a link, it could lead anywhere.
        let sibling = self.home.parent().and_then(|parent| real.strip_prefix(parent).ok()?.parent()?.iter().next());
        sibling.is_some_and(|folder| folder.eq_ignore_ascii_case("textures"))
            || allowed.iter().chain([&self.home]).any(|folder| real.starts_with(folder))
    }
}

impl Access {
    /// The folders that [`Access::Confined`] must list for all of a model's [`files`](crate::Model::files) to be read.
    pub fn needed_for(files: &[PathBuf]) -> Vec<PathBuf> {
        let Some((model, others)) = files.split_first() else { return Vec::new() };
        let finder = Finder::new(model, &Self::default());
        let refused = others.iter().flat_map(fs::canonicalize).filter(|real| !finder.may_read(real));
        let mut folders: Vec<PathBuf> = refused.map(|real| folder_of(&real).into()).collect();
        folders.sort_unstable();
        folders.dedup_by(|later, earlier| later.starts_with(earlier));
        folders
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Accents are composed, since macOS stores them apart from their letters. Bytes that are not UTF-8 are spelled out,
/// so that such names stay apart.
fn lower_case(name: &OsStr) -> String {
    let chunks = name.as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid().to_lowercase().nfc(), chunk.invalid().escape_ascii())).collect()
}

#[cfg(unix)]
fn path_from_bytes(name: &[u8]) -> PathBuf {
    <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

#[cfg(not(unix))]
fn path_from_bytes(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}
