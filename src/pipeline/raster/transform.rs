//! Takes a cluster's vertices to the screen, and snaps them to the subpixel grid.

use bytemuck::{Pod, Zeroable};
use glam::DVec4;

use crate::pipeline::view::{GUARD_BAND, NEAR, Transform};
use crate::scene::{CLUSTER_VERTICES, Vertex};
use crate::simd::*;

/// Vectors of vertices in a cluster.
pub const VECTORS: usize = CLUSTER_VERTICES / LANES;
/// Vertices that a byte can name. Those after the cluster's own are made by clipping, and for lines.
pub const CAPACITY: usize = 256;

/// A vertex on the screen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ScreenVertex {
    /// Subpixels from the tile's corner.
    pub x: i32,
    pub y: i32,
    /// 0 if the vertex is outside the near plane or the guard band, and the rest then means nothing.
    pub closeness: f32,
    pub inverse_w: f32,
}

/// The bounds of a cluster's vertices on the screen.
pub struct Extent {
    pub min: [i32; 2],
    pub max: [i32; 2],
    /// The greatest closeness, and the greatest 1/w.
    pub nearest: f32,
    pub inverse_w: f32,
}

#[derive(Zeroable)]
pub struct ScreenVertices {
    rows: [Lanes<f32>; CAPACITY / 4],
    /// The cluster's own x, y and closeness again, by component. Lane `i` holds vertex [`row_place`]`(i)`.
    pub components: [[Lanes<i32>; VECTORS]; 3],
    /// Whether there are others than the cluster's own.
    has_added: bool,
}

impl ScreenVertices {
    /// Gives the vertices' bounds, or `None` if any of them must be clipped.
    #[inline(always)]
    pub fn transform<S: Simd>(
        &mut self,
        simd: S,
        vertices: &[Vertex],
        transform: &Transform,
        corner: [i32; 2],
    ) -> Option<Extent> {
        let (mut min, mut max) = ([I32::splat(simd, i32::MAX); 2], [I32::splat(simd, i32::MIN); 2]);
        let (mut nearest, mut all_inside) = (F32::splat(simd, 0.0), Mask::splat(simd, true));
        for (vector, sixteen) in vertices.as_chunks().0.iter().enumerate().take(VECTORS) {
            let [x, y, w, z] = transform.apply(positions(simd, sixteen));
            let inside = w.simd_ge(NEAR) & x.abs().simd_le(w * GUARD_BAND) & y.abs().simd_le(w * GUARD_BAND);
            let inverse_w = 1.0 / w;
            let closeness = inside.select(z * inverse_w, F32::splat(simd, 0.0));
            let snapped: [I32<S>; 2] = each!(|axis| snap([x, y][axis] * inverse_w) - corner[axis]);

            self.store(vector, snapped, closeness, inverse_w);
            self.components[2][vector].store(closeness.bitcast());
            for axis in 0..2 {
                self.components[axis][vector].store(snapped[axis]);
                (min[axis], max[axis]) = (min[axis].min(snapped[axis]), max[axis].max(snapped[axis]));
            }
            (nearest, all_inside) = (nearest.max(closeness), all_inside & inside);
        }
        self.has_added = false;
        if !all_inside.all_true() {
            return None;
        }
        let (min, max) = (each!(|axis| min[axis].reduce_min()), each!(|axis| max[axis].reduce_max()));
        let nearest = nearest.reduce_max();
        Some(Extent { min, max, nearest, inverse_w: if transform.eye.w == 0.0 { 1.0 } else { nearest } })
    }

