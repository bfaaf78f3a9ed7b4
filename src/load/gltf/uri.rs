//! Resolves the URI of a buffer or an image: to its bytes if it is a data URI, or else to a file.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::load::find::Found;
use crate::load::{Cause, Context};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// The bytes of a data URI, as RFC 2397 defines it.
pub fn decode_data(uri: &str) -> Result<Vec<u8>, String> {
    let (header, body) = uri.split_once(',').ok_or("its data URI has no comma")?;
    let mut body: Cow<[u8]> = percent_decode_str(body).into();
    if !header.to_ascii_lowercase().ends_with(";base64") {
        return Ok(body.into_owned());
    }
    // Encoders made for mail break their lines.
    if body.contains(&b'\n') {
        body.to_mut().retain(|byte| !byte.is_ascii_whitespace());
    }
    BASE64.decode(body).map_err(|error| format!("its data URI is not valid Base64: {error}"))
}

/// Names should be percent-encoded, but many exporters write them as they are, `%` included.
pub fn find(context: &Context, uri: &str) -> Result<Found, Cause> {
    let name: Cow<[u8]> = percent_decode_str(uri).into();
    match context.find(&name) {
        Err(cause) if cause.is_absence() && *name != *uri.as_bytes() => context.find(uri.as_bytes()),
        found => found,
    }
}

/// Lists a file that is not needed among the model's own, so that no output is written over it.
pub fn mention(context: &Context, uri: &str) {
    if !is_data(uri) {
        _ = find(context, uri);
    }
}
