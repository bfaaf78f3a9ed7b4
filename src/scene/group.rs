//! The boxes of clusters, in groups that a frame culls at once.

use glam::Vec3;

use super::{Cluster, Vertex};

/// Clusters in a [`Group`]: one for each lane of a vector.
pub const GROUP: usize = 16;

/// The bounds of [`GROUP`] clusters, by component, to be culled at once.
#[derive(Debug, Clone, Default)]
pub struct Group {
    pub min: [[f32; GROUP]; 3],
    pub max: [[f32; GROUP]; 3],
    /// The way that each cluster faces on the whole. It only orders the drawing.
    pub facing: [[f32; GROUP]; 3],
    pub first_vertices: [u32; GROUP],
    pub count: usize,
}

impl Group {
    /// The least and greatest corners of one cluster's box.
    pub fn corners(&self, lane: usize) -> [Vec3; 2] {
        [&self.min, &self.max].map(|corner| Vec3::new(corner[0][lane], corner[1][lane], corner[2][lane]))
    }

    pub fn around(clusters: &[Cluster], vertices: &[Vertex]) -> Self {
        let mut group = Self { count: clusters.len(), ..Self::default() };
        for (lane, cluster) in clusters.iter().enumerate() {
            group.first_vertices[lane] = cluster.first_vertex;
            let vertices = &vertices[cluster.vertex_range()];
            let min = vertices.iter().fold(Vec3::MAX, |min, vertex| min.min(vertex.position));
            let max = vertices.iter().fold(Vec3::MIN, |max, vertex| max.max(vertex.position));
            let facing: Vec3 = vertices.iter().step_by(4).map(|vertex| vertex.normal()).sum();
            for axis in 0..3 {
                group.min[axis][lane] = min[axis];
                group.max[axis][lane] = max[axis];
                group.facing[axis][lane] = facing[axis];
            }
        }
        group
    }
}
