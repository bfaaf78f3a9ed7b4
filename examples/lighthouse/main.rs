//! Makes the built-in model, a lighthouse on its island, and writes it to `assets/`.
//!
//! ```sh
//! cargo run --example lighthouse
//! ```

mod fittings;
mod harbour;
mod nature;
mod paint;
mod solid;
mod tower;
mod wavefront;

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use glam::{DVec3, dvec3};

use nature::Noise;
use solid::{Solid, place, polar};

/// The heights of the island's two terraces.
const LOWER: f64 = 1.0;
const UPPER: f64 = 1.8;

/// Everything in its place. The first view of the model is from an azimuth of 35°.
fn scene() -> Vec<Solid> {
    let noise = &mut Noise(7);
    let summit = polar(0.95, 270.0, UPPER);
    [
        nature::sea(5.0, noise),
        vec![nature::surf(3.05, 48, noise)],
        nature::crag(2.7, LOWER, 24, noise),
        place(nature::crag(1.25, UPPER - LOWER, 13, noise), 1.0, summit.with_y(LOWER), 0.0),
        place(tower::tower(), 1.0, summit, 25.0),
        place(harbour::cottage(), 1.0, polar(1.6, 98.0, LOWER), 5.0),
        vec![harbour::steps(summit.with_y(LOWER) + polar(2.2, 25.0, 0.0), summit + polar(1.2, 25.0, 0.01))],
        vec![harbour::steps(polar(3.62, 8.0, harbour::JETTY_HEIGHT), polar(2.7, 8.0, LOWER + 0.01))],
        place(harbour::jetty(), 1.0, polar(3.3, 8.0, 0.0), 8.0),
        place(harbour::boat(paint::RED), 1.1, polar(4.15, 84.0, 0.0), 150.0),
        place(harbour::boat(paint::SLATE), 0.8, polar(4.2, 225.0, 0.0), 305.0),
        place(harbour::buoy(), 1.0, polar(4.3, 325.0, 0.0), 0.0),
        garden(noise),
        skerries(noise),
        gulls(summit.with_y(0.0)),
    ]
    .concat()
}

/// The fence, path, trees and bushes of the lower terrace.
fn garden(noise: &mut Noise) -> Vec<Solid> {
    let mut solids = harbour::fence(2.45, 20.0, 78.0, LOWER);
    let path = [(0.33, 2.44), (0.28, 2.14), (0.52, 1.88), (0.82, 1.72), (1.12, 1.55), (1.4, 1.33), (1.58, 1.06)];
    for (x, z) in path {
        solids.push(nature::lump(paint::STONE, 0.115, 0.025, noise).placed(dvec3(x, LOWER, z), 0.0));
    }
    for (radius, degrees, height) in [
        (2.2, 150.0, 1.5),
        (1.65, 172.0, 1.9),
        (2.25, 190.0, 1.25),
        (2.25, 212.0, 0.95),
        (2.2, 335.0, 1.2),
        (2.35, 318.0, 0.85),
    ] {
        solids.extend(place(nature::pine(), height, polar(radius, degrees, LOWER), degrees));
    }
    for (radius, degrees, size) in [(2.4, 131.0, 0.16), (2.35, 351.0, 0.15), (0.85, 40.0, 0.2), (2.4, 228.0, 0.15)] {
        solids.push(nature::lump(paint::PINE, size, 1.4 * size, noise).placed(polar(radius, degrees, LOWER), 0.0));
    }
    solids
}

/// Rocks in the water.
fn skerries(noise: &mut Noise) -> Vec<Solid> {
    let mut solids = Vec::new();
    for (radius, degrees, size, height) in [
        (3.45, 42.0, 0.34, 0.5),
        (3.85, 49.0, 0.17, 0.24),
        (3.5, 135.0, 0.3, 0.42),
        (3.9, 168.0, 0.42, 1.0),
        (4.3, 177.0, 0.2, 0.3),
        (3.75, 283.0, 0.5, 1.3),
        (4.2, 295.0, 0.26, 0.5),
        (3.4, 340.0, 0.24, 0.34),
    ] {
        let rock = vec![nature::lump(paint::ROCK, size, height, noise), nature::surf(size, 12, noise)];
        solids.extend(place(rock, 1.0, polar(radius, degrees, -0.002), 0.0));
    }
    solids
}

fn gulls(centre: DVec3) -> Vec<Solid> {
    let gull =
        |(radius, degrees, height)| place(nature::gull(), 1.0, centre + polar(radius, degrees, height), degrees - 90.0);
    [(2.0, 100.0, 5.5), (3.4, 145.0, 4.4), (2.3, 285.0, 4.5)].map(gull).concat()
}

/// Each file's path and text.
fn files() -> Result<[(PathBuf, String); 2], std::fmt::Error> {
    const LIBRARY: &str = "lighthouse.mtl";
    let assets = PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "assets"]);
    let solids = scene();
    Ok([
        (assets.join("lighthouse.obj"), wavefront::obj(&solids, LIBRARY)?),
        (assets.join(LIBRARY), wavefront::mtl(&solids)?),
    ])
}

fn main() -> Result<(), Box<dyn Error>> {
    for (path, text) in files()? {
        fs::write(&path, &text)?;
        println!("{}: {} bytes", path.display(), text.len());
    }
    Ok(())
}

#[test]
fn the_assets_are_what_this_writes() {
    /// Sines differ in their last bit between systems, which can tip the rounding of a number's last digit.
    fn alike(stored: &str, made: &str, last_digit: f64) -> bool {
        let near = |(a, b): (f64, f64)| (a - b).abs() < 1.5 * last_digit;
        stored == made || stored.parse().ok().zip(made.parse().ok()).is_some_and(near)
    }

    let mut size = 0;
    for (path, made) in files().unwrap() {
        let stored = fs::read_to_string(path).unwrap();
        size += stored.len();
        assert_eq!(stored.lines().count(), made.lines().count());
        for (stored, made) in stored.lines().zip(made.lines()) {
            let last_digit = |word: usize| if made.starts_with("v ") && word <= 3 { 1e-4 } else { 1e-2 };
            let mut words = stored.split(' ').zip(made.split(' ')).enumerate();
            assert_eq!(stored.split(' ').count(), made.split(' ').count(), "`{stored}` should be `{made}`");
            assert!(words.all(|(word, (a, b))| alike(a, b, last_digit(word))), "`{stored}` should be `{made}`");
        }
    }
    assert!(size < 1_000_000);
}
