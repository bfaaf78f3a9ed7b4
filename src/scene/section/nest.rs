//! Decides which loops of a cut are outlines and which are holes in them.
//!
//! Files wind cavities either way, so this goes by what lies inside what. A shell that is wholly inside another
//! joins its *family*, and within a family each loop turns solid to empty or empty to solid. Shells that merely
//! overlap are filled each on its own, which gives their union.

use std::cell::OnceCell;

use glam::DVec2;

use super::enclosure::Enclosure;
use super::loops::edges;
use super::region::Region;
use super::solids::Solid;
use crate::scene::Geometry;

/// One loop in the plane.
pub struct Loop {
    shell: usize,
    points: Vec<DVec2>,
    /// Twice its area, which is positive if it runs counter-clockwise.
    area: f64,
    corners: [DVec2; 2],
}

impl Loop {
    pub fn new(shell: usize, points: Vec<DVec2>) -> Self {
        let area = edges(&points).map(|[from, to]| (from - points[0]).perp_dot(to - points[0])).sum();
        Self { shell, area, corners: around(points.iter().copied()), points }
    }
}

/// The polygons to fill. Each is the index of its outline, then those of its holes.
pub fn polygons(loops: &[Loop], model: &Geometry, solid: &Solid) -> Vec<Vec<usize>> {
    let (family, shells) = (families(loops, model, solid), &solid.shells.closed);
    let regions = Vec::from_iter(loops.iter().map(|_| OnceCell::new()));
    let contains = |outer: usize, inner: usize| {
        // Loops may touch at their points, but seldom along an edge.
        let middle = loops[inner].points[0].midpoint(loops[inner].points[1]);
        family[outer] == family[inner]
            && loops[outer].area.abs() > loops[inner].area.abs()
            && regions[outer].get_or_init(|| Region::new(edges(&loops[outer].points))).contains(middle)
    };

    // A loop's polygon stays empty if it is a hole.
    let mut polygons = vec![Vec::new(); loops.len()];
    let extents = Vec::from_iter(loops.iter().map(|it| (it.corners, it.area.abs())));
    for (index, parent) in innermost(&extents, contains) {
        let Some(parent) = parent else {
            polygons[index].push(index);
            continue;
        };
        // Where a shell passes through itself, one loop lies in another that runs the same way.
        let (inner, outer) = (&loops[index], &loops[parent]);
        let overlap = inner.shell == outer.shell && shells[inner.shell].wound_alike && inner.area * outer.area > 0.0;
        match (polygons[parent].is_empty(), overlap) {
            (false, false) => polygons[parent].push(index),
            (false, true) | (true, false) => polygons[index].push(index),
            (true, true) => {}
        }
    }
    polygons.retain(|polygon| !polygon.is_empty());
    polygons
}

/// A number for each loop, which is the same for a shell and all the shells inside it.
fn families(loops: &[Loop], model: &Geometry, solid: &Solid) -> Vec<usize> {
    let mut order = Vec::from_iter(0..loops.len());
    order.sort_by_key(|&index| loops[index].shell);
    let cuts = Vec::from_iter(order.chunk_by(|&a, &b| loops[a].shell == loops[b].shell));
    let outlines = |cut: usize| cuts[cut].iter().flat_map(|&index| edges(&loops[index].points));
    let regions = Vec::from_iter(cuts.iter().map(|_| OnceCell::new()));
    let enclosure = Enclosure::new(model, solid, cuts.len());
    let contains = |outer: usize, inner: usize| {
        let region = || regions[outer].get_or_init(|| Region::new(outlines(outer)));
        let shells = [outer, inner].map(|cut| loops[cuts[cut][0]].shell);
        enclosure.may_hold(shells)
            && outlines(inner).all(|[point, _]| region().contains(point))
            && enclosure.holds(shells)
    };

    let extents = cuts.iter().map(|cut| {
        let [min, max] = around(cut.iter().flat_map(|&index| loops[index].corners));
        ([min, max], (max - min).element_product())
    });
    let mut family = vec![0; loops.len()];
    for (cut, host) in innermost(&Vec::from_iter(extents), contains) {
        let number = host.map_or(cut, |host| family[cuts[host][0]]);
        cuts[cut].iter().for_each(|&index| family[index] = number);
    }
    family
}

/// Pairs each shape, given by its box and its size, with the innermost one that `contains` it. Outer ones come first.
///
/// A line sweeps across the boxes, and a shape is tried only against those that the line is still in.
fn innermost(shapes: &[([DVec2; 2], f64)], contains: impl Fn(usize, usize) -> bool) -> Vec<(usize, Option<usize>)> {
    let [min, max] = around(shapes.iter().flat_map(|shape| shape.0));
    let crowding = shapes.iter().map(|([min, max], _)| max - min).sum::<DVec2>() / (max - min);
    let axis = crowding.min_position();
    let mut order = Vec::from_iter(shapes.iter().copied().enumerate());
    order
        .sort_by(|(_, (a, a_size)), (_, (b, b_size))| a[0][axis].total_cmp(&b[0][axis]).then(b_size.total_cmp(a_size)));

    let mut open = Vec::<(usize, [DVec2; 2])>::new();
    Vec::from_iter(order.into_iter().map(|(inner, ([min, max], _))| {
        open.retain(|(_, corners)| corners[1][axis] >= min[axis]);
        let boxes = open.iter().rev().filter(|(_, corners)| (corners[0].cmple(min) & corners[1].cmpge(max)).all());
        let outer = boxes.map(|&(outer, _)| outer).find(|&outer| contains(outer, inner));
        open.push((inner, [min, max]));
        (inner, outer)
    }))
}

/// The least and greatest corners of the box around some points.
fn around(points: impl Iterator<Item = DVec2>) -> [DVec2; 2] {
    points.fold([DVec2::MAX, DVec2::MIN], |[min, max], point| [min.min(point), max.max(point)])
}
