//! Doors and windows. Each lies against a wall at z = 0, and faces +Z.

use crate::paint::*;
use crate::solid::{Solid, polar};

/// An outline that rises from y = 0 to a round top at `height`.
fn arch(half_width: f64, height: f64) -> Vec<[f64; 2]> {
    let curve = (-3..=3).map(|k| polar(half_width, 30.0 * f64::from(k), 0.0));
    let curve = curve.map(|point| [point.x, height - half_width + point.z]);
    curve.chain([[half_width, 0.0], [-half_width, 0.0]]).collect()
}

/// Its sill is on the origin.
pub fn door() -> Vec<Solid> {
    vec![
        Solid::prism(STONE, &arch(0.19, 0.54), [-0.04, 0.06]),
        Solid::prism(SLATE, &arch(0.135, 0.48), [0.06, 0.07]).graded(SHADE, SUN),
        Solid::block(BRASS, [0.07, 0.1], [0.2, 0.23], [0.07, 0.09]),
    ]
}

/// Four lit panes, centred on the origin.
pub fn window(frame: Paint) -> Vec<Solid> {
    let mut solids = vec![
        Solid::block(frame, [-0.14, 0.14], [-0.18, 0.18], [-0.02, 0.035]),
        Solid::block(IRON, [-0.11, 0.11], [-0.15, 0.15], [0.035, 0.04]),
        Solid::block(frame, [-0.17, 0.17], [-0.215, -0.18], [-0.02, 0.075]),
    ];
    for across in [[-0.095, -0.01], [0.01, 0.095]] {
        solids.extend([[-0.135, -0.01], [0.01, 0.135]].map(|up| Solid::block(LAMP, across, up, [0.04, 0.045])));
    }
    solids
}
