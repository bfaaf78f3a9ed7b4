//! The depth and the normal of each fragment, for data outputs and picking.
//!
//! This depth comes from the corners as they were before snapping, so it lies on the true surface. The depth
//! buffer's own is only good for ordering.

use super::batch::{Batch, Triples};
use super::records::evaluate;
use crate::pipeline::view::View;
use crate::simd::*;

/// Finds unit normals and view depths, with zero for the background.
#[simd]
pub fn find<S: Simd>(simd: S, view: &View, batch: &Batch, normals: &mut Triples, depths: &mut [Lanes<f32>]) {
    let zero = F32::splat(simd, 0.0);
    for index in batch.indices() {
        let (record, places) = (batch.record(simd, index), batch.places(simd, index));
        let (pixel, covered) = (places.pixel(), places.won(0));

        let planes = record.get(simd, &batch.records.normal);
        let normal = each!(|i| evaluate(planes[i], pixel));
        let length = dot(normal, normal).sqrt();
        // Opposite normals can cancel. The surface then faces the eye as well as any other way.
        let directed = length.simd_gt(0.0) & length.is_finite();
        for (i, facing_eye) in [0.0, 0.0, 1.0].into_iter().enumerate() {
            let component = directed.select(normal[i] / length, zero + facing_eye);
            normals[index][i].store(covered.select(component, zero));
        }

        // A centre that only the snapped triangle covers is outside the true one, where a steep plane is far off.
        let [plane, [least, greatest, ..]] = record.get(simd, &batch.records.closeness);
        let closeness = evaluate(plane, pixel).max_precise(least).min(greatest);
        depths[index].store(covered.select(view.view_depth(closeness), zero));
    }
}
