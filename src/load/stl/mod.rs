//! Reads STL, binary or text: triangles that share no vertices, with Z up. Stored normals are ignored.

mod ascii;
mod binary;
mod facets;

use std::io::Read;

use memchr::memmem;

use super::scanner::Scanner;
use super::{Context, Fault, text};
use crate::{Axis, Model};

pub(super) fn read(context: &Context) -> Result<Model, Fault> {
    let mut stream = context.stream()?;
    let (length, mut start) = (stream.length(), Vec::new());
    stream.by_ref().take(1024).read_to_end(&mut start)?;
    let whole = start.as_slice().chain(stream);
    let model = if !binary::fits_exactly(&start, length) && is_text(&start)? {
        ascii::read(context, Scanner::new(text::decode(whole)))?
    } else {
        binary::read(context, Scanner::new(whole), length)?
    };
    Ok(Model { up: Axis::Z, ..model })
}

/// Binary headers often start with `solid` too, so that word decides nothing. Binary facets end in NUL bytes, which
/// text has only where a writer padded a name.
fn is_text(start: &[u8]) -> Result<bool, Fault> {
    let mut decoded = Vec::new();
    text::decode(start).read_to_end(&mut decoded)?;
    decoded.make_ascii_lowercase();
    let past_title = decoded.get(binary::HEADER_BYTES..).unwrap_or_default();
    Ok(!decoded.contains(&0) || memmem::find(past_title, b"vertex").is_some())
}
