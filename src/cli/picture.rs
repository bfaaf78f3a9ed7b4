//! Encodes a frame as a PNG or JPEG file.

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use softview::Frame;

const JPEG_QUALITY: u8 = 92;

/// A PNG file, with an alpha channel only if the frame needs one.
pub fn png(frame: &Frame) -> Result<Vec<u8>> {
    let is_opaque = frame.pixels().iter().fold(u32::MAX, |all, pixel| all & pixel) >> 24 == 0xff;
    if is_opaque {
        png_of(&rgb(frame), frame.width(), frame.height(), ExtendedColorType::Rgb8)
    } else {
        png_of(&frame.to_rgba(), frame.width(), frame.height(), ExtendedColorType::Rgba8)
    }
}

/// A PNG file of any kind of samples, in this machine's byte order.
pub fn png_of(samples: &[u8], width: u32, height: u32, kind: ExtendedColorType) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    // Stronger compression, or choosing a filter for each row, takes longer than drawing the frame.
    PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Up)
        .write_image(samples, width, height, kind)?;
    Ok(file)
}

/// A JPEG file, which has no alpha.
pub fn jpeg(frame: &Frame) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY);
    encoder.write_image(&rgb(frame), frame.width(), frame.height(), ExtendedColorType::Rgb8)?;
    Ok(file)
}

/// Red, green and blue bytes for each pixel.
fn rgb(frame: &Frame) -> Vec<u8> {
    let channels = |pixel: &u32| [16, 8, 0].map(|shift| (pixel >> shift) as u8);
    frame.pixels().iter().map(channels).collect::<Vec<_>>().into_flattened()
}
