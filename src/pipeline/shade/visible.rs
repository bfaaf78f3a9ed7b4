//! Finds which primitives a list of fragments shows, has a record made for each, and links the fragments to them.

use super::fragments::Fragments;
use super::planes::{self, Packet};
use super::records::Records;
use crate::pipeline::job::Job;
use crate::pipeline::raster::words;
use crate::pipeline::rect::Rect;
use crate::pipeline::visibility::{PRIMITIVE_BITS, Slot};
use crate::scene::CLUSTER_PRIMITIVES;
use crate::simd::*;

/// Vectors of ids in a slot.
const SLOT_VECTORS: usize = (1 << PRIMITIVE_BITS) / LANES;
/// Primitives that wait for their records at most, with room for one more cluster.
const QUEUE: usize = 256;

/// With more slots than this, a cluster has left the cache between being rasterized and being shaded.
const CACHED_SLOTS: usize = 200;

/// Working memory for linking fragments to records.
#[derive(Default)]
pub struct Linker {
    /// For each id, first a mark if some fragment shows it, and then its record's address.
    addresses: Vec<Lanes<i32>>,
    /// Each slot's draw above its number. In that order, a draw's clusters can share vectors.
    order: Vec<u64>,
    queue: Box<Queue>,
}

/// Visible primitives of one draw. Gathering them across clusters fills the vectors that make their records.
#[derive(Default)]
struct Queue {
    draw: usize,
    words: [Lanes<i32>; QUEUE / LANES],
    first_vertices: [Lanes<i32>; QUEUE / LANES],
    clusters: [Lanes<i32>; QUEUE / LANES],
    len: usize,
    packets: [Packet; QUEUE / LANES],
}

impl Linker {
    /// Makes the records that `fragments` need, and replaces each fragment's id by its record's address.
    #[simd]
    pub fn link<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        tile: &Rect,
        slots: &[Slot],
        fragments: &mut Fragments,
        records: &mut Records,
    ) {
        let Self { addresses, order, queue } = self;

        addresses.clear();
        addresses.resize(slots.len() * SLOT_VECTORS, Lanes::default());
        let (uniform, varied, table) =
            (fragments.uniform(), [fragments.mixed(), fragments.packed()], flat_mut(addresses));
        fragments.ids[uniform.clone()].iter().for_each(|ids| table[ids.0[0] as usize] = 1);
        for vectors in varied.clone() {
            fragments.ids[vectors].iter().for_each(|ids| ids.0.iter().for_each(|&id| table[id as usize] = 1));
        }
        table[0] = 0;

        order.clear();
        order.extend((1..slots.len()).map(|number| (slots[number].draw as u64) << 32 | number as u64));
        order.sort_unstable();
        for (index, number) in order.iter().map(|&key| key as u32 as usize).enumerate() {
            if slots.len() > CACHED_SLOTS {
                prefetch_slots(job, slots, &order[index..]);
            }
            let (slot, marks) = (slots[number], &mut addresses[number * SLOT_VECTORS..][..SLOT_VECTORS]);
            if slot.draw != queue.draw || queue.len + CLUSTER_PRIMITIVES + LANES > QUEUE {
                queue.flush(simd, job, tile, records);
                queue.draw = slot.draw;
            }
            let cluster = &job.part(&job.draws[slot.draw]).clusters[slot.cluster];
            for (vector, marks) in
                marks.iter_mut().enumerate().take(usize::from(cluster.primitive_count).div_ceil(LANES))
            {
                let visible = marks.load(simd).simd_ne(0);
                let numbers = lane_numbers(simd).expand(visible) + queue.len as i32;
                marks.store(records.future_addresses(numbers));
                I32::splat(simd, cluster.first_vertex as i32)
                    .store_slice(&mut flat_mut(&mut queue.first_vertices)[queue.len..][..LANES]);
                I32::splat(simd, slot.cluster as i32)
                    .store_slice(&mut flat_mut(&mut queue.clusters)[queue.len..][..LANES]);
                queue.len =
                    append(flat_mut(&mut queue.words), queue.len, words(simd, cluster, vector * LANES), visible);
            }
        }
        queue.flush(simd, job, tile, records);

        let table = flat(addresses);
        fragments.ids[uniform].iter_mut().for_each(|ids| ids.0[0] = table[ids.0[0] as usize]);
        for vectors in varied {
            fragments.ids[vectors].iter_mut().for_each(|ids| ids.0.iter_mut().for_each(|id| *id = table[*id as usize]));
        }
    }
}

/// Asks for a cluster well before it is needed, and once that has had time to come, for the vertices that it names.
#[inline(always)]
fn prefetch_slots(job: &Job, slots: &[Slot], coming: &[u64]) {
    let [sooner, later] = each!(|i| coming.get([2, 6][i]).map(|&key| slots[key as u32 as usize]));
    if let (Some(sooner), Some(later)) = (sooner, later) {
        prefetch(&job.part(&job.draws[later.draw]).clusters, later.cluster, 1);
        let part = job.part(&job.draws[sooner.draw]);
        let vertices = part.clusters[sooner.cluster].vertex_range();
        prefetch(&part.vertices, vertices.start, vertices.len());
        for attribute in [&part.colours, &part.uvs[0]].into_iter().filter(|attribute| !attribute.is_empty()) {
            prefetch(attribute, vertices.start, vertices.len());
        }
    }
}

impl Queue {
    #[simd]
    fn flush<S: Simd>(&mut self, simd: S, job: &Job, tile: &Rect, records: &mut Records) {
        let packets = &mut self.packets[..self.len.div_ceil(LANES)];
        for (vector, packet) in packets.iter_mut().enumerate() {
            // Lanes after the last primitive are left from other draws, so they are pointed at vertex 0.
            let used = first_lanes(simd, self.len - vector * LANES).to_vector();
            let (words, first) = (self.words[vector].load(simd) & used, self.first_vertices[vector].load(simd) & used);
            for k in 0..3 {
                let corner = first + ((words >> (8 * k as u32)) & 0xff);
                packet.vertices[k].store(corner << 2);
                packet.attributes[k].store(corner << 1);
            }
            packet
                .primitives
                .store((self.clusters[vector].load(simd) & used) * CLUSTER_PRIMITIVES as i32 + (words >> 24));
        }
        for packet in packets {
            planes::make_records(simd, job, tile, &job.draws[self.draw], packet, records);
        }
        self.len = 0;
    }
}
