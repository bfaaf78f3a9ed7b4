//! What the keeper has built and keeps afloat. Each thing stands on the origin and faces +Z.

use glam::{DAffine3, DVec3, dvec3};

use crate::fittings::{door, window};
use crate::paint::*;
use crate::solid::{Solid, around, place, polar};

/// Its ridge runs along Z, with the door in the gable.
pub fn cottage() -> Vec<Solid> {
    const HALF_WIDTH: f64 = 0.56;
    const HALF_LENGTH: f64 = 0.72;
    const EAVES: f64 = 0.74;
    const RIDGE: f64 = EAVES + HALF_WIDTH;
    const COURSES: usize = 5;
    let gable = [[-HALF_WIDTH, 0.08], [HALF_WIDTH, 0.08], [HALF_WIDTH, EAVES], [0.0, RIDGE], [-HALF_WIDTH, EAVES]];
    let mut solids = vec![
        Solid::block(STONE, [-0.6, 0.6], [0.0, 0.08], [-0.76, 0.84]).graded(DEEP_SHADE, SHADE),
        Solid::prism(WHITE, &gable, [-HALF_LENGTH, HALF_LENGTH]).graded(SHADE.midpoint(SUN), SUN),
        Solid::prism(STONE, &[[0.12, RIDGE - 0.12], [0.34, RIDGE - 0.34], [0.34, 1.46], [0.12, 1.46]], [-0.5, -0.26])
            .graded(DEEP_SHADE, SUN),
        Solid::block(RED, [0.09, 0.37], [1.46, 1.52], [-0.53, -0.23]),
        Solid::rod(SLATE, 0.045, dvec3(0.0, RIDGE + 0.04, -0.86), dvec3(0.0, RIDGE + 0.04, 0.86)),
    ];
    solids.extend(place(door(), 1.0, dvec3(0.0, 0.08, HALF_LENGTH), 0.0));
    solids.extend(place(window(SLATE), 0.6, dvec3(0.0, 0.88, HALF_LENGTH), 0.0));
    solids.extend(place(window(SLATE), 0.9, dvec3(0.0, 0.55, -HALF_LENGTH), 180.0));

    // One side: courses of slates, each thicker at its lower edge, and two windows.
    let course = |k: usize| {
        let [near, far] = [k as f64 + 0.01, k as f64 + 1.0].map(|k| k * (HALF_WIDTH + 0.12) / COURSES as f64);
        let outline =
            [[near, RIDGE - near], [far, RIDGE - far], [far + 0.02, RIDGE - far + 0.06], [near, RIDGE - near + 0.04]];
        Solid::prism(SLATE, &outline, [-0.84, 0.84]).graded(SUN, SHADE)
    };
    let mut side: Vec<Solid> = (0..COURSES).map(course).collect();
    side.extend([-0.34, 0.34].into_iter().flat_map(|z| place(window(SLATE), 0.85, dvec3(HALF_WIDTH, 0.42, z), 90.0)));
    [solids, place(side.clone(), 1.0, DVec3::ZERO, 180.0), side].concat()
}

/// A flight that climbs from `foot` to `head`, in any direction.
pub fn steps(foot: DVec3, head: DVec3) -> Solid {
    let (run, rise) = ((head - foot).with_y(0.0), head.y - foot.y);
    let count = (rise / 0.11).round() as usize;
    let corner = |along: usize, up: usize| [run.length() * along as f64, rise * up as f64].map(|it| it / count as f64);
    let treads = (0..count).flat_map(|k| [corner(k, k + 1), corner(k + 1, k + 1)]);
    let outline: Vec<_> = [corner(count, 0), corner(0, 0)].into_iter().chain(treads).collect();
    Solid::prism(STONE, &outline, [-0.21, 0.21]).graded(SHADE, SUN).placed(foot, (-run.z).atan2(run.x).to_degrees())
}

/// Posts and two rails along an arc about the Y axis, between two azimuths.
pub fn fence(radius: f64, from: f64, to: f64, ground: f64) -> Vec<Solid> {
    const SPANS: u32 = 8;
    let point = |k: u32, up: f64| polar(radius, from + (to - from) * f64::from(k) / f64::from(SPANS), ground + up);
    let posts = (0..=SPANS).map(|k| Solid::rod(WOOD, 0.022, point(k, 0.0), point(k, 0.28)));
    let rails = (0..SPANS).flat_map(|k| [0.11, 0.22].map(|up| Solid::rod(WOOD, 0.011, point(k, up), point(k + 1, up))));
    posts.chain(rails).collect()
}

/// The height of the jetty's deck above the water.
pub const JETTY_HEIGHT: f64 = 0.26;

