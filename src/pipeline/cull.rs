//! Projects the boxes of sixteen clusters at once, and drops those that can cover no sample.
//!
//! Every bound here errs on the safe side, rounding included: no sample of a cluster lies outside its rectangle, or
//! nearer than its `nearest`.

use glam::{BVec3, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::job::Job;
use super::pattern::SUBPIXELS;
use super::raster::{DEPTH_MARGIN, Overhang};
use super::rect::Rect;
use super::view::{NEAR, Transform};
use crate::scene::Group;
use crate::simd::*;

/// Several times the relative error of the vertex transform.
const ROUNDING: f32 = 1e-6;
/// Subpixels by which rounding and snapping may move a vertex on the screen.
const SNAP_MARGIN: f32 = 4.0;

/// Where the clusters of a group fall on the screen.
pub struct Footprints {
    /// A bit for each cluster that may cover a sample.
    pub visible: u64,
    /// The first pixels across and down, and the ones after the last.
    pub min: [[i32; LANES]; 2],
    pub max: [[i32; LANES]; 2],
    /// The greatest closeness.
    pub nearest: [f32; LANES],
    /// A bit for each cluster that faces away from the eye on the whole.
    pub facing_away: u64,
}

#[inline(always)]
pub fn cull<S: Simd>(
    simd: S,
    job: &Job,
    region: &Rect,
    group: &Group,
    transform: &Transform,
    overhang: Overhang,
) -> Footprints {
    let low: [F32<S>; 3] = each!(|axis| F32::load_array(simd, group.min[axis]) - transform.anchor[axis]);
    let high: [F32<S>; 3] = each!(|axis| F32::load_array(simd, group.max[axis]) - transform.anchor[axis]);
    let centre: [F32<S>; 3] = each!(|axis| (low[axis] + high[axis]) * 0.5);
    let extent: [F32<S>; 3] =
        each!(|axis| (high[axis] - low[axis]) * 0.5 + (low[axis].abs() + high[axis].abs()) * ROUNDING);

    let rows = transform.clip_from_mesh;
    let [x, y, w, z] = each!(|i| centre[0] * rows[i].x + centre[1] * rows[i].y + centre[2] * rows[i].z + rows[i].w);
    let [w_extent, z_extent] = each!(|i| {
        let row = rows[2 + i].abs();
        extent[0] * row.x + extent[1] * row.y + extent[2] * row.z
    });
    let least_w = w - w_extent;

    // A point d from the centre lands (row − middle × w's row)·d / w from where the centre does.
    let [(mut left, mut right), (mut top, mut bottom)] = each!(|i| {
        let middle = [x, y][i] / w;
        let reach: [F32<S>; 3] = each!(|axis| (rows[i][axis] - middle * rows[2][axis]).abs() * extent[axis]);
        let half = (reach[0] + reach[1] + reach[2]) / least_w;
        (middle - half, middle + half)
    });

    // That bound grows loose, and then fails, as a box comes close to the plane of the eye.
    let in_front = first_lanes(simd, group.count) & (w + w_extent).simd_ge(NEAR * (1.0 - ROUNDING));
    for lane in set_bits((in_front & least_w.simd_lt((w * 0.7).max(2.0 * NEAR))).to_bitmask()) {
        let [centre, extent] = [centre, extent].map(|vectors| Vec3::from(vectors.map(|vector| vector[lane])));
        let [min, max] = project_clipped_box(centre, extent, &rows);
        (left[lane], top[lane], right[lane], bottom[lane]) = (min.x, min.y, max.x, max.y);
    }

    // Only pixels that have a sample within the bounds count, so a tiny cluster between samples has none.
    let inverse_w = 1.0 / least_w.max_precise(NEAR);
    let margin = overhang.at(inverse_w) + SNAP_MARGIN;
    let (inset, corner) = (job.pattern.inset() as f32, job.view.subpixel([0, 0]));
    let [(min_x, max_x), (min_y, max_y)] = each!(|axis| {
        let (start, end, origin) = ([left, top][axis], [right, bottom][axis], corner[axis] as f32);
        let first = ((start + (inset - margin - origin)) * (1.0 / SUBPIXELS as f32)).floor();
        let after = ((end - (inset - margin + origin)) * (1.0 / SUBPIXELS as f32)).floor() + 1.0;
        let (least, most) = (region.min[axis] as f32, region.max[axis] as f32);
        (first.max_precise(least).min(most).to_int::<I32<S>>(), after.min_precise(most).max(least).to_int::<I32<S>>())
    });

    let (nearest, eye) = ((z + z_extent) * inverse_w, transform.eye);
    let toward_eye: [F32<S>; 3] =
        each!(|axis| F32::load_array(simd, group.facing[axis]) * (eye[axis] - centre[axis] * eye.w));
    Footprints {
        visible: (in_front & min_x.simd_lt(max_x) & min_y.simd_lt(max_y)).to_bitmask(),
        min: [min_x.to_array(), min_y.to_array()],
        max: [max_x.to_array(), max_y.to_array()],
        nearest: ((nearest * overhang.approach[0] + overhang.approach[1]) * DEPTH_MARGIN).to_array(),
        facing_away: (toward_eye[0] + toward_eye[1] + toward_eye[2]).simd_lt(0.0).to_bitmask(),
    }
}

/// The least and greatest x/w and y/w of the part of a box that is beyond the near plane.
fn project_clipped_box(centre: Vec3, extent: Vec3, rows: &[Vec4; 4]) -> [Vec2; 2] {
    let corners: [Vec3; 8] = std::array::from_fn(|i| {
        let corner = centre + Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), extent, -extent);
        Vec3::from([0, 1, 2].map(|row| rows[row].xyz().dot(corner) + rows[row].w))
    });
    // Half the true distance leaves room for the rounding of corners that are far larger than it.
    let near = NEAR / 2.0;
    let mut bounds = [Vec2::INFINITY, Vec2::NEG_INFINITY];
    let mut include = |point: Vec2| bounds = [bounds[0].min(point), bounds[1].max(point)];
    for (i, inside) in corners.iter().enumerate().filter(|(_, corner)| corner.z >= near) {
        include(inside.truncate() / inside.z);
        for outside in [1, 2, 4].map(|bit| corners[i ^ bit]).iter().filter(|corner| corner.z < near) {
            include(inside.lerp(*outside, (inside.z - near) / (inside.z - outside.z)).truncate() / near);
        }
    }
    bounds
}
