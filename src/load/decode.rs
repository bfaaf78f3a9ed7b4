//! Decodes one image, unless it claims more than its bytes or the memory can hold.

use std::io::Cursor;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use image::error::LimitErrorKind;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::Context;
use super::memory::{regroup, with_room};
use crate::{Image, MAX_SIDE};

/// The image, and whether it has an alpha channel. The bytes say what the format is, except for TGA, which has no
/// signature.
pub fn decode(context: &Context, trust: &Trust, bytes: &[u8], named_tga: bool) -> Result<(Image, bool), String> {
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
    Ok((Image { width, height, texels: regroup(rgba) }, has_alpha))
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
pub struct Trust(AtomicU64);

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
    let trial = std::hint::black_box(with_room::<u8>(bytes));
    trial.map(drop).map_err(|_| format!("it needs {} MiB of memory, which the system refuses", bytes >> 20))
}
