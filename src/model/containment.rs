//! What lies inside what: boxes in boxes, and points in outlines.

use glam::{DVec2, DVec3};

use super::Bounds;

/// Calls `visit` with each shape, given by its box and its size, and with those whose boxes hold its own. Outer shapes
/// are visited first, and listed last. Shapes that are `too_small` or smaller are taken to hold nothing.
///
/// A plane sweeps across the boxes, and a shape is tried only against those that the plane is still in.
pub(crate) fn find_nested(
    shapes: &[(Bounds, f64)],
    too_small: f64,
    mut visit: impl FnMut(usize, &mut dyn Iterator<Item = usize>),
) {
    let all = shapes.iter().fold(Bounds::EMPTY, |all, shape| all.union(shape.0));
    let crowding = shapes.iter().map(|shape| shape.0.size()).sum::<DVec3>() / all.size();
    let axis = DVec3::select(crowding.is_nan_mask(), DVec3::INFINITY, crowding).min_position();
    let mut order = Vec::from_iter(shapes.iter().enumerate());
    order.sort_by(|(_, a), (_, b)| a.0.min[axis].total_cmp(&b.0.min[axis]).then(b.1.total_cmp(&a.1)));

    let mut open = Vec::<(usize, Bounds)>::new();
    for (inner, &(bounds, size)) in order {
        open.retain(|(_, outer)| outer.max[axis] >= bounds.min[axis]);
        let holds = |outer: &Bounds| (outer.min.cmple(bounds.min) & outer.max.cmpge(bounds.max)).all();
        visit(inner, &mut open.iter().rev().filter(|(_, outer)| holds(outer)).map(|&(outer, _)| outer));
        if size > too_small {
            open.push((inner, bounds));
        }
    }
}

/// Whether a ray to the right from `point` crosses an odd number of edges. Each edge is taken from its lower end, so
/// a point on the border of two shapes is in exactly one.
pub(crate) fn surround(edges: impl Iterator<Item = [DVec2; 2]>, point: DVec2) -> bool {
    let crosses = |&[from, to]: &[DVec2; 2]| {
        let [low, high] = if from.y < to.y { [from, to] } else { [to, from] };
        (low.y..high.y).contains(&point.y) && (high - low).perp_dot(point - low) > 0.0
    };
    edges.filter(crosses).count() % 2 == 1
}
