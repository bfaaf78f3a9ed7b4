//! The rare, scalar way to the screen: clipping at the near plane and the guard band.
//!
//! A clipped triangle becomes a polygon, whose own triangles then join the ordinary ones. They keep its id, and
//! shading works from its original corners, so no attribute needs clipping.

use glam::{DVec2, DVec4};

use super::assemble;
use super::transform::{self, ClipSpace, ScreenVertex};
use super::{Context, Rasterizer, Target};
use crate::pipeline::pattern::SUBPIXELS;
use crate::pipeline::view::{GUARD_BAND, NEAR};
use crate::scene::CLUSTER_VERTICES;
use crate::simd::*;

const PLANES: usize = 5;
/// Each plane can add one corner, and rounding can make it add another to a polygon that is almost flat.
const MAX_CORNERS: usize = 3 + 2 * PLANES;

/// How far inside one of the planes a point of clip space is.
fn distance(plane: usize, point: DVec4) -> f64 {
    let (w, band) = (point.z, point.z * f64::from(GUARD_BAND));
    match plane {
        0 => w - f64::from(NEAR),
        1 => band - point.x,
        2 => band + point.x,
        3 => band - point.y,
        _ => band + point.y,
    }
}

/// A corner in clip space, with its place on the screen if the vertex transform has already found one.
type Corner = (DVec4, Option<ScreenVertex>);

/// Where an edge crosses a plane, if it does.
fn crossing(plane: usize, a: DVec4, b: DVec4) -> Option<DVec4> {
    // Starting from the end that is inside gives both triangles along an edge the very same point.
    let (inside, outside) = if distance(plane, a) >= 0.0 { (a, b) } else { (b, a) };
    let (from, to) = (distance(plane, inside), distance(plane, outside));
    (from >= 0.0 && to < 0.0).then(|| inside + (outside - inside) * (from / (from - to)))
}

fn project((point, known): Corner, tile_corner: [i32; 2]) -> ScreenVertex {
    known.filter(|vertex| vertex.closeness > 0.0).unwrap_or_else(|| {
        let (inverse_w, band) = (1.0 / point.z, DVec2::splat(GUARD_BAND.into()));
        let snapped = (DVec2::new(point.x, point.y) * inverse_w).max(-band).min(band).round().as_ivec2();
        let (x, y) = (snapped.x - tile_corner[0], snapped.y - tile_corner[1]);
        ScreenVertex { x, y, closeness: (point.w * inverse_w) as f32, inverse_w: inverse_w as f32 }
    })
}

/// Whether a triangle may reach into the tile, found without clipping it. The plane through the eye and an edge
/// shows on the screen as that edge's line, wherever its ends are.
fn may_touch(triangle: [DVec4; 3], context: &Context) -> bool {
    let [a, b, c] = triangle.map(DVec4::truncate);
    let (lines, sign) = ([b.cross(c), c.cross(a), a.cross(b)], a.dot(b.cross(c)).signum());
    let size = DVec2::from(context.size.map(|side| side as f64 * f64::from(SUBPIXELS)));
    let centre = (DVec2::from(context.corner.map(f64::from)) + size / 2.0).extend(1.0);
    let reach = size / 2.0 + f64::from(SUBPIXELS);
    lines.iter().all(|line| sign * line.dot(centre) + line.truncate().abs().dot(reach) >= 0.0)
}

/// Sutherland and Hodgman's algorithm: cuts off what is outside each plane in turn, and gives the polygon that is left.
pub fn clip_triangle(
    triangle: [Corner; 3],
    tile_corner: [i32; 2],
    room: &mut [ScreenVertex; MAX_CORNERS],
) -> &[ScreenVertex] {
    // Corners are only ever added, and a polygon is a list of their indices.
    let (mut points, mut point_count) = ([DVec4::ZERO; 3 + 4 * PLANES], 3);
    (0..3).for_each(|k| points[k] = triangle[k].0);
    let (mut polygon, mut len): ([u8; MAX_CORNERS], _) = (std::array::from_fn(|i| i as u8), 3);
    for plane in 0..PLANES {
        let (before, count) = (polygon, std::mem::take(&mut len));
        for (i, &index) in before[..count].iter().enumerate() {
            let (point, next) =
                (points[usize::from(index)], points[usize::from(before[if i + 1 < count { i + 1 } else { 0 }])]);
            if distance(plane, point) >= 0.0 && len < MAX_CORNERS {
                (polygon[len], len) = (index, len + 1);
            }
            if let Some(crossing) =
                crossing(plane, point, next).filter(|_| len < MAX_CORNERS && point_count < points.len())
            {
                (points[point_count], polygon[len]) = (crossing, point_count as u8);
                (point_count, len) = (point_count + 1, len + 1);
            }
        }
    }
    for (vertex, index) in room.iter_mut().zip(polygon[..len].iter().map(|&index| usize::from(index))) {
        *vertex = project((points[index], triangle.get(index).and_then(|corner| corner.1)), tile_corner);
    }
    &room[..len]
}

/// The ends of what is left of a line, if anything is.
pub fn clip_line(mut ends: [Corner; 2], tile_corner: [i32; 2]) -> Option<[ScreenVertex; 2]> {
    if ends.iter().any(|end| end.1.is_none_or(|vertex| vertex.closeness == 0.0)) {
        for plane in 0..PLANES {
            if let Some(outside) = ends.iter().position(|end| distance(plane, end.0) < 0.0 || end.0.is_nan()) {
                ends[outside] = (crossing(plane, ends[0].0, ends[1].0)?, None);
            }
        }
    }
    Some(ends.map(|end| project(end, tile_corner)))
}

impl Rasterizer {
    /// Draws the triangles that have been listed, of which some need clipping.
    #[simd]
    pub(super) fn draw_clipped<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        clip_space: &ClipSpace,
        target: &mut impl Target,
    ) -> bool {
        let listed = assemble::Primitives { ..self.primitives };
        self.primitives.clear();

        let (mut next_vertex, mut passed) = (CLUSTER_VERTICES, false);
        for (indices, number) in (0..listed.len).map(|index| listed.get(index)) {
            if next_vertex + MAX_CORNERS > transform::CAPACITY || self.primitives.len + MAX_CORNERS > assemble::CAPACITY
            {
                passed |= self.draw_triangles(simd, context, target);
                next_vertex = CLUSTER_VERTICES;
            }
            let corner = |k: usize| (clip_space.get(indices[k]), Some(self.vertices.get(indices[k])));
            if indices.iter().all(|&index| self.vertices.get(index).closeness > 0.0) {
                self.primitives.push(indices, number);
            } else {
                let triangle = [corner(0), corner(1), corner(2)];
                if may_touch(triangle.map(|corner| corner.0), context) {
                    let mut polygon = [ScreenVertex::default(); MAX_CORNERS];
                    self.add_polygon(clip_triangle(triangle, context.corner, &mut polygon), number, &mut next_vertex);
                }
            }
        }
        passed | self.draw_triangles(simd, context, target)
    }

    /// Lists a fan of triangles, whose corners go to `next_vertex` and on.
    fn add_polygon(&mut self, polygon: &[ScreenVertex], number: i32, next_vertex: &mut usize) {
        let first = *next_vertex as u8;
        for (i, &vertex) in (0..).zip(polygon) {
            self.vertices.set(first + i, vertex);
            if i >= 2 {
                self.primitives.push([first, first + i - 1, first + i], number);
            }
        }
        *next_vertex += polygon.len();
    }
}
