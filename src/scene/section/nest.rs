//! Decides which loops of a cut are outlines and which are holes in them.
//!
//! A shell and all those inside it are a *family*, within which each loop turns solid to empty or empty to solid.
//! Shells that merely overlap are filled each on its own, which gives their union.

use std::cell::OnceCell;

use glam::DVec2;

use super::loops::edges;
use super::region::Region;
use crate::Bounds;
use crate::model::{Shells, find_nested};

/// One loop in the plane.
pub struct Loop {
    shell: usize,
    points: Vec<DVec2>,
    /// Twice its area, which is positive if it runs counter-clockwise.
    area: f64,
}

impl Loop {
    pub fn new(shell: usize, points: Vec<DVec2>) -> Self {
        let area = edges(&points).map(|[from, to]| (from - points[0]).perp_dot(to - points[0])).sum();
        Self { shell, area, points }
    }
}

/// The polygons to fill. Each is the index of its outline, then those of its holes.
pub fn polygons(loops: &[Loop], shells: &Shells) -> Vec<Vec<usize>> {
    let regions = Vec::from_iter(loops.iter().map(|_| OnceCell::new()));
    let contains = |outer: usize, inner: &Loop| {
        let (region, outer) = (&regions[outer], &loops[outer]);
        let inside = |point: DVec2| region.get_or_init(|| Region::new(edges(&outer.points))).contains(point);
        // Loops of one shell may touch at their points, but seldom along an edge. Two shells may even cross.
        shells.closed[outer.shell].outermost == shells.closed[inner.shell].outermost
            && outer.area.abs() > inner.area.abs()
            && inside(inner.points[0].midpoint(inner.points[1]))
            && (outer.shell == inner.shell || inner.points.iter().all(|&point| inside(point)))
    };

    // A loop's polygon stays empty if it is a hole.
    let mut polygons = vec![Vec::new(); loops.len()];
    let shape = |it: &Loop| (Bounds::around(it.points.iter().map(|point| point.extend(0.0))), it.area.abs());
    find_nested(&Vec::from_iter(loops.iter().map(shape)), |index, mut outers| {
        let Some(parent) = (&mut outers).find(|&outer| contains(outer, &loops[index])) else {
            return polygons[index].push(index);
        };
        // Where a shell passes through itself, one loop lies in another that runs the same way.
        let (inner, outer) = (&loops[index], &loops[parent]);
        let overlap =
            inner.shell == outer.shell && shells.closed[inner.shell].wound_alike && inner.area * outer.area > 0.0;
        match (polygons[parent].is_empty(), overlap) {
            (false, false) => polygons[parent].push(index),
            (false, true) | (true, false) => polygons[index].push(index),
            (true, true) => {}
        }
    });
    polygons.retain(|polygon| !polygon.is_empty());
    polygons
}
