//! Decodes the images that a model uses, side by side and each file once.
//!
//! An image that cannot be had is a warning, never an error.

use std::collections::HashMap;

use rayon::prelude::*;

use super::decode::{Trust, decode};
use super::find::Found;
use super::{Cause, Context, text};
use crate::Image;

/// Where an image comes from.
pub(crate) enum ImageSource<'a> {
    /// A file of its own: its name as the model gives it, and what came of looking for it.
    File(&'a [u8], Result<Found, Cause>),
    /// The model's file: what to call it in a warning, and its bytes.
    Embedded(String, &'a [u8]),
}

impl<'a> ImageSource<'a> {
    /// The file that the model calls `name`.
    pub fn file(context: &Context, name: &'a [u8]) -> Self {
        Self::File(name, context.find(name))
    }

    fn identity(&self, position: usize) -> Identity<'_> {
        match self {
            Self::File(_, Ok(found)) => Identity::File(found),
            Self::File(_, Err(_)) => Identity::Missing(position),
            Self::Embedded(_, bytes) => Identity::Embedded(bytes.as_ptr().addr(), bytes.len()),
        }
    }

    /// The image and whether it has an alpha channel, or a warning.
    fn decode(&self, context: &Context, trust: &Trust) -> Result<(Image, bool), String> {
        let (name, decoded) = match self {
            Self::File(name, Ok(found)) => {
                let is_tga = found.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tga"));
                let bytes = context.read(found).map_err(|cause| cause.to_string());
                (text::quote(name), bytes.and_then(|bytes| decode(context, trust, &bytes, is_tga)))
            }
            Self::File(name, Err(cause)) => (text::quote(name), Err(cause.to_string())),
            Self::Embedded(name, bytes) => (name.clone(), decode(context, trust, bytes, false)),
        };
        decoded.map_err(|cause| format!("texture {name} is left out: {}", cause.trim_end()))
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    File(&'a Found),
    Embedded(usize, usize),
    Missing(usize),
}

/// What came of a list of sources.
#[derive(Default)]
pub(crate) struct Images {
    /// For [`Model::images`](crate::Model::images).
    pub images: Vec<Image>,
    /// For each image, whether its file has an alpha channel.
    pub has_alpha: Vec<bool>,
    /// For each source, its place in `images`, or `None` if it got a warning instead.
    pub indices: Vec<Option<usize>>,
}

impl Images {
    pub fn load(context: &Context, sources: &[ImageSource]) -> Self {
        let mut first_of = HashMap::new();
        let firsts: Vec<usize> =
            sources.iter().enumerate().map(|(i, source)| *first_of.entry(source.identity(i)).or_insert(i)).collect();
        let trust = Trust::default();
        let decode_first = |i: usize| (firsts[i] == i).then(|| sources[i].decode(context, &trust));
        let decoded: Vec<_> = (0..sources.len()).into_par_iter().with_max_len(1).map(decode_first).collect();

        let mut loaded = Self::default();
        for (decoded, first) in decoded.into_iter().zip(firsts) {
            let index = match decoded {
                Some(Ok((image, has_alpha))) => {
                    loaded.images.push(image);
                    loaded.has_alpha.push(has_alpha);
                    Some(loaded.images.len() - 1)
                }
                Some(Err(warning)) => {
                    context.warn(warning);
                    None
                }
                None => loaded.indices.get(first).copied().flatten(),
            };
            loaded.indices.push(index);
        }
        loaded
    }
}
