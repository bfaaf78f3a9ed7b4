//! The studio lights. They are fixed in view space, so they move with the camera and no side of a model is black.

use super::batch::{Triples, load_triple, store_triple};
use crate::simd::*;

/// normalize(−0.4, 0.6, 0.7), normalize(0.7, −0.1, 0.5), and the way halfway between the first and the eye.
const KEY: [f32; 3] = [-0.398_014_9, 0.597_022_3, 0.696_526];
const FILL: [f32; 3] = [0.808_290_4, -0.115_470_05, 0.577_350_3];
const HALFWAY: [f32; 3] = [-0.216_074_8, 0.324_112_2, 0.921_012];

#[inline(always)]
fn facing<S: Simd>(normal: [F32<S>; 3], light: [f32; 3]) -> F32<S> {
    dot(normal, each!(|i| F32::splat(normal[0].simd, light[i])))
}

/// The diffuse light on a unit normal: ambient, sky, key and fill.
#[inline(always)]
pub fn diffuse<S: Simd>(normal: [F32<S>; 3]) -> F32<S> {
    let (key, fill) = (facing(normal, KEY).max(0.0), facing(normal, FILL).max(0.0));
    key.mul_add(0.75, fill.mul_add(0.25, normal[1].mul_add(0.08, 0.2)))
}

/// Lights albedos.
#[simd]
pub fn light<S: Simd>(simd: S, normals: &[[Lanes<f32>; 3]], albedos: &Triples, colours: &mut Triples) {
    for ((normal, albedo), colour) in normals.iter().zip(albedos).zip(colours) {
        let normal = load_triple(simd, normal);
        // Below a quarter, the 32nd power is invisible. It would also be subnormal, which some CPUs are very slow at.
        let mut highlight = facing(normal, HALFWAY).max(0.25);
        for _ in 0..5 {
            highlight *= highlight;
        }
        let diffuse = diffuse(normal);
        store_triple(colour, each!(|i| highlight.mul_add(0.12, albedo[i].load(simd) * diffuse)));
    }
}
