//! Makes the records of sixteen primitives at once: a plane over the screen for each of their attributes.

use super::edges;
use super::records::{Plane, Records};
use super::weights::{Weights, in_tile};
use crate::pipeline::job::{Draw, Job};
use crate::pipeline::pattern::SUBPIXELS;
use crate::pipeline::rect::Rect;
use crate::scene::{Binding, Kind, NORMAL_SCALE, Part};
use crate::simd::*;

/// The sampler of a record that has no map.
pub const NO_SAMPLER: i32 = -1;
/// Sixteen primitives of one part.
#[derive(Default)]
pub struct Packet {
    /// Where their corners are in the part's vertices, and in its other attributes, as offsets for [`fetch_table`].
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
                let [first, second, ..] = fetch_table(simd, attribute, &self.attributes[k]);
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
        let vertex = fetch_table(simd, &part.vertices, &packet.vertices[k]);
        let [x, y, w, clip_z] = transform.apply([vertex[0], vertex[1], vertex[2]]);
        (points[k], z[k], packed_normals[k]) = (in_tile([x, y, w], centre), clip_z, vertex[3]);
    }
    let weights = Weights::new(part.kind, points);

    records.len += LANES;
    if layout.normal {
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
        records.normal.push(each!(|i| weights.row(each!(|k| normals[k][i]), look.colour[i])));
    }
    if layout.inverse_w {
        let [a, b, c] = weights.inverse_w;
        records.inverse_w.push([[a, b, c, zero + look.opacity]]);
    }
    for (wanted, field, map) in [
        (layout.colour_map, &mut records.colour_map, look.colour_map),
        (layout.alpha_map, &mut records.alpha_map, look.alpha_map),
        (layout.emission_map, &mut records.emission_map, look.emission_map),
    ] {
        if wanted {
            field.push(map_planes(part, map, packet, &weights));
        }
    }
    if layout.vertex_colour || layout.vertex_alpha {
        let [red, green, blue, alpha] = colour_planes(part, packet, &weights);
        if layout.vertex_colour {
            records.vertex_colour.push([red, green, blue]);
        }
        if layout.vertex_alpha {
            records.vertex_alpha.push([alpha]);
        }
    }
    if layout.own_light {
        records.own_light.push([each!(|i| zero + look.emission.extend(look.lighting as i32 as f32)[i])]);
    }
    if layout.edges {
        records.edges.push(edges::planes(job, draw, centre, packet, &weights));
    }
    if layout.closeness {
        // A corner behind the eye leaves the closeness without an upper bound.
        let [a, b, c] = each!(|k| points[k][2].simd_gt(0.0).select(z[k] / points[k][2], zero + f32::MAX));
        records.closeness.push([weights.row(z, 0.0), [a.min(b).min(c), a.max(b).max(c), zero, zero]]);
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
fn colour_planes<S: Simd>(part: &Part, packet: &Packet, weights: &Weights<S>) -> [Plane<S>; 4] {
    let simd = weights.clockwise.token();
    let colours = if part.colours.is_empty() {
        [[I32::splat(simd, -1); 2]; 3]
    } else {
        packet.fetch(simd, part.kind, &part.colours)
    };
    each!(|channel| {
        let values: [I32<S>; 3] = each!(|k| (colours[k][channel / 2] >> (channel as u32 % 2 * 16)) & 0xffff);
        weights.row(each!(|k| values[k].to_float::<F32<S>>() * (1.0 / 65535.0)), 0.0)
    })
}

#[inline(always)]
fn map_planes<S: Simd>(part: &Part, map: Option<Binding>, packet: &Packet, weights: &Weights<S>) -> [Plane<S>; 2] {
    let zero = F32::splat(weights.clockwise.token(), 0.0);
    let Some(Binding { sampler, uv_set, texel_from_uv }) = map else {
        return [[zero, zero, zero, zero + NO_SAMPLER as f32], [zero; 4]];
    };
    let uvs = packet.fetch(zero.simd, part.kind, &part.uvs[uv_set as usize]);
    let [from_u, from_v, offset] = texel_from_uv.to_cols_array_2d();
    each!(|i| {
        let texels = each!(|k| {
            let [u, v]: [F32<S>; 2] = each!(|j| uvs[k][j].bitcast());
            u.mul_add(from_u[i], v.mul_add(from_v[i], offset[i]))
        });
        weights.row(texels, sampler as f32)
    })
}
