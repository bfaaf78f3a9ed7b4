//! The lighthouse. It stands on the origin with its door toward +Z, and is hollow, with a stair for a section to find.

use glam::{DVec3, dvec3};

use crate::fittings::{door, window};
use crate::paint::*;
use crate::solid::{Solid, around, place, polar};

const SIDES: usize = 32;
const FOOT: f64 = 0.16;
const TOP: f64 = 3.3;
const WALL: f64 = 0.11;
const BANDS: usize = 5;

/// The wall's outer radius at a height.
fn radius(height: f64) -> f64 {
    0.76 - 0.27 * (height - FOOT) / (TOP - FOOT)
}

pub fn tower() -> Vec<Solid> {
    let footing = [[0.98, 0.0], [0.98, FOOT / 2.0], [0.88, FOOT / 2.0], [0.88, FOOT]];
    let mut solids = vec![Solid::lathe(STONE, SIDES, &footing).graded(SHADE, SUN)];
    let level = |band: f64| FOOT + (TOP - FOOT) * band / BANDS as f64;
    for band in 0..BANDS {
        // The red bands stand a little proud, inside and out, so that each band is a solid of its own.
        let (paint, proud) = if band % 2 == 0 { (WHITE, 0.0) } else { (RED, 0.008) };
        let (low, high) = (level(band as f64), level(band as f64 + 1.0));
        let (outer, inner) = (|y| [radius(y) + proud, y], |y| [radius(y) - WALL - proud, y]);
        let wall = Solid::ring(paint, SIDES, &[outer(low), outer(high), inner(high), inner(low)]);
        solids.push(match band {
            0 => wall.graded(SHADE, SUN),
            4 => wall.graded(SUN, SHADE),
            _ => wall,
        });
    }
    for (band, degrees) in [(1.5, 135.0), (1.5, 270.0), (2.5, 0.0), (2.5, 200.0), (3.5, 90.0), (3.5, 300.0)] {
        solids.extend(place(window(WHITE), 0.85, polar(radius(level(band)) - 0.01, degrees, level(band)), degrees));
    }
    solids.extend(place(door(), 1.0, polar(radius(FOOT) - 0.03, 0.0, FOOT), 0.0));
    solids.extend(stair());
    solids.extend(place([gallery(), lantern()].concat(), 1.0, DVec3::Y * TOP, 0.0));
    solids
}

fn stair() -> Vec<Solid> {
    const STEPS: usize = 30;
    const NEWEL: f64 = 0.07;
    let step = |k: usize| {
        let (height, degrees) = (FOOT + (TOP - FOOT) * (k as f64 + 0.5) / STEPS as f64, 30.0 * k as f64);
        let reach = radius(height) - WALL - 0.02;
        let corners = [(NEWEL, 0.0), (reach, 0.0), (reach, 30.0), (NEWEL, 30.0)];
        Solid::loft(WOOD, &[height, height + 0.04].map(|y| corners.map(|(r, turn)| polar(r, degrees + turn, y)).into()))
    };
    (0..STEPS).map(step).chain([Solid::rod(IRON, NEWEL - 0.005, DVec3::Y * FOOT, DVec3::Y * TOP)]).collect()
}

const DECK: f64 = 0.22;

fn gallery() -> Vec<Solid> {
    const RAIL: f64 = 0.77;
    let neck = radius(TOP) + 0.02;
    let mut solids = vec![
        Solid::lathe(WHITE, SIDES, &[[neck, 0.0], [neck + 0.02, 0.15]]).graded(SHADE, DEEP_SHADE),
        Solid::lathe(IRON, SIDES, &[[0.78, 0.15], [0.82, 0.18], [0.82, DECK]]),
    ];
    let bracket = Solid::prism(
        WHITE,
        &[[neck, -0.14], [neck + 0.05, -0.14], [0.74, 0.09], [0.74, 0.15], [neck + 0.02, 0.15]],
        [-0.025, 0.025],
    );
    solids.extend(around(12).map(|degrees| bracket.clone().placed(DVec3::ZERO, degrees)));
    let post = |degrees| Solid::rod(WHITE, 0.012, polar(RAIL, degrees, DECK), polar(RAIL, degrees, DECK + 0.3));
    solids.extend(around(16).map(post));
    for (y, half) in [(DECK + 0.15, 0.008), (DECK + 0.316, 0.016)] {
        let profile =
            [[RAIL - half, y - half], [RAIL + half, y - half], [RAIL + half, y + half], [RAIL - half, y + half]];
        solids.push(Solid::ring(WHITE, SIDES, &profile));
    }
    solids
}

fn lantern() -> Vec<Solid> {
    const SILL: f64 = DECK + 0.26;
    const EAVES: f64 = SILL + 0.5;
    let roof = [
        [0.5, 0.0],
        [0.56, 0.02],
        [0.56, 0.06],
        [0.43, 0.13],
        [0.37, 0.24],
        [0.27, 0.33],
        [0.15, 0.39],
        [0.06, 0.41],
        [0.05, 0.48],
    ];
    let ball = (0..=8).map(|k| polar(0.075, 12.0 + 19.5 * f64::from(k), 0.0)).map(|point| [point.x, 0.553 - point.z]);
    let finial: Vec<_> = ball.chain([[0.004, 0.9]]).collect();
    let mut solids = vec![
        Solid::lathe(RED, SIDES, &[[0.44, DECK], [0.44, SILL - 0.04], [0.47, SILL - 0.04], [0.47, SILL]])
            .graded(SHADE, SUN),
        Solid::lathe(LAMP, 8, &[[0.39, SILL], [0.39, EAVES]]),
        Solid::lathe(RED, SIDES, &roof).placed(DVec3::Y * EAVES, 0.0),
        Solid::lathe(BRASS, 16, &finial).placed(dvec3(0.0, EAVES, 0.0), 0.0),
    ];
    let bar = |degrees| Solid::rod(IRON, 0.02, polar(0.41, degrees, SILL), polar(0.41, degrees, EAVES));
    solids.extend(around(8).map(bar));
    solids
}
