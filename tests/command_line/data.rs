//! Depth, normals, masks and cameras.

use std::f64::consts::PI;
use std::fmt::Write;

use softview::glam::{DMat3, DMat4, DVec3};

use crate::shell::{CUBE, Shell};

const WIDTH: usize = 160;
const HEIGHT: usize = 120;
/// The orthographic eye of the last view is inside the model's bounds, and has to move back.
const VIEWS: [&str; 4] =
    ["--fov 40", "--ortho", "--fov 70 --msaa 8 --up z --azimuth 120", "--ortho --fov 150 --distance 0.5"];

/// The numbers of a `.npy` file that must have this shape.
fn array(shell: &Shell, name: &str, shape: &str) -> Vec<f32> {
    let file = shell.read(name);
    let (header, data) = file.split_at(10 + usize::from(u16::from_le_bytes([file[8], file[9]])));
    assert!(header.starts_with(b"\x93NUMPY\x01\x00") && header.ends_with(b"\n") && header.len() % 64 == 0);
    let expected = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}");
    assert_eq!(str::from_utf8(&header[10..]).unwrap().trim_end(), expected);
    data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

/// Each pixel of the model, as a point and a normal in the world, worked out from the written files alone.
fn unprojected(shell: &Shell, view: &str) -> Vec<(DVec3, DVec3)> {
    shell.succeed(&format!(
        "render a.obj --size {WIDTH}x{HEIGHT} --depth d.npy --normals n.npy --camera-out c.json {view}"
    ));
    let (depth, normals) = (array(shell, "d.npy", "(120, 160)"), array(shell, "n.npy", "(120, 160, 3)"));
    let camera = shell.json("c.json");
    assert_eq!(camera["projection"], if view.contains("--ortho") { "orthographic" } else { "perspective" });
    let camera_from_pixel = DMat3::from_cols_array_2d(&serde_json::from_value(camera["K"].clone()).unwrap());
    let camera_from_pixel = camera_from_pixel.transpose().inverse();
    let rows = serde_json::from_value(camera["camera_from_world"].clone()).unwrap();
    let world_from_camera = DMat4::from_cols_array_2d(&rows).transpose().inverse();

    let mut found = Vec::new();
    for (index, (&depth, &normal)) in depth.iter().zip(normals.as_chunks::<3>().0).enumerate() {
        let (depth, normal) = (f64::from(depth), DVec3::from(normal.map(f64::from)));
        if depth == 0.0 {
            assert_eq!(normal, DVec3::ZERO);
            continue;
        }
        let ray = camera_from_pixel * DVec3::new((index % WIDTH) as f64, (index / WIDTH) as f64, 1.0);
        let point = if view.contains("--ortho") { ray.with_z(depth) } else { ray * depth };
        let normal = world_from_camera.transform_vector3(normal * DVec3::new(1.0, -1.0, -1.0));
        found.push((world_from_camera.transform_point3(point), normal));
    }
    assert!(found.len() > 500, "{view}");
    found
}

#[test]
fn depth_of_a_tilted_plane_unprojects_onto_it() {
    let shell = Shell::with(&[("a.obj", "v 6 0 0\nv 0 3 0\nv 0 0 2\nf 1 2 3\n")]);
    let (plane, size) = (DVec3::new(1.0, 2.0, 3.0), 6.0);
    for view in VIEWS {
        for (point, normal) in unprojected(&shell, view) {
            assert!((plane.dot(point) - 6.0).abs() / plane.length() < 1e-4 * size, "{view}: {point}");
            assert!(normal.cross(plane.normalize()).length() < 1e-2 && (normal.length() - 1.0).abs() < 1e-4, "{view}");
        }
    }
}

#[test]
fn depth_of_a_sphere_unprojects_onto_it() {
    // With this many rings, the facets lie within 4e-5 of the diameter from the true sphere.
    const RINGS: u32 = 256;
    let (centre, mut text) = (DVec3::new(10.0, -20.0, 5.0), String::new());
    for (ring, step) in (0..=RINGS).flat_map(|ring| (0..2 * RINGS).map(move |step| (ring, step))) {
        let [(level, y), (z, x)] = [ring, step].map(|turn| (f64::from(turn) * PI / f64::from(RINGS)).sin_cos());
        let point = centre + DVec3::new(x * level, y, z * level);
        writeln!(text, "v {} {} {}", point.x as f32, point.y as f32, point.z as f32).unwrap();
    }
    for (ring, step) in (0..RINGS).flat_map(|ring| (0..2 * RINGS).map(move |step| (ring, step))) {
        let at = |down: u32, along: u32| (ring + down) * 2 * RINGS + (step + along) % (2 * RINGS) + 1;
        writeln!(text, "f {} {} {} {}", at(0, 0), at(0, 1), at(1, 1), at(1, 0)).unwrap();
    }
    let shell = Shell::with(&[("a.obj", &text)]);
    for view in VIEWS {
        for (point, normal) in unprojected(&shell, view) {
            assert!((point.distance(centre) - 1.0).abs() < 1e-4 * 2.0, "{view}: {point}");
            assert!(normal.distance(point - centre) < 2e-2, "{view}: {normal} at {point}");
        }
    }
}

#[test]
fn pictures_of_data_agree_with_the_arrays_whatever_the_msaa() {
    let shell = Shell::with(&[("a.obj", CUBE)]);
    shell.succeed("render a.obj --size 40x30 --msaa 1 --depth out/ --normals out/");
    shell.succeed("render a.obj --size 40x30 --msaa 8 --depth d.png --depth-scale 5000 --normals n.png --mask m.png");
    let depth = array(&shell, "out/a.obj.depth.npy", "(30, 40)");
    let normals = array(&shell, "out/a.obj.normals.npy", "(30, 40, 3)");
    assert!(depth.contains(&0.0) && depth.iter().any(|&depth| depth > 4.0));

    let open = |name| image::open(shell.path(name)).unwrap();
    let scaled = depth.iter().map(|&depth| (f64::from(depth) * 5000.0).round() as u16);
    assert!(open("d.png").as_luma16().unwrap().iter().copied().eq(scaled));
    assert!(
        open("m.png").as_luma8().unwrap().iter().copied().eq(depth.iter().map(|&depth| u8::from(depth > 0.0) * 255))
    );
    let is_near = |(&byte, normal): (&u8, f32)| (f32::from(byte) - (normal / 2.0 + 0.5) * 255.0).abs() < 0.501;
    assert!(open("n.png").as_rgb8().unwrap().iter().zip(normals).all(is_near));
}

#[test]
fn depth_that_does_not_fit_a_png_in_any_frame_fails_and_writes_nothing() {
    let cameras = r#"[{"eye": [1, 1, 9], "target": [1, 1, 1]}, {"eye": [1, 1, 99], "target": [1, 1, 1], "fov": 2}]"#;
    let shell = Shell::with(&[("a.obj", CUBE), ("c.json", cameras)]);
    for view in ["--cameras c.json", "--eye 1,1,99 --fov 2"] {
        let message =
            shell.fail(1, &format!("render a.obj --size 32 --threads 1 -o out/ --depth out/d{{frame}}.png {view}"));
        assert!(message.contains("a.obj") && message.contains("--depth-scale 1e2"), "{message}");
        assert_eq!(shell.files(""), ["a.obj", "c.json"]);
    }
}
