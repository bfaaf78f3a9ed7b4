//! Encodes depth, normals, masks and cameras for other programs to read.

use anyhow::{Result, ensure};
use image::ExtendedColorType;
use serde::Serialize;
use softview::glam::{DMat4, DVec3, Vec3};
use softview::{Bounds, Camera, Projection, Surface};

use crate::cli::picture::png_of;

/// The values that round to a 16-bit sample other than 0, which stands for nothing.
const PNG_RANGE: std::ops::Range<f64> = 0.5..65_535.5;

/// What precedes an array of `f32` in NumPy's `.npy` format, version 1.0, in this machine's byte order.
pub fn npy_header(shape: &[u32]) -> Vec<u8> {
    // With the ten bytes before it, this makes the data start at a multiple of 64, as the format asks.
    const TEXT_LENGTH: u16 = 118;
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let shape = shape.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let text = format!("{{'descr': '{order}f4', 'fortran_order': False, 'shape': ({shape}), }}");
    let text = format!("{text:width$}\n", width = usize::from(TEXT_LENGTH) - 1);
    [b"\x93NUMPY\x01\x00".as_slice(), &TEXT_LENGTH.to_le_bytes(), text.as_bytes()].concat()
}

/// Depth times `scale`, in 16 bits.
pub fn depth_png(surface: &Surface, scale: f64) -> Result<Vec<u8>> {
    check_fits_png(&surface.depth, scale)?;
    let sample = |&depth: &f32| ((f64::from(depth) * scale + 0.5) as u16).max(u16::from(depth > 0.0));
    let samples: Vec<u16> = surface.depth.iter().map(sample).collect();
    png_of(bytemuck::cast_slice(&samples), surface.width, surface.height, ExtendedColorType::L16)
}

/// Fails if the greatest depth passes 16 bits, or is so small that all of the model would round to 0.
pub fn check_fits_png(depth: &[f32], scale: f64) -> Result<()> {
    let farthest = depth.iter().copied().fold(0.0, f32::max);
    ensure!(
        farthest == 0.0 || PNG_RANGE.contains(&(f64::from(farthest) * scale)),
        "a depth of {farthest} times {scale} does not fit a 16-bit PNG; use --depth-scale 1e{}, or write .npy",
        (f64::from(u16::MAX) / f64::from(farthest)).log10().floor()
    );
    Ok(())
}

/// Whether any depth within `bounds` fits a PNG, with room for rounding.
pub fn surely_fits_png(camera: &Camera, bounds: &Bounds, scale: f64) -> bool {
    let scaled = bounds.corners().map(|corner| -camera.view_from_world().transform_point3(corner).z * scale);
    scaled.iter().all(|value| PNG_RANGE.contains(&(value * 0.999)) && PNG_RANGE.contains(&(value * 1.001)))
}

/// Each normal n as n / 2 + ½, without the sRGB curve.
pub fn normals_png(surface: &Surface) -> Result<Vec<u8>> {
    let colour = |&normal: &Vec3| (normal * 127.5 + 128.0).to_array().map(|value| value as u8);
    let samples: Vec<[u8; 3]> = surface.normals.iter().map(colour).collect();
    png_of(samples.as_flattened(), surface.width, surface.height, ExtendedColorType::Rgb8)
}

/// 255 on the model, and 0 elsewhere.
pub fn mask_png(surface: &Surface) -> Result<Vec<u8>> {
    let samples: Vec<u8> = surface.depth.iter().map(|&depth| if depth > 0.0 { 255 } else { 0 }).collect();
    png_of(&samples, surface.width, surface.height, ExtendedColorType::L8)
}

/// Matrices are lists of rows.
#[derive(Serialize)]
struct CameraFile {
    projection: &'static str,
    width: u32,
    height: u32,
    #[serde(rename = "K")]
    pixel_from_camera: [[f64; 3]; 3],
    camera_from_world: [[f64; 4]; 4],
}

/// The camera in OpenCV's convention: y points down, z forward, and pixel centres are at whole numbers.
pub fn camera_json(camera: &Camera, width: u32, height: u32) -> Result<Vec<u8>> {
    let focal = camera.focal_pixels(height);
    let [centre_x, centre_y] = [width, height].map(|side| f64::from(side) / 2.0 - 0.5);
    let camera_from_world = DMat4::from_scale(DVec3::new(1.0, -1.0, -1.0)) * DMat4::from(camera.view_from_world());
    let file = CameraFile {
        projection: match camera.projection {
            Projection::Perspective => "perspective",
            Projection::Orthographic => "orthographic",
        },
        width,
        height,
        pixel_from_camera: [[focal, 0.0, centre_x], [0.0, focal, centre_y], [0.0, 0.0, 1.0]],
        // Adding zero turns each −0 into 0.
        camera_from_world: (camera_from_world.transpose() + DMat4::ZERO).to_cols_array_2d(),
    };
    Ok((serde_json::to_string(&file)? + "\n").into_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_fits_a_png_up_to_its_last_value_and_the_error_names_a_scale_that_works() {
        assert!(check_fits_png(&[0.0, 1e-9, 65.535], 1000.0).is_ok());
        assert!(check_fits_png(&[0.0], 1000.0).is_ok());
        assert!(check_fits_png(&[65.536], 1000.0).unwrap_err().to_string().contains("--depth-scale 1e2,"));
        assert!(check_fits_png(&[0.0004], 1000.0).unwrap_err().to_string().contains("--depth-scale 1e8,"));
    }
}
