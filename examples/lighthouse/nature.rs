//! The sea, rocks, trees and birds. Each stands on the origin.

use glam::{DAffine3, DVec3, dvec3};

use crate::paint::*;
use crate::solid::{Solid, around, polar};

/// Irregular numbers that are the same on every system: Knuth's MMIX linear congruential generator.
pub struct Noise(pub u64);

impl Noise {
    /// A number between `-size` and `size`.
    fn within(&mut self, size: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        size * ((self.0 >> 32) as f64 / f64::from(1_u32 << 31) - 1.0)
    }
}

/// A round slab of water with its surface near y = 0, which grows deeper in colour toward the rim.
pub fn sea(radius: f64, noise: &mut Noise) -> Vec<Solid> {
    const SIDES: usize = 64;
    const BED: f64 = -0.42;
    let circle = |radius: f64, y: f64| around(SIDES).map(|degrees| polar(radius, degrees, y)).collect::<Vec<_>>();
    let mut outlines = vec![circle(radius, BED)];
    for step in 0..8 {
        let (reach, roam) = (radius - 0.42 * f64::from(step), if step == 0 { 0.0 } else { 1.0 });
        let ripple =
            |degrees| polar(reach + noise.within(0.1 * roam), degrees + noise.within(1.4 * roam), noise.within(0.04));
        outlines.push(around(SIDES).map(ripple).collect());
    }
    outlines.push(circle(1.5, 0.0));
    let deep = dvec3(0.34, 0.52, 0.8);
    let water = Solid::loft(SEA, &outlines).faceted().tinted(|position| {
        let depth = ((position.with_y(0.0).length() / radius - 0.5) * 2.0).clamp(0.0, 1.0);
        if position.y == BED { deep * DEEP_SHADE } else { SUN.lerp(deep, depth) * (0.94 + 1.5 * position.y) }
    });
    // The bowl hardly shows from above. It lowers the middle of the bounds, which centres the model in the first view.
    let bowl = [[-3.7, -2.1], [-3.65, -1.95], [-3.9, -1.75], [-2.4, -1.4], [-1.0, -0.85]];
    let rim = [[0.08, -0.2], [0.14, -0.15], [0.14, -0.04], [0.1, 0.0]];
    let base: Vec<_> = bowl.iter().chain(&rim).map(|[out, up]| [radius + out, BED + up]).collect();
    vec![water, Solid::lathe(IRON, SIDES, &base)]
}

/// A ragged line of surf around a rock of this radius.
pub fn surf(radius: f64, sides: usize, noise: &mut Noise) -> Solid {
    let edge: Vec<_> = around(sides).map(|degrees| polar(radius + 0.08 + noise.within(0.06), degrees, 0.0)).collect();
    let outline = |&(scale, y): &(f64, f64)| edge.iter().map(|point| (point * scale).with_y(y)).collect();
    Solid::loft(FOAM, &[(1.0 + 0.06 / radius, -0.05), (1.0, 0.05)].iter().map(outline).collect::<Vec<_>>())
}

/// A cliff under a level cap of turf, whose top has this radius and height.
pub fn crag(radius: f64, height: f64, sides: usize, noise: &mut Noise) -> Vec<Solid> {
    const TURF: f64 = 0.13;
    let rim: Vec<_> = around(sides).map(|degrees| (radius + noise.within(0.12), degrees + noise.within(3.0))).collect();
    let mut outline = |spread: f64, y: f64, rough: f64| {
        let corner = |&(radius, degrees): &(f64, f64)| {
            polar(radius + spread + noise.within(rough), degrees + noise.within(25.0 * rough), y + noise.within(rough))
        };
        rim.iter().map(corner).collect::<Vec<_>>()
    };
    let top = height - TURF;
    let cliff = [
        outline(0.3, 0.0, 0.0),
        outline(0.2, top * 0.33, 0.11),
        outline(0.04, top * 0.68, 0.11),
        outline(-0.04, top, 0.0),
    ];
    let turf = [
        outline(0.04, top, 0.0),
        outline(0.05, height - 0.05, 0.015),
        outline(-0.06, height, 0.0),
        outline(-0.5 * radius, height, 0.0),
    ];
    vec![
        Solid::loft(ROCK, &cliff).faceted().graded(DEEP_SHADE, SUN),
        Solid::loft(GRASS, &turf)
            .faceted()
            .graded(SHADE * SHADE, SUN)
            .tinted(|position| if position.with_y(0.0).length() < 0.7 * radius { dvec3(0.74, 0.86, 0.9) } else { SUN }),
    ]
}

/// A lump of rock, or a bush.
pub fn lump(paint: Paint, radius: f64, height: f64, noise: &mut Noise) -> Solid {
    let mut outline = |(width, up, rough): (f64, f64, f64)| {
        let corner = |degrees| {
            let reach = radius * width * (1.0 + noise.within(0.16));
            polar(reach, degrees + 40.0 * up + noise.within(9.0), height * (up + noise.within(rough)))
        };
        around(7).map(corner).collect()
    };
    let outlines = [(0.92, 0.0, 0.0), (1.0, 0.36, 0.09), (0.74, 0.78, 0.07), (0.32, 1.0, 0.0)].map(&mut outline);
    Solid::loft(paint, &outlines).faceted().graded(DEEP_SHADE, SUN)
}

/// A tree one unit high.
pub fn pine() -> Vec<Solid> {
    let tiers = [[0.31, 0.16, 0.13, 0.42], [0.25, 0.42, 0.08, 0.66], [0.17, 0.66, 0.004, 1.0]];
    let tier = |(k, [skirt, low, neck, high]): (usize, [f64; 4])| {
        let boughs = Solid::lathe(PINE, 7, &[[skirt, low], [neck, high]]);
        boughs.graded(SUN, if k < 2 { DEEP_SHADE } else { SUN }).placed(DVec3::ZERO, 25.0 * k as f64)
    };
    let trunk = Solid::lathe(WOOD, 7, &[[0.05, 0.0], [0.04, 0.16]]).graded(SHADE, DEEP_SHADE);
    tiers.into_iter().enumerate().map(tier).chain([trunk]).collect()
}

/// A gull that glides toward +Z, banking.
pub fn gull() -> Vec<Solid> {
    let body = [[0.004, -0.17], [0.022, -0.09], [0.04, 0.0], [0.034, 0.08], [0.016, 0.13]];
    let level = DAffine3::from_rotation_x(90_f64.to_radians());
    // Across the span: how far out, how high, and the leading and trailing edges.
    let half = [[0.03, 0.01, 0.07, -0.04], [0.17, 0.09, 0.1, -0.01], [0.38, 0.04, -0.04, -0.05]];
    let wing = |side: f64| {
        let rib = |[x, y, lead, trail]: [f64; 4]| {
            vec![
                dvec3(x * side, y, lead),
                dvec3(x * side, y, trail),
                dvec3(x * side, y + 0.25 * (lead - trail), (lead + trail) / 2.0),
            ]
        };
        Solid::loft(WHITE, &half.map(rib)).tinted(|position| if position.x.abs() > 0.3 { SHADE } else { SUN })
    };
    let beak = Solid::lathe(BRASS, 6, &[[0.013, 0.13], [0.002, 0.19]]);
    let solids = [Solid::lathe(WHITE, 8, &body).transformed(level), beak.transformed(level), wing(-1.0), wing(1.0)];
    solids.map(|solid| solid.transformed(DAffine3::from_rotation_z(-0.3))).into()
}