pub fn jetty() -> Vec<Solid> {
    let plank = |k: u32| {
        let (z, wear) = (0.14 * f64::from(k), [1.0, 0.88, 0.95][k as usize % 3]);
        Solid::block(WOOD, [-0.33, 0.33], [JETTY_HEIGHT - 0.04, JETTY_HEIGHT], [z, z + 0.12])
            .tinted(|_| DVec3::splat(wear))
    };
    let mut solids: Vec<Solid> = (0..11).map(plank).collect();
    for side in [-1.0, 1.0] {
        let beam =
            Solid::block(WOOD, [0.24 * side, 0.3 * side], [JETTY_HEIGHT - 0.11, JETTY_HEIGHT - 0.04], [0.02, 1.5]);
        solids.push(beam.tinted(|_| DEEP_SHADE));
        let pile = Solid::lathe(WOOD, 16, &[[0.045, -0.1], [0.045, 0.4], [0.03, 0.42]]).graded(DEEP_SHADE, SUN);
        solids.extend([0.75, 1.44].map(|z| pile.clone().placed(dvec3(0.378 * side, 0.0, z), 0.0)));
    }
    let barrel = Solid::lathe(RED, 16, &[[0.07, 0.0], [0.09, 0.07], [0.09, 0.14], [0.07, 0.21]]).graded(SHADE, SUN);
    solids.extend([(-0.19, 1.1), (-0.15, 1.31)].map(|(x, z)| barrel.clone().placed(dvec3(x, JETTY_HEIGHT, z), 0.0)));
    solids
}

/// A sloop, heeling a little, with its waterline at y = 0.
pub fn boat(hull: Paint) -> Vec<Solid> {
    const DECK: f64 = 0.2;
    const MASTHEAD: f64 = 1.85;
    // The outline of the deck, from the stern along one side and back along the other.
    let side = [(0.17, -0.62), (0.23, -0.4), (0.26, -0.15), (0.25, 0.1), (0.2, 0.34), (0.12, 0.55), (0.012, 0.72)];
    let outline = |width: f64, length: f64, y: f64| {
        let both = side.into_iter().chain(side.into_iter().rev().map(|(x, z)| (-x, z)));
        both.map(|(x, z)| dvec3(x * width, y, z * length)).collect::<Vec<_>>()
    };
    let (foot, head, bow) = (dvec3(0.0, DECK, 0.14), dvec3(0.0, MASTHEAD, 0.14), dvec3(0.0, DECK + 0.02, 0.88));
    let (tack, clew) = (dvec3(0.0, 0.42, 0.11), dvec3(0.16, 0.44, -0.66));
    let solids = vec![
        Solid::loft(hull, &[outline(0.55, 0.72, -0.12), outline(0.85, 0.88, 0.02), outline(1.0, 1.0, DECK - 0.04)])
            .graded(DEEP_SHADE, SUN),
        Solid::loft(WHITE, &[outline(1.06, 1.02, DECK - 0.04), outline(1.06, 1.02, DECK)]),
        Solid::loft(WOOD, &[outline(0.88, 0.94, DECK), outline(0.88, 0.94, DECK + 0.008)]),
        Solid::block(WHITE, [-0.11, 0.11], [DECK + 0.008, DECK + 0.11], [-0.3, 0.04]).graded(SHADE, SUN),
        Solid::rod(WOOD, 0.02, foot, head),
        Solid::rod(WOOD, 0.015, tack - DVec3::Y * 0.02, clew - DVec3::Y * 0.02),
        Solid::rod(WOOD, 0.014, bow.with_z(0.55), bow),
        sail(WHITE, tack, clew, head + dvec3(0.0, -0.12, -0.03)),
        sail(BRASS, bow + DVec3::Y * 0.03, dvec3(0.16, 0.36, 0.2), head + dvec3(0.0, -0.25, 0.03)),
        Solid::prism(RED, &[[0.02, -0.09], [0.26, -0.045], [0.02, 0.0]], [-0.004, 0.004]).placed(head, 70.0),
    ];
    solids.into_iter().map(|solid| solid.transformed(DAffine3::from_rotation_z(-0.1))).collect()
}

/// A thin triangle of cloth between its three corners, which the wind fills toward +X.
fn sail(paint: Paint, tack: DVec3, clew: DVec3, head: DVec3) -> Solid {
    const CELLS: u32 = 6;
    let fractions = || (0..=CELLS).map(|k| f64::from(k) / f64::from(CELLS));
    let row = |up: f64| {
        let belly = |along: f64| 0.45 * along * (1.0 - along) * (1.0 - up) * (0.4 + 2.5 * up);
        let point = |along: f64| tack.lerp(clew, along).lerp(head, 0.96 * up) + DVec3::X * belly(along);
        fractions().map(point).chain(fractions().rev().map(|along| point(along) + DVec3::X * 0.008)).collect()
    };
    Solid::loft(paint, &fractions().map(row).collect::<Vec<_>>())
}

pub fn buoy() -> Vec<Solid> {
    let mut solids = vec![
        Solid::lathe(RED, 16, &[[0.12, -0.1], [0.2, 0.0], [0.2, 0.1], [0.17, 0.13]]).graded(DEEP_SHADE, SUN),
        Solid::lathe(RED, 16, &[[0.09, 0.5], [0.09, 0.54]]),
        Solid::lathe(LAMP, 16, &[[0.05, 0.54], [0.05, 0.63]]),
        Solid::lathe(RED, 16, &[[0.08, 0.63], [0.005, 0.73]]),
    ];
    solids.extend(
        around(4).map(|degrees| Solid::rod(WHITE, 0.014, polar(0.14, degrees, 0.13), polar(0.06, degrees, 0.5))),
    );
    solids.into_iter().map(|solid| solid.transformed(DAffine3::from_rotation_x(0.14))).collect()
}
