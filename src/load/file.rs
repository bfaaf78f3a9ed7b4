//! Opens a file, and recognizes the ones that only stand in for what their name promises.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::Path;

use super::{Cause, text};

/// The length of a regular file. Opening a pipe would wait for a writer, so this is asked first.
pub(super) fn regular_length(path: &Path) -> Result<u64, Cause> {
    let metadata = fs::metadata(path)?;
    if metadata.is_file() { Ok(metadata.len()) } else { Err(Cause::NotAFile) }
}

/// Opens a regular file that is not empty, a Git LFS pointer or a web page.
pub(super) fn open(path: &Path) -> Result<File, Cause> {
    if regular_length(path)? == 0 {
        return Err(Cause::Empty);
    }
    let mut file = File::open(path)?;
    let mut start = Vec::new();
    text::decode(&file).take(1024).read_to_end(&mut start)?;
    start.make_ascii_lowercase();
    let start = start.trim_ascii_start();
    if start.starts_with(b"version https://git-lfs.") {
        return Err(Cause::LfsPointer);
    }
    if [&b"<!doctype html"[..], b"<html", b"<head>"].iter().any(|tag| start.starts_with(tag)) {
        return Err(Cause::WebPage);
    }
    file.rewind()?;
    Ok(file)
}

/// All the bytes of a file that [`open`] accepts.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
