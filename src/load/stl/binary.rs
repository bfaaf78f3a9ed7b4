//! Binary STL: a title of 80 bytes, a count, then 50 bytes a facet, all little-endian.

use glam::Vec3;
use rayon::prelude::*;

use crate::load::memory::with_room;
use crate::load::scanner::Scanner;
use crate::load::{Context, Fault};
use crate::model::check_primitive_count;
use crate::{Mesh, Model};

pub(super) const HEADER_BYTES: usize = 84;
/// A normal, three corners, and two bytes whose meaning differs between programs.
const FACET_BYTES: usize = 50;
/// Equal vertices are merged within runs of this many facets. That removes most of them while they are in the cache.
const RUN_FACETS: usize = 1 << 12;
/// Runs that are read at once, and merged side by side.
const BATCH_RUNS: usize = 16;

fn declared_count(start: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*start.get(..HEADER_BYTES)?.last_chunk()?).into())
}

/// Whether a file with this start and length is just as long as its count says.
pub(super) fn fits_exactly(start: &[u8], length: u64) -> bool {
    declared_count(start).is_some_and(|count| length == HEADER_BYTES as u64 + count * FACET_BYTES as u64)
}

pub(super) fn read(context: &Context, mut scanner: Scanner, length: u64) -> Result<Model, Fault> {
    let declared = declared_count(scanner.take(HEADER_BYTES)?).unwrap_or_default();
    let count = facet_count(context, declared, length.saturating_sub(HEADER_BYTES as u64))?;
    check_primitive_count(count).map_err(Fault::limit)?;

    let (mut positions, mut triangles) = (Vec::new(), with_room(count)?);
    while triangles.len() < count as usize {
        let batch = scanner.take((count as usize - triangles.len()).min(BATCH_RUNS * RUN_FACETS) * FACET_BYTES)?;
        for run in batch.as_chunks().0.par_chunks(RUN_FACETS).map(read_run).collect::<Vec<Mesh>>() {
            let first = positions.len() as u32;
            triangles.extend(run.triangles().iter().map(|triangle| triangle.map(|vertex| first + vertex)));
            positions.extend(run.positions);
        }
    }
    Ok(Mesh::from_triangles(positions, triangles).into())
}

/// How many facets to read, given the bytes that follow the header.
fn facet_count(context: &Context, declared: u64, bytes: u64) -> Result<u64, Fault> {
    let held = bytes / FACET_BYTES as u64;
    if declared > held {
        return Err(Fault::malformed(format!(
            "the header declares {declared} triangles, but the file's length holds {held}: it is cut short, or not STL"
        )));
    }
    // A writer that cannot seek leaves a count of 0, and one that appends may leave the old count.
    if declared < held && bytes.is_multiple_of(FACET_BYTES as u64) {
        context.warn(format!("the header declares {declared} triangles, but the file holds {held}; all are read"));
        return Ok(held);
    }
    if declared < held {
        context.warn(format!("{} bytes after the last triangle are ignored", bytes - declared * FACET_BYTES as u64));
    }
    Ok(declared)
}

fn read_run(facets: &[[u8; FACET_BYTES]]) -> Mesh {
    let corners = |facet: &[u8; FACET_BYTES]| -> [Vec3; 3] {
        let words: [[[u8; 4]; 3]; 3] = bytemuck::pod_read_unaligned(&facet[12..48]);
        words.map(|corner| corner.map(f32::from_le_bytes).into())
    };
    let mut mesh = Mesh::from_corners(Vec::from_iter(facets.iter().map(corners)).into_flattened());
    mesh.merge_equal_vertices();
    mesh
}
