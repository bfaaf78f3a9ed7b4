//! Finds the bytes of the images that are shown, wherever the document keeps them, and has them decoded.

use std::borrow::Cow;

use super::data::Data;
use super::{schema, uri};
use crate::Image;
use crate::load::Context;
use crate::load::images::{ImageSource, Images};

/// Where an image's bytes are.
enum Place<'a> {
    File(&'a str),
    Embedded(Cow<'a, [u8]>),
}

/// The decoded images, and for each of the document's, its index among them if it is `shown` and could be read.
pub fn load(context: &Context, data: &Data, shown: &[bool]) -> (Vec<Image>, Vec<Option<usize>>) {
    let label = |index: usize| format!("image {index}");
    let mut places = Vec::new();
    for (index, image) in data.document.images.iter().enumerate() {
        if !shown[index] {
            image.uri.iter().for_each(|name| uri::mention(context, name));
            continue;
        }
        match locate(image, data) {
            Ok(place) => places.push((index, place)),
            Err(cause) => context.warn(format_args!("texture {} is left out: {cause}", label(index))),
        }
    }

    let sources = places.iter().map(|(index, place)| match place {
        Place::File(name) => ImageSource::File(name.as_bytes(), uri::find(context, name)),
        Place::Embedded(bytes) => ImageSource::Embedded(label(*index), bytes),
    });
    let loaded = Images::load(context, &sources.collect::<Vec<_>>());
    let mut indices = vec![None; shown.len()];
    for ((index, _), found) in places.iter().zip(loaded.indices) {
        indices[*index] = found;
    }
    (loaded.images, indices)
}

fn locate<'a>(image: &'a schema::Image, data: &'a Data) -> Result<Place<'a>, String> {
    match (image.buffer_view, &image.uri) {
        (Some(view), _) => Ok(Place::Embedded(data.view(view).map_err(|fault| fault.cause.to_string())?.into())),
        (None, Some(uri)) if uri::is_data(uri) => Ok(Place::Embedded(uri::decode_data(uri)?.into())),
        (None, Some(name)) => Ok(Place::File(name)),
        (None, None) => Err("it has neither a URI nor a buffer view".into()),
    }
}
