//! Finds the model files in folders, in natural order: `m2` before `m10`.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use softview::Model;
use walkdir::{DirEntry, WalkDir};

/// Every model file in `folder`, down to `max_depth` levels: 1 is the folder's own files. A part that cannot be
/// listed gives an error in its place. Hidden files and folders are passed over, and so are links to folders.
pub fn models_in(folder: &Path, max_depth: usize) -> impl Iterator<Item = Result<PathBuf>> + use<> {
    let is_hidden = |entry: &DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).max_depth(max_depth).sort_by(|a, b| natural_order(a.path(), b.path()));
    entries.into_iter().filter_entry(move |entry| !is_hidden(entry)).filter_map(|entry| match entry {
        Ok(entry) => (Model::has_extension(entry.path()) && !entry.path().is_dir()).then(|| Ok(entry.into_path())),
        // Its message has the path and the cause already.
        Err(error) => Some(Err(anyhow!("{error}"))),
    })
}

/// Compares names as a file manager does: numbers by value, and letters whatever their case.
pub fn natural_order(a: &Path, b: &Path) -> Ordering {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    alphanumeric_sort::compare_str(folded(a), folded(b)).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn models_come_in_natural_order_without_other_or_hidden_files() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["m10.obj", "M2.STL", "m1.glb", "m1.mtl", "._m1.glb", ".git/a.obj", "sub.obj/a.ply"] {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        let found = |depth| models_in(folder.path(), depth).map(Result::unwrap).collect::<Vec<_>>();
        let expected = ["m1.glb", "M2.STL", "m10.obj", "sub.obj/a.ply"].map(|name| folder.path().join(name));
        assert_eq!(found(usize::MAX), expected);
        assert_eq!(found(1), expected[..3]);
    }
}
