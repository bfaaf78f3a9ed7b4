//! What lies inside what: boxes in boxes, and points in outlines.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::Bounds;

/// Calls `visit` with each shape, given by its box and its size, and with those whose boxes hold its own. Outer shapes
/// are visited first, and listed last.
///
/// A plane sweeps across the boxes, and is itself cut into strips. A shape is tried only against those that the plane
/// is still in, in the strip of its least corner.
pub(crate) fn find_nested(shapes: &[(Bounds, f64)], mut visit: impl FnMut(usize, &mut dyn Iterator<Item = usize>)) {
    let all = shapes.iter().fold(Bounds::EMPTY, |all, shape| all.union(shape.0));
    let total_size: DVec3 = shapes.iter().map(|shape| shape.0.size()).sum();
    let mut axes = [0, 1, 2];
    // The least crowded come first. One along which nothing has any size gives NaN, which goes last.
    axes.sort_by_key(|&axis| (total_size[axis] / all.size()[axis]).abs().to_bits());
    let [axis, across, _] = axes;
    // Strips as wide as the mean box list each about twice.
    let strip = |at: DVec3| ((at[across] - all.min[across]) / total_size[across] * shapes.len() as f64) as u32;
    let mut order = Vec::from_iter(shapes.iter().enumerate());
    order.sort_by(|(_, a), (_, b)| a.0.min[axis].total_cmp(&b.0.min[axis]).then(b.1.total_cmp(&a.1)));

    let mut strips = HashMap::<u32, Vec<(usize, Bounds)>>::new();
    for (inner, &(bounds, _)) in order {
        let holds = |outer: &Bounds| (outer.min.cmple(bounds.min) & outer.max.cmpge(bounds.max)).all();
        let open = strips.get(&strip(bounds.min)).into_iter().flatten();
        visit(inner, &mut open.rev().filter(|(_, outer)| holds(outer)).map(|&(outer, _)| outer));
        for strip in strip(bounds.min)..=strip(bounds.max) {
            let open = strips.entry(strip).or_default();
            // Going through them only now and then keeps a deep nest from taking quadratic time.
            if open.len().is_power_of_two() {
                open.retain(|(_, outer)| outer.max[axis] >= bounds.min[axis]);
            }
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
