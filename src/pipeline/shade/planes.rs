//! Makes the records of sixteen primitives at once: a plane over the screen for each of their attributes.

use super::edges;
use super::records::Records;
use super::weights::{Vector, Weights, dot, in_tile};
use crate::pipeline::job::{Draw, Job, Rect};
use crate::pipeline::pattern::SUBPIXELS;
use crate::scene::{Binding, Kind, NORMAL_SCALE, Part};
use crate::simd::*;

/// The sampler of a record that has no map.
pub const NO_SAMPLER: i32 = -1;
/// Sixteen primitives of one part.
#[derive(Default)]
pub struct Packet {
    /// Where their corners are in the part's vertices, and in its other attributes, as offsets for [`Rows`].
    pub vertices: [Lanes<i32>; 3],
    pub attributes: [Lanes<i32>; 3],
    /// Their numbers, as if every cluster of the part were full.
    pub primitives: Lanes<i32>,
}

impl Packet {
    /// The two words of an attribute at each corner.
    #[inline(always)]
    fn fetch<S: Simd>(&self, simd: S, kind: Kind, attribute: &[[u32; 2]]) -> [[I32<S>; 2]; 3] {
        let mut corners = [[I32::splat(simd, 0); 2]; 3];
        for k in 0..3 {
            corners[k] = if k < kind.corners() {
                let [first, second, ..] = Rows::new(simd, attribute, &self.attributes[k], 0).fetch(simd, 0);
                [first.bitcast(), second.bitcast()]
            } else {
                corners[0]
            };
        }
        corners
    }
}

/// Stores a packet of records.
#[inline(always)]
pub fn make_records<S: Simd>(simd: S, job: &Job, tile: &Rect, draw: &Draw, packet: &Packet, records: &mut Records) {
    let (part, layout, transform) = (job.part(draw), records.layout, &draw.transform);
    let (look, zero) = (&part.look, F32::splat(simd, 0.0));

    // Planes are measured in pixels from the centre of the tile's first one.
    let centre = job.view.subpixel(tile.min).map(|subpixel| (subpixel + SUBPIXELS / 2) as f32);
    let (mut points, mut z, mut packed_normals) = ([[zero; 3]; 3], [zero; 3], [zero; 3]);
    for k in 0..3 {
        if k >= part.kind.corners() {
            (points[k], z[k], packed_normals[k]) = (points[0], z[0], packed_normals[0]);
            continue;
        }
        let vertex = Rows::new(simd, &part.vertices, &packet.vertices[k], 0).fetch(simd, 0);
        let [x, y, w, clip_z] = transform.apply([vertex[0], vertex[1], vertex[2]]);
        (points[k], z[k], packed_normals[k]) = (in_tile([x, y, w], centre), clip_z, vertex[3]);
    }
    let weights = Weights::new(part.kind, points);

    if layout.normal.is_some() {
        let matrix = transform.view_from_normal.transpose().to_cols_array_2d();
        let normals: [Vector<S>; 3] = each!(|k| {
            if !look.has_normals {
                return [zero, zero, zero + 1.0];
            }
            let normal = unpack_normal(packed_normals[k].bitcast());
            let normal: Vector<S> = each!(|i| dot(normal, each!(|j| zero + matrix[i][j])));
            let back = match part.kind {
                Kind::Triangles => weights.clockwise ^ Mask::splat(simd, transform.mirrored),
                Kind::Lines | Kind::Points => normal[2].simd_lt(0.0),
            };
            let scale = inverse_sqrt(dot(normal, normal) + 1e-30);
            each!(|i| normal[i] * back.select(-scale, scale))
        });
        for (i, colour) in look.colour.to_array().into_iter().enumerate() {
            records.push_row(weights.row(each!(|k| normals[k][i]), colour));
        }
    }
    if layout.inverse_w.is_some() {
        let [a, b, c] = weights.inverse_w;
        records.push_row([a, b, c, zero + look.opacity]);
    }
    for (row, map) in [
        (layout.colour_map, look.colour_map),
        (layout.alpha_map, look.alpha_map),
        (layout.emission_map, look.emission_map),
    ] {
        if row.is_some() {
            push_map(part, map, packet, &weights, records);
        }
    }
    for (row, channels) in [(layout.vertex_colour, 0..3), (layout.vertex_alpha, 3..4)] {
        if row.is_some() {
            let colours = if part.colours.is_empty() {
                [[I32::splat(simd, -1); 2]; 3]
            } else {
                packet.fetch(simd, part.kind, &part.colours)
            };
            for channel in channels {
                let value =
                    |k: usize| ((colours[k][channel / 2] >> (channel as u32 % 2 * 16)) & 0xffff).to_float::<F32<S>>();
                records.push_row(weights.row(each!(|k| value(k) * (1.0 / 65535.0)), 0.0));
            }
        }
    }
    if layout.own_light.is_some() {
        records.push_row(each!(|i| zero + look.emission.extend(look.lighting as i32 as f32)[i]));
    }
    if layout.edges.is_some() {
        edges::push_planes(job, draw, centre, packet, &weights, records);
    }
    if layout.closeness.is_some() {
        // A corner behind the eye leaves the closeness without an upper bound.
        let closeness: Vector<S> = each!(|k| points[k][2].simd_gt(0.0).select(z[k] / points[k][2], zero + f32::MAX));
        records.push_row(weights.row(z, 0.0));
        records.push_row([
            closeness[0].min(closeness[1]).min(closeness[2]),
            closeness[0].max(closeness[1]).max(closeness[2]),
            zero,
            zero,
        ]);
    }
}

/// The direction that a [`Vertex`](crate::scene::Vertex) holds, at some length.
#[inline(always)]
pub fn unpack_normal<S: Simd>(packed: I32<S>) -> Vector<S> {
    let (x, y): (F32<S>, F32<S>) = (((packed << 16) >> 16).to_float(), (packed >> 16).to_float());
    let z = NORMAL_SCALE - x.abs() - y.abs();
    let fold = z.min(0.0);
    [x - fold.copysign(x), y - fold.copysign(y), z]
}

#[inline(always)]
fn push_map<S: Simd>(part: &Part, map: Option<Binding>, packet: &Packet, weights: &Weights<S>, records: &mut Records) {
    let zero = F32::splat(weights.clockwise.token(), 0.0);
    let Some(Binding { sampler, uv_set, texel_from_uv }) = map else {
        records.push_row([zero, zero, zero, zero + NO_SAMPLER as f32]);
        return records.push_row([zero; 4]);
    };
    let uvs = packet.fetch(zero.simd, part.kind, &part.uvs[uv_set as usize]);
    let [from_u, from_v, offset] = texel_from_uv.to_cols_array_2d();
    for i in 0..2 {
        let at = |[u, v]: [I32<S>; 2]| {
            u.bitcast::<F32<S>>().mul_add(from_u[i], v.bitcast::<F32<S>>().mul_add(from_v[i], offset[i]))
        };
        records.push_row(weights.row(each!(|k| at(uvs[k])), sampler as f32));
    }
}
