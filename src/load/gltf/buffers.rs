//! Fetches a document's buffers: the GLB's binary chunk, data URIs, and files, each file once.
//!
//! A buffer that cannot be had is an error only when something that is drawn needs it.

use std::borrow::Cow;
use std::collections::HashMap;

use super::schema::{Buffer, Whole};
use super::uri;
use crate::load::{Context, Fault, text};

pub struct Buffers<'a> {
    /// For each buffer, its place in `contents`, or why it has none.
    places: Vec<Result<usize, String>>,
    contents: Vec<Cow<'a, [u8]>>,
    size_of_files: usize,
}

impl<'a> Buffers<'a> {
    /// Takes the buffers by value, to free the text of each data URI once it is decoded.
    pub fn load(context: &Context, buffers: Vec<Buffer>, mut binary_chunk: Option<&'a [u8]>) -> Self {
        let (mut contents, mut size_of_files) = (Vec::new(), 0);
        let mut keep = |bytes: Cow<'a, [u8]>| {
            contents.push(bytes);
            contents.len() - 1
        };
        let mut files = HashMap::new();
        let mut fetch = |buffer: Buffer| {
            let name = buffer.uri.filter(|name| !name.is_empty());
            if buffer.extensions.meshopt.is_some_and(|meshopt| meshopt.fallback) {
                name.iter().for_each(|name| uri::mention(context, name));
                return Err("it only stands in for compressed data".into());
            }
            let Some(name) = name else {
                let chunk = binary_chunk.take().ok_or("it has no URI, and the file has no binary chunk for it")?;
                return Ok(keep(chunk.into()));
            };
            if uri::is_data(&name) {
                return Ok(keep(uri::decode_data(&name)?.into()));
            }
            let describe = |cause| format!("{}: {cause}", text::quote(&name));
            let place = files.entry(uri::find(context, &name).map_err(describe)?).or_insert_with_key(|found| {
                let bytes = context.read(found).map_err(describe)?;
                size_of_files += bytes.len();
                Ok(keep(bytes.into()))
            });
            place.clone()
        };
        let places = buffers.into_iter().map(&mut fetch).collect();
        Self { places, contents, size_of_files }
    }

    /// The bytes in the files that were read, besides the model's own.
    pub fn size_of_files(&self) -> usize {
        self.size_of_files
    }

    /// Part of a buffer. What counts is the bytes that are there, not the length that the buffer declares.
    pub fn slice(&self, index: Whole, Whole(offset): Whole, Whole(length): Whole) -> Result<&[u8], Fault> {
        let place = index.of(&self.places, "buffer")?.as_ref();
        let bytes = &self.contents[*place.map_err(|cause| malformed!("buffer {}: {cause}", index.0))?];
        let end = offset.saturating_add(length);
        let cut_short = || malformed!("buffer {} is cut short: it has {} bytes of {end}", index.0, bytes.len());
        bytes.get(offset..end).ok_or_else(cut_short)
    }
}
