//! Orientation, wrapping, filtering and mipmaps.

use softview::glam::Affine2;

use super::*;

/// Red and green above blue and white.
fn quarters() -> Image {
    Image { width: 2, height: 2, texels: vec![[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]] }
}

fn textured(image: Image, map: Map) -> Frame {
    let material = Material { colour_map: Some(map), ..Material::default() };
    draw(Model { images: vec![image], ..model([(square(1.0, 0.0), material)]) }, &front(), &plain(Msaa::X4))
}

#[test]
fn an_image_is_upright_and_nearest_filtering_keeps_its_texels_sharp() {
    let frame = textured(quarters(), Map { magnify: Filter::Nearest, ..Map::default() });
    for (pixel, colour) in [((31, 31), Vec3::X), ((32, 0), Vec3::Y), ((0, 32), Vec3::Z), ((63, 63), Vec3::ONE)] {
        assert_shows(&frame, pixel, colour);
    }
    assert_eq!(distinct(&frame), 4);
}

#[test]
fn each_wrap_mode_shows_its_own_texels_beyond_the_image() {
    for (wrap, reds) in [(Wrap::Repeat, "r-r-r-r-"), (Wrap::Clamp, "rrrrr---"), (Wrap::Mirror, "r--rr--r")] {
        let image_from_uv = Affine2::from_scale_angle_translation(Vec2::new(4.0, 1.0), 0.0, Vec2::new(-2.0, 0.0));
        let frame = textured(quarters(), Map { wrap: [wrap, Wrap::Clamp], image_from_uv, ..Map::default() });
        let found: String = (0..8).map(|i| if frame.rgba(8 * i + 4, 2)[0] > 200 { 'r' } else { '-' }).collect();
        assert_eq!(found, reds);
    }
}

#[test]
fn only_a_repeating_image_mixes_its_light_across_its_border() {
    // The first pixel is 31/64 of the way to the texel beyond the border.
    for (wrap, green) in [(Wrap::Repeat, 31.0 / 64.0), (Wrap::Clamp, 0.0), (Wrap::Mirror, 0.0)] {
        let frame = textured(quarters(), Map { wrap: [wrap, Wrap::Clamp], ..Map::default() });
        assert!((light_at(&frame, 0, 0).y - green).abs() <= 0.1 * green, "{wrap:?}");
    }
}

#[test]
fn a_fine_checkerboard_fades_to_half_the_light() {
    let texels = (0..300 * 300).map(|i| if (i % 300 + i / 300) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let frame = textured(Image { width: 300, height: 300, texels }, Map::default());
    (0..SIDE).for_each(|i| assert_shows(&frame, (i, 63 - i), Vec3::splat(0.5)));
}

#[test]
fn neighbours_with_different_textures_or_none_keep_their_own() {
    let flat = |texel| Image { width: 1, height: 1, texels: vec![texel] };
    let with = |image| Material { colour_map: Some(Map { image, ..Map::default() }), ..Material::default() };
    let parts = [(square(1.0, 0.0), with(0)), (square(0.53125, 0.1), with(1)), (square(0.46875, 0.2), paint(Vec3::Z))];
    let frame = draw(
        Model { images: vec![flat([255, 0, 0, 255]), flat([0, 255, 0, 255])], ..model(parts) },
        &front(),
        &plain(Msaa::X4),
    );
    [(14, Vec3::X), (15, Vec3::Y), (16, Vec3::Y), (17, Vec3::Z)]
        .into_iter()
        .for_each(|(x, colour)| assert_shows(&frame, (x, 30), colour));
}

#[test]
fn wild_texture_coordinates_stay_inside_the_texture() {
    for wild in [f32::NAN, f32::INFINITY, 1e30, -3e9] {
        let mesh = Mesh { uvs: vec![Vec2::splat(wild), Vec2::ZERO, Vec2::X * -wild, Vec2::ONE], ..square(1.0, 0.0) };
        let material = Material { colour_map: Some(Map::default()), ..Material::default() };
        let images = vec![Image { width: 5, height: 3, texels: vec![[0, 0, 255, 255]; 15] }];
        assert_eq!(distinct(&draw(Model { images, ..model([(mesh, material)]) }, &front(), &plain(Msaa::X4))), 1);
    }
}
