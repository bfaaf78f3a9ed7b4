//! Decodes the images that a model uses, side by side and each file once.
//!
//! An image that cannot be had is a warning, never an error.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use image::error::LimitErrorKind;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use rayon::prelude::*;

use super::find::Found;
use super::{Cause, Context, text};
use crate::{Image, MAX_SIDE};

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

/// The bytes say what the format is, except for TGA, which has no signature.
fn decode(context: &Context, trust: &Trust, bytes: &[u8], named_tga: bool) -> Result<(Image, bool), String> {
    let format = (image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled))
        .or(named_tga.then_some(ImageFormat::Tga))
        .ok_or("it is not a PNG, JPEG, BMP, WebP or TGA image")?;
    // The default limit on memory bounds only what a decoder takes for itself, such as an inflated colour profile.
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(describe)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height, format, bytes.len(), trust)?;
    let texel_bytes = 4 * u64::from(width) * u64::from(height);
    context.charge(texel_bytes).map_err(|cause| cause.to_string())?;
    check_memory(texel_bytes + if decoder.color_type() == ColorType::Rgba8 { 0 } else { decoder.total_bytes() })?;
    let has_alpha = decoder.color_type().has_alpha();
    let rgba = DynamicImage::from_decoder(decoder).map_err(describe)?.into_rgba8().into_raw();
    let texels = bytemuck::try_cast_vec(rgba).unwrap_or_else(|(_, rgba)| bytemuck::pod_collect_to_vec(&rgba));
    Ok((Image { width, height, texels }, has_alpha))
}

fn describe(error: ImageError) -> String {
    match error {
        ImageError::Limits(limit) if limit.kind() == LimitErrorKind::DimensionError => {
            format!("a side is longer than the limit of {MAX_SIDE} pixels")
        }
        error => error.to_string(),
    }
}

/// A plain WebP or BMP image of any size takes a few bytes. This counts the pixels of one model that have been
/// believed without the bytes to show for them.
#[derive(Default)]
struct Trust(AtomicU64);

impl Trust {
    const MOST_PIXELS: u64 = 8192 * 8192;

    fn extends_to(&self, pixels: u64, format: ImageFormat) -> bool {
        let add = |spent| Some(spent + pixels).filter(|&spent| spent <= Self::MOST_PIXELS);
        matches!(format, ImageFormat::WebP | ImageFormat::Bmp) && self.0.try_update(Relaxed, Relaxed, add).is_ok()
    }
}

fn check_size(width: u32, height: u32, format: ImageFormat, length: usize, trust: &Trust) -> Result<(), String> {
    let pixels = u64::from(width) * u64::from(height);
    let most_pixels_a_byte = match format {
        // At least a bit for each 8×8 block.
        ImageFormat::Jpeg => 8 * 64,
        // A run of 255 in two bytes.
        ImageFormat::Bmp | ImageFormat::Tga => 128,
        // Deflate's best ratio, at a bit a pixel.
        _ => 1032 * 8,
    };
    if pixels == 0 {
        Err("it has no pixels".into())
    } else if pixels > length as u64 * most_pixels_a_byte && !trust.extends_to(pixels, format) {
        Err(format!("it claims to be {width}x{height}, which its {length} bytes cannot hold"))
    } else {
        Ok(())
    }
}

/// A decoder's failed allocation would end the process, so this asks first. The pages are never touched.
fn check_memory(bytes: u64) -> Result<(), String> {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(usize::try_from(bytes).unwrap_or(usize::MAX));
    std::hint::black_box(trial);
    reserved.map_err(|_| format!("it needs {} MiB of memory, which the system refuses", bytes >> 20))
}
