//! What the fuzz targets share.

use std::fs;
use std::sync::LazyLock;

use softview::Model;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    // Coverage is easier to follow on one thread.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let folder = tempfile::tempdir().unwrap();
    // A grey TGA of one pixel, for materials to name.
    fs::write(folder.path().join("t.tga"), b"\0\0\x03\0\0\0\0\0\0\0\0\0\x01\0\x01\0\x08\0\x80").unwrap();
    folder
});

/// Writes `data` under each name, then loads and measures the first. Any result will do, so long as its
/// messages are safe to print.
pub fn load(data: &[u8], names: &[&str]) {
    for name in names {
        fs::write(FOLDER.path().join(name), data).unwrap();
    }
    let messages = match Model::load(FOLDER.path().join(names[0])) {
        Ok(model) => {
            std::hint::black_box(model.summary());
            model.warnings
        }
        Err(error) => vec![error.to_string()],
    };
    assert!(!messages.concat().contains(char::is_control));
}
