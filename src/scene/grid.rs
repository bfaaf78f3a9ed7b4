//! The ground grid: lines under the model at round coordinates, with the two axes in colour.

use glam::{DAffine3, DVec3, Vec3};

use super::{Geometry, Look, Part};
use crate::{Axis, Bounds, Instance, Mesh, Primitives, VertexColour};

/// How far the grid reaches from under the model's centre, in radii of the model.
const REACH: f64 = 1.7;
const LINE_COLOUR: Vec3 = Vec3::splat(0.2);
const AXIS_COLOURS: [Vec3; 3] = [Vec3::new(0.8, 0.08, 0.08), Vec3::new(0.1, 0.55, 0.08), Vec3::new(0.08, 0.25, 0.9)];

/// The power of ten that puts between 3 and 32 cells across the model.
pub fn spacing(bounds: &Bounds) -> f64 {
    10_f64.powf((bounds.radius() / 1.6).log10().floor())
}

/// A disc of lines that fade out toward its rim, at the height of the model's lowest point.
pub fn build(bounds: &Bounds, up: Axis) -> Geometry {
    let spacing = spacing(bounds);
    let radius = (REACH * bounds.radius() / spacing) as f32;
    let mut centre = bounds.centre();
    centre[up.index()] = if up.vector().max_element() > 0.0 { bounds.min } else { bounds.max }[up.index()];
    let ground = [1, 2].map(|turn| (up.index() + turn) % 3);

    let mut mesh = Mesh::default();
    for [along, across] in [ground, [ground[1], ground[0]]] {
        let middle = centre[across] / spacing;
        for step in -(radius.ceil() as i32)..=radius.ceil() as i32 {
            let line = middle.round() + f64::from(step);
            let offset = (line - middle) as f32;
            let half_length = (radius * radius - offset * offset).sqrt();
            let (colour, opacity) = if line == 0.0 { (AXIS_COLOURS[along], 1.0) } else { (LINE_COLOUR, 0.5) };
            let stops = [-1.0, -0.8, -0.6, 0.0, 0.6, 0.8, 1.0];
            for fraction in stops.windows(2).flatten().filter(|_| half_length > 0.0) {
                let position = Vec3::AXES[across] * offset + Vec3::AXES[along] * half_length * fraction;
                let fade = ((1.0 - position.length() / radius) / 0.4).clamp(0.0, 1.0);
                mesh.positions.push(position);
                mesh.colours.push(VertexColour::from_linear(colour.extend(opacity * fade * fade).into()));
            }
        }
    }
    mesh.primitives = Primitives::Lines((0..mesh.positions.len() as u32 / 2).map(|i| [2 * i, 2 * i + 1]).collect());

    let look = Look { alpha_mode: crate::AlphaMode::Blend, ..Look::flat(Vec3::ONE) };
    let world_from_mesh = DAffine3::from_translation(centre) * DAffine3::from_scale(DVec3::splat(spacing));
    Geometry::new(vec![Part::new(mesh, look)], &[Instance { mesh: 0, world_from_mesh }])
}
