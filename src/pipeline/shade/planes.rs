//! Turns the attributes at a primitive's corners into planes over the screen, for perspective-correct interpolation.
//!
//! With each corner as a homogeneous point h = (x·w, y·w, w), the barycentric weight of corner 1 at the pixel
//! p = (x, y, 1), over that pixel's own w, is (h₂ × h₀)·p / det(h₀, h₁, h₂). That is linear in p, and so is any
//! attribute over w. It holds for corners behind the eye too, so clipping plays no part here.

use super::super::job::{Draw, Job, Rect};
use super::super::pattern::SUBPIXELS;
use super::edges;
use super::records::Records;
use crate::Show;
use crate::scene::{Binding, Kind, NORMAL_SCALE, Part};
use crate::simd::*;

/// The sampler of a record that has no map.
pub const NO_SAMPLER: i32 = -1;
/// The distance to an edge that is not drawn, in pixels.
const FAR_FROM_EDGE: f32 = 1e6;

type Vector<S> = [F32<S>; 3];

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

/// The planes that interpolate over a primitive.
struct Weights<S: Simd> {
    /// The weights of corners 1 and 2, over w.
    corners: [Vector<S>; 2],
    /// All three weights together, which is 1/w.
    inverse_w: Vector<S>,
    clockwise: Mask<S>,
}

impl<S: Simd> Weights<S> {
    /// From corner 0, and the ways from it to the others. Those are small, so little cancels in the products.
    #[inline(always)]
    fn new(origin: Vector<S>, [u, v]: [Vector<S>; 2]) -> Self {
        let (first, second, sum) = (cross(v, origin), cross(origin, u), cross(u, v));
        let determinant = dot(sum, origin);
        // A triangle with no area can still cover a sample once it is snapped. It shows its first corner.
        let (flat, zero) = (!determinant.abs().simd_gt(1e-30), F32::splat(origin[0].simd, 0.0));
        let scale = 1.0 / flat.select(origin[2], determinant);
        let corner_scale = flat.select(zero, scale);
        Self {
            corners: [each!(|i| first[i] * corner_scale), each!(|i| second[i] * corner_scale)],
            inverse_w: [sum[0] * corner_scale, sum[1] * corner_scale, flat.select(scale, sum[2] * scale)],
            clockwise: determinant.simd_gt(0.0),
        }
    }

    /// The row for an attribute over w, from its values at the corners.
    #[inline(always)]
    fn row(&self, [at_0, at_1, at_2]: Vector<S>, extra: f32) -> [F32<S>; 4] {
        let (to_1, to_2) = (at_1 - at_0, at_2 - at_0);
        let [a, b, c] =
            each!(|i| self.corners[0][i].mul_add(to_1, self.corners[1][i].mul_add(to_2, self.inverse_w[i] * at_0)));
        [a, b, c, F32::splat(a.simd, extra)]
    }
}

#[inline(always)]
fn cross<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    each!(|i| a[(i + 1) % 3].mul_sub(b[(i + 2) % 3], a[(i + 2) % 3] * b[(i + 1) % 3]))
}

#[inline(always)]
pub fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> F32<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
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
    let weights = Weights::new(points[0], sides(part.kind, points));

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
        push_edges(job, draw, centre, packet, &weights, records);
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

/// Takes x, y and w from clip space to homogeneous pixels that are counted from `centre`.
#[inline(always)]
fn in_tile<S: Simd>([x, y, w]: Vector<S>, centre: [f32; 2]) -> Vector<S> {
    let [x, y] = each!(|axis| w.mul_add(-centre[axis], [x, y][axis]) * (1.0 / SUBPIXELS as f32));
    [x, y, w]
}

/// The ways from corner 0 to the others. Where a line or a point lacks one, a way across the screen stands in.
/// The missing corners have the attributes of the first, so nothing changes along it.
#[inline(always)]
fn sides<S: Simd>(kind: Kind, [a, b, c]: [Vector<S>; 3]) -> [Vector<S>; 2] {
    let (u, zero) = (each!(|i| b[i] - a[i]), F32::splat(a[0].simd, 0.0));
    match kind {
        Kind::Triangles => [u, each!(|i| c[i] - a[i])],
        Kind::Lines => {
            let line = cross(a, u);
            [u, [line[0], line[1], zero]]
        }
        Kind::Points => [[a[2], zero, zero], [zero, a[2], zero]],
    }
}

/// The direction that a [`Vertex`](crate::scene::Vertex) holds, at some length.
#[inline(always)]
fn unpack_normal<S: Simd>(packed: I32<S>) -> Vector<S> {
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

/// A corner's weight is 0 along the edge across from it, so over its gradient's length it is the distance from there.
#[inline(always)]
fn push_edges<S: Simd>(
    job: &Job,
    draw: &Draw,
    centre: [f32; 2],
    packet: &Packet,
    weights: &Weights<S>,
    records: &mut Records,
) {
    let (simd, [first, second]) = (weights.clockwise.token(), weights.corners);
    let (part, zero) = (job.part(draw), F32::splat(simd, 0.0));
    let places = packet.primitives.0.map(|place| place as usize);
    let diagonals = match part.kind {
        Kind::Triangles if part.diagonals.is_empty() => I32::splat(simd, 0),
        Kind::Triangles => widen_bytes(simd, &places.map(|place| part.diagonals.as_flattened()[place])),
        Kind::Lines | Kind::Points => I32::splat(simd, 0b111),
    };
    let neighbours = match job.sources[draw.source].geometry.neighbours(draw.part) {
        [] => [zero; 4],
        all => fetch_rows(
            simd,
            #[inline(always)]
            |lane| bytemuck::cast(all[places[lane]]),
        ),
    };
    // In a wireframe, lines and points are edge all over.
    let no_edge =
        zero + if part.kind != Kind::Triangles && job.settings.show == Show::Wireframe { 0.0 } else { FAR_FROM_EDGE };

    for (edge, weight) in
        [second, each!(|i| weights.inverse_w[i] - first[i] - second[i]), first].into_iter().enumerate()
    {
        // An edge is an outline if the surface beyond it goes to the same side on the screen as this triangle.
        let (packed, rows) = (neighbours[edge].bitcast::<I32<S>>(), draw.transform.clip_from_mesh);
        let onward = unpack_normal(packed);
        let onward = in_tile(each!(|i| dot(onward, each!(|j| zero + rows[i][j]))), centre);
        let outline = packed.simd_ne(0) & dot(weight, onward).simd_gt(0.0);

        let drawn = (diagonals & (1 << edge)).simd_eq(0);
        let scale = drawn.select(inverse_sqrt(weight[0].mul_add(weight[0], weight[1] * weight[1]) + 1e-30), zero);
        let offset = weight[2] * scale - outline.select(zero + edges::WIDTH_PIXELS / 2.0, zero);
        records.push_row([
            weight[0] * scale,
            weight[1] * scale,
            drawn.select(offset, no_edge),
            outline.select(zero, zero - FAR_FROM_EDGE),
        ]);
    }
}
