//! A small labelled tripod that shows where the model's axes point.

use softview::Orbit;
use softview::glam::{DVec2, DVec3, IVec2};

use super::canvas::{Canvas, Colour};
use super::panel::{Area, PLATE};

/// Red, green and blue, as the grid's axes are.
const AXES: [(DVec3, &str, Colour); 3] =
    [(DVec3::X, "x", 0xf0706a), (DVec3::Y, "y", 0x7fd070), (DVec3::Z, "z", 0x6aa5ff)];

/// Draws it at the bottom left of `area`.
pub fn draw(canvas: &mut Canvas, area: Area, orbit: &Orbit) {
    let (arm, knob) = (f64::from(canvas.cell.x) * 4.0, f64::from(canvas.cell.x) * 1.1);
    let origin = IVec2::new(area.min.x, area.max.y).as_dvec2() + DVec2::new(1.0, -1.0) * (arm + knob);
    let [right, up, toward_eye] = orbit.view_axes();
    let mut axes = AXES;
    axes.sort_by(|a, b| a.0.dot(toward_eye).total_cmp(&b.0.dot(toward_eye)));
    for (axis, name, colour) in axes {
        let tip = origin + DVec2::new(axis.dot(right), -axis.dot(up)) * arm;
        canvas.line(origin, tip, 1.5 * canvas.stroke(), colour);
        canvas.discs(tip, [(knob, colour)]);
        // A small letter's middle lies below that of its cell.
        let corner = tip - canvas.cell.as_dvec2() * DVec2::new(0.5, 0.56);
        canvas.text(corner.round().as_ivec2(), name, PLATE);
    }
}