    /// Stores one vector of vertices. Lane `i` becomes vertex [`row_place`]`(i)` of those sixteen.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: usize, [x, y]: [I32<S>; 2], closeness: F32<S>, inverse_w: F32<S>) {
        self.has_added = true;
        for (place, rows) in
            self.rows[4 * vector..][..4].iter_mut().zip(transpose([x.bitcast(), y.bitcast(), closeness, inverse_w]))
        {
            place.store(rows);
        }
    }

    /// The x, y, closeness and 1/w of the vertex that one byte of each word names.
    #[inline(always)]
    pub fn fetch<S: Simd>(&self, simd: S, words: &[i32; LANES], byte: usize) -> (I32<S>, I32<S>, F32<S>, F32<S>) {
        let (rows, bytes): (&[Row; CAPACITY], &[[u8; 4]; LANES]) =
            (bytemuck::cast_ref(&self.rows), bytemuck::cast_ref(words));
        let byte = if cfg!(target_endian = "big") { 3 - byte } else { byte };
        let [x, y, closeness, inverse_w] = fetch_rows(
            simd,
            #[inline(always)]
            |lane| rows[usize::from(bytes[lane][byte])],
        );
        (x.bitcast(), y.bitcast(), closeness, inverse_w)
    }

    /// The x, y and closeness of the three vertices that each word names.
    #[inline(always)]
    pub fn fetch_corners<S: Simd>(&self, simd: S, words: &[i32; LANES]) -> [(I32<S>, I32<S>, F32<S>); 3] {
        // With whole vectors in its registers, the CPU picks from those faster than it loads from memory.
        if const { has_avx512::<S>() } && !self.has_added {
            let places = component_places(I32::load_array_ref(simd, words));
            let [x, y, closeness]: [[I32<S>; 3]; 3] = each!(|i| {
                let table = each!(|vector| self.components[i][vector].load(simd));
                each!(|corner| lookup_among(&table, places >> (8 * corner as u32)))
            });
            return each!(|corner| (x[corner], y[corner], closeness[corner].bitcast()));
        }
        each!(|corner| {
            let (x, y, closeness, _) = self.fetch(simd, words, corner);
            (x, y, closeness)
        })
    }

    #[inline(always)]
    pub fn get(&self, index: u8) -> ScreenVertex {
        bytemuck::cast_slice(&self.rows)[usize::from(index)]
    }

    #[inline(always)]
    pub fn set(&mut self, index: u8, vertex: ScreenVertex) {
        self.has_added = true;
        bytemuck::cast_slice_mut(&mut self.rows)[usize::from(index)] = vertex;
    }
}

/// Where the vertex that each byte names lies among the [`components`](ScreenVertices::components).
#[inline(always)]
pub fn component_places<S: Simd>(words: I32<S>) -> I32<S> {
    (words & 0x0030_3030) | ((words << 2) & 0x000c_0c0c) | ((words >> 2) & 0x0003_0303)
}

#[inline(always)]
fn positions<S: Simd>(simd: S, vertices: &[Vertex; LANES]) -> [F32<S>; 3] {
    let numbers: &[[f32; LANES]; 4] = bytemuck::cast_ref(vertices);
    let [x, y, z, _] = transpose(each!(|i| F32::load_array_ref(simd, &numbers[i])));
    [x, y, z]
}

/// Rounds to the nearest integer, for values within the guard band. Floats from 2²³ to 2²⁴ are whole numbers whose
/// bits count up by one, so an addition does the rounding and a subtraction reads it off.
#[inline(always)]
fn snap<S: Simd>(subpixels: F32<S>) -> I32<S> {
    const MIDDLE: f32 = (3 << 22) as f32;
    (subpixels + MIDDLE).bitcast::<I32<S>>() - MIDDLE.to_bits() as i32
}

/// A cluster's x, y, w and z in clip space. Lane `i` holds vertex [`row_place`]`(i)`.
pub struct ClipSpace(pub [[Lanes<f32>; VECTORS]; 4]);

impl ClipSpace {
    #[inline(always)]
    pub fn get(&self, vertex: u8) -> DVec4 {
        let vertex = usize::from(vertex);
        DVec4::from(each!(|i| self.0[i][vertex / LANES].0[vertex % 4 * 4 + vertex / 4 % 4].into()))
    }
}

/// The vertices before division by w, which only the clipper needs.
#[inline(always)]
pub fn clip_space<S: Simd>(simd: S, vertices: &[Vertex], transform: &Transform) -> ClipSpace {
    let mut clip_space = ClipSpace(Default::default());
    for (vector, sixteen) in vertices.as_chunks().0.iter().enumerate().take(VECTORS) {
        for (component, values) in clip_space.0.iter_mut().zip(transform.apply(positions(simd, sixteen))) {
            component[vector].store(values);
        }
    }
    clip_space
}
