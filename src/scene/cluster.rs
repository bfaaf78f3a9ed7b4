//! Cuts an ordered run of primitives into clusters: the units that a frame culls, bins and transforms.

/// The most vertices in a cluster: four vectors, and few enough to look up with byte shuffles.
pub const CLUSTER_VERTICES: usize = 64;
/// The most primitives in a cluster, which is about what 64 vertices of a smooth surface can join.
pub const CLUSTER_PRIMITIVES: usize = 96;
/// A cluster's vertices are padded to whole vectors by repeating one, so kernels need no mask for the tail.
const VERTEX_STEP: usize = 16;

/// A few neighbouring primitives and the vertices that they use.
#[derive(Debug, Clone)]
pub struct Cluster {
    /// Where its vertices start in the part's arrays.
    pub first_vertex: u32,
    /// How many it has there, padding included.
    pub vertex_count: u8,
    pub primitive_count: u8,
    /// `corners[k][i]` is corner `k` of primitive `i`, counted from `first_vertex`. A line's third corner is its
    /// first, and a point's corners are all one vertex. Unused places hold 0.
    pub corners: [[u8; CLUSTER_PRIMITIVES]; 3],
}

impl Cluster {
    /// Where its vertices lie in the part's arrays.
    pub fn vertex_range(&self) -> std::ops::Range<usize> {
        self.first_vertex as usize..self.first_vertex as usize + usize::from(self.vertex_count)
    }

    /// One primitive's corners, as indices into the part's arrays.
    pub fn primitive(&self, index: usize) -> [usize; 3] {
        [0, 1, 2].map(|k| self.first_vertex as usize + usize::from(self.corners[k][index]))
    }

    /// The same for each primitive.
    pub fn primitives(&self) -> impl Iterator<Item = [usize; 3]> {
        (0..self.primitive_count.into()).map(|index| self.primitive(index))
    }
}

/// Clusters, and the mesh's vertex behind each of theirs.
#[derive(Default)]
pub struct Clustering {
    pub clusters: Vec<Cluster>,
    pub sources: Vec<u32>,
}

/// Fills one cluster after another with the primitives, keeping their order.
pub fn scan(primitives: &[[u32; 3]]) -> Clustering {
    let mut clustering = Clustering::default();
    let mut rest = primitives;
    while !rest.is_empty() {
        let mut vertices = VertexSet::default();
        let mut corners = [[0; CLUSTER_PRIMITIVES]; 3];
        let mut count = 0;
        for primitive in rest.iter().take(CLUSTER_PRIMITIVES) {
            let before = vertices.len;
            let local = [vertices.insert(primitive[0]), vertices.insert(primitive[1]), vertices.insert(primitive[2])];
            if vertices.len > CLUSTER_VERTICES {
                vertices.len = before;
                break;
            }
            (0..3).for_each(|k| corners[k][count] = local[k]);
            count += 1;
        }
        rest = &rest[count..];

        let (first, padded) = (clustering.sources.len(), vertices.len.next_multiple_of(VERTEX_STEP));
        clustering.sources.extend_from_slice(&vertices.members[..vertices.len]);
        clustering.sources.resize(first + padded, vertices.members[0]);
        let (first_vertex, vertex_count, primitive_count) = (first as u32, padded as u8, count as u8);
        clustering.clusters.push(Cluster { first_vertex, vertex_count, primitive_count, corners });
    }
    clustering
}

/// Numbers one cluster's vertices in order of first use: a hash table with linear probing, kept nearly empty.
struct VertexSet {
    slots: [u8; 1 << Self::BITS],
    members: [u32; CLUSTER_VERTICES + 3],
    len: usize,
}

impl Default for VertexSet {
    fn default() -> Self {
        Self { slots: [Self::EMPTY; _], members: [0; _], len: 0 }
    }
}

impl VertexSet {
    const BITS: u32 = 10;
    const EMPTY: u8 = u8::MAX;

    #[inline(always)]
    fn insert(&mut self, vertex: u32) -> u8 {
        // Multiplying by 2³² over the golden ratio spreads neighbouring indices across the table.
        let mut slot = (vertex.wrapping_mul(0x9e37_79b9) >> (32 - Self::BITS)) as usize;
        while self.slots[slot] != Self::EMPTY {
            if self.members[usize::from(self.slots[slot])] == vertex {
                return self.slots[slot];
            }
            slot = (slot + 1) % self.slots.len();
        }
        (self.slots[slot], self.members[self.len]) = (self.len as u8, vertex);
        self.len += 1;
        self.slots[slot]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_hold_every_primitive_in_order_within_their_limits() {
        let mut random = fastrand::Rng::with_seed(2);
        for vertices in [3, 60, 70, 100_000] {
            let primitives: Vec<[u32; 3]> = (0..1000).map(|_| [(); 3].map(|()| random.u32(..vertices))).collect();
            let Clustering { clusters, sources } = scan(&primitives);
            let found = clusters.iter().flat_map(Cluster::primitives).map(|corners| corners.map(|i| sources[i]));
            assert_eq!(found.collect::<Vec<_>>(), primitives);
            assert!(clusters.iter().all(|cluster| usize::from(cluster.vertex_count) <= CLUSTER_VERTICES));
        }
    }
}
