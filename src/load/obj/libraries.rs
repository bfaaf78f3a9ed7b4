//! Opens the material libraries that an OBJ file names, and looks materials up in them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::mtl::{self, Definition, Library};
use super::statement::{self, readings};
use crate::load::find::Found;
use crate::load::{Cause, Context, Fault, text};

/// The definitions of all libraries. Of two with one name, the first counts.
#[derive(Default)]
pub struct Shelf {
    /// Each with its library's file.
    pub definitions: Vec<(PathBuf, Definition)>,
    by_name: HashMap<Vec<u8>, usize>,
    /// By what would be left of a name if a `#` in it started a comment.
    by_reading: HashMap<Vec<u8>, usize>,
    opened: HashSet<Found>,
    /// Once a library has had a warning, its materials need none.
    is_incomplete: bool,
}

impl Shelf {
    pub fn open_all<'a>(&mut self, context: &Context, statements: impl Iterator<Item = &'a Vec<u8>>, is_needed: bool) {
        for text in statements {
            match find(context, context.path(), text) {
                Err(cause) if cause.is_absence() => {
                    for name in library_names(text) {
                        self.open(context, &name, find(context, context.path(), &name));
                    }
                }
                found => self.open(context, text, found),
            }
        }
        // People rename a model and its library together, and leave the old name inside.
        if self.opened.is_empty() && (is_needed || self.is_incomplete) {
            let namesake = context.path().with_extension("mtl");
            let name = namesake.file_name().unwrap_or_default().as_encoded_bytes();
            if let found @ Ok(_) = context.find(name) {
                context
                    .warn(format_args!("materials are taken from {}, which has the model's name", text::quote(name)));
                self.open(context, name, found);
            }
        }
    }

    fn open(&mut self, context: &Context, name: &[u8], found: Result<Found, Cause>) {
        let opened = found.map_err(Fault::from).and_then(|found| {
            if self.opened.insert(found.clone()) {
                self.add(context, found.path(), mtl::read(context, found.path(), &context.read(&found)?)?);
            }
            Ok(())
        });
        if let Err(Fault { cause, .. }) = opened {
            context.warn(format_args!("material library {} is left out: {cause}", text::quote(name)));
            self.is_incomplete = true;
        }
    }

    pub fn add(&mut self, context: &Context, path: &Path, library: Library) {
        // Looking for a file lists it among the model's inputs, even if it is never read.
        let mut seen = HashSet::new();
        for name in library.files.iter().filter(|&name| seen.insert(name)) {
            _ = find(context, path, name);
        }
        for definition in library.definitions {
            let index = self.definitions.len();
            self.by_name.entry(definition.name.clone()).or_insert(index);
            for reading in readings(&definition.name) {
                self.by_reading.entry(reading.to_vec()).or_insert(index);
            }
            self.definitions.push((path.to_owned(), definition));
        }
    }

    pub fn look_up(&self, context: &Context, name: &[u8]) -> Option<usize> {
        let exact = readings(name).find_map(|reading| self.by_name.get(reading));
        // `Material #2` must not be taken for `Material #1`, so here a comment is a `#` that a space follows.
        let uncommented = &name[..name.windows(2).position(|bytes| bytes == b"# ").unwrap_or(name.len())];
        let index = exact.or_else(|| self.by_reading.get(readings(uncommented).next()?)).copied();
        // Blender writes `(null)` for faces that have no material.
        if index.is_none() && !self.is_incomplete && !matches!(name, b"" | b"(null)") {
            context.warn(format_args!("material {} is not defined", text::quote(name)));
        }
        index
    }
}

/// Finds the file under the first reading of `name` that leads anywhere.
pub fn find(context: &Context, referrer: &Path, name: &[u8]) -> Result<Found, Cause> {
    let mut absence = Cause::NotFound;
    for reading in readings(name) {
        match context.find_from(referrer, reading) {
            Err(cause) if cause.is_absence() => absence = cause,
            found => return found,
        }
    }
    Err(absence)
}

/// Splits the text of an `mtllib`. Spaces separate names, but names hold spaces too, so each runs to its `.mtl`.
fn library_names(text: &[u8]) -> Vec<Vec<u8>> {
    let is_library = |word: &[u8]| word.strip_suffix(b"\"").unwrap_or(word).to_ascii_lowercase().ends_with(b".mtl");
    let words: Vec<_> = (statement::words(text).take_while(|word| word != b"#"))
        .map(|word| word.strip_suffix(b"\\").unwrap_or(word))
        .collect();
    words.split_inclusive(|word| is_library(word)).map(|name| name.join(&b' ')).collect()
}
