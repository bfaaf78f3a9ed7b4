use image::{ImageFormat, RgbImage, RgbaImage};
use softview::{AlphaMode, Model};

use crate::common::{Folder, assert_says, encode, png};
use crate::paint_in;

fn textured(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    let folder = Folder::new();
    folder.write(name, bytes);
    paint_in(&folder, "", &format!("map_Kd {name}\nmap_d ./{name}"))
}

#[test]
fn every_format_is_read_from_the_top_row_whatever_its_extension() {
    use ImageFormat::{Bmp, Jpeg, Png, Tga, WebP};
    let image = RgbImage::from_fn(16, 32, |_, y| if y < 16 { [200, 0, 0].into() } else { [0, 0, 200].into() });
    for (format, name) in [(Png, "a.jpg"), (Jpeg, "a.png"), (Bmp, "a"), (WebP, "a.tga"), (Tga, "a.TGA")] {
        let texels = &textured(name, encode(image.clone(), format)).images[0].texels;
        assert!(
            texels.len() == 512 && texels[0][0].abs_diff(200) < 4 && texels[511][2].abs_diff(200) < 4,
            "{format:?}"
        );
    }
}

#[test]
fn map_d_gives_alpha_or_else_brightness_and_shares_its_image() {
    let with_alpha = encode(RgbaImage::from_pixel(1, 1, [255, 255, 255, 7].into()), ImageFormat::Png);
    for (bytes, texel) in [(with_alpha, [255, 255, 255, 7]), (png([90; 3]), [90; 4]), (png([255; 3]), [255; 4])] {
        let model = textured("a.png", bytes);
        assert_eq!((model.images.len(), model.images[0].texels[0]), (1, texel));
        assert_eq!(model.materials[0].alpha_mode, AlphaMode::Cutout(0.5));
    }
}

#[test]
fn a_texture_that_cannot_be_read_is_a_warning_that_says_why() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\n";
    let cut = &png([1, 2, 3])[..45];
    for (bytes, cause) in [(&b""[..], "empty"), (pointer, "LFS"), (b"DDS |", "not a PNG"), (cut, "`a.png`")] {
        let model = textured("a.png", bytes);
        assert!(model.images.is_empty() && model.materials[0].colour_map.is_none());
        assert_says(&model.warnings[0], cause);
    }
}

#[test]
fn a_side_may_have_16384_pixels_and_no_more() {
    let strip = |width| textured("a.png", encode(RgbImage::new(width, 1), ImageFormat::Png));
    assert_eq!(strip(16_384).images[0].width, 16_384);
    assert_says(&strip(16_385).warnings[0], "16384 pixels");
}

#[test]
fn a_size_that_the_file_cannot_hold_is_not_believed() {
    let mut tga = encode(RgbImage::new(1, 1), ImageFormat::Tga);
    tga[12..16].copy_from_slice(&[0, 64, 0, 64]);
    assert_says(&textured("a.tga", tga).warnings[0], "claims to be 16384x16384");

    let mut jpeg = encode(RgbImage::new(1, 1), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[64, 0, 64, 0]);
    assert_says(&textured("a.jpg", jpeg).warnings[0], "claims to be 16384x16384");
}

#[test]
fn a_plain_image_may_be_far_larger_than_its_file() {
    for format in [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Jpeg, ImageFormat::Tga] {
        assert_eq!(textured("a.tga", encode(image::GrayImage::new(1024, 1024), format)).images[0].width, 1024);
    }
}

#[test]
fn map_d_cuts_out_a_blended_surface_too() {
    let folder = Folder::new();
    folder.write("a.png", encode(image::GrayImage::from_raw(2, 1, vec![100, 200]).unwrap(), ImageFormat::Png));
    let Model { materials, images, .. } = paint_in(&folder, "", "d 0.5\nmap_d a.png");
    assert_eq!((materials[0].alpha_mode, materials[0].opacity), (AlphaMode::Blend, 0.5));
    assert_eq!(images[materials[0].alpha_map.unwrap().image].texels, [[100, 100, 100, 0], [200, 200, 200, 255]]);
}
