//! Encodes a frame as a PNG or JPEG file.

use std::path::Path;

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageFormat};
use softview::{Background, Frame};

use super::Usage;

const JPEG_QUALITY: u8 = 92;

/// A kind of picture file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Jpeg,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Some(Self::Png),
            Ok(ImageFormat::Jpeg) => Some(Self::Jpeg),
            _ => None,
        }
    }

    /// This format, if it can hold the background.
    pub fn holding(self, background: Background) -> Result<Self, Usage> {
        if self == Self::Jpeg && background == Background::Transparent {
            return Err(Usage("a JPEG cannot be transparent; write a .png, or give --background a colour".into()));
        }
        Ok(self)
    }

    /// The frame as a file of this format.
    pub fn encode(self, frame: &Frame) -> Result<Vec<u8>> {
        match self {
            Self::Png => png(frame),
            Self::Jpeg => jpeg(frame),
        }
    }
}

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
    // A frame is drawn in milliseconds, so the encoder gets its cheapest compression and one fixed filter.
    PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Up)
        .write_image(samples, width, height, kind)?;
    Ok(file)
}

fn jpeg(frame: &Frame) -> Result<Vec<u8>> {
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
