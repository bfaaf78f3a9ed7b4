//! One mesh, rearranged into clusters whose vertices lie side by side in memory.

use glam::Vec3;
use rayon::prelude::*;

use super::cluster::{self, CLUSTER_PRIMITIVES, Cluster, Clustering};
use super::{GROUP, Group, Look, Needs, Vertex, curve};
use crate::{Mesh, Primitives};

/// Primitives that one task clusters. It is fixed, so that the clusters do not depend on the number of threads.
const RUN: usize = 128 * CLUSTER_PRIMITIVES;
/// Fewer vertices than this are not worth handing to another thread.
const GRAIN: usize = 8192;

/// What a part's primitives are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Triangles,
    Lines,
    Points,
}

impl Kind {
    /// How many corners of a primitive are its own. The others repeat the first.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// A mesh in clusters. Each attribute is either empty, or as long as `vertices`.
pub struct Part {
    pub kind: Kind,
    pub look: Look,
    pub needs: Needs,
    pub clusters: Vec<Cluster>,
    pub groups: Vec<Group>,
    pub vertices: Vec<Vertex>,
    /// The bits of u and v, for each set of texture coordinates.
    pub uvs: [Vec<[u32; 2]>; 2],
    /// Red below green, and blue below alpha, in 16 bits each.
    pub colours: Vec<[u32; 2]>,
    /// Empty, or [`Mesh::diagonals`] for each cluster.
    pub diagonals: Vec<[u8; CLUSTER_PRIMITIVES]>,
    /// The usual distance between neighbouring points of a cloud.
    pub spacing: f32,
}

impl Part {
    /// Clusters a mesh whose indices are in range. Primitives that are not at a finite place are left out.
    pub fn new(mut mesh: Mesh, look: Look) -> Self {
        let kind = match mesh.primitives {
            Primitives::Triangles(_) => Kind::Triangles,
            Primitives::Lines(_) => Kind::Lines,
            Primitives::Points => Kind::Points,
        };
        let (runs, diagonals) = cluster_mesh(&mesh);
        // Letting go of each array as soon as it has been used keeps the peak of memory low.
        mesh.primitives = Primitives::Points;
        let Clustering { clusters, mut sources } = join(runs);
        // One more vertex lets sixteen bytes be fetched from any attribute of eight.
        sources.extend(sources.last().copied());

        let normal = |i: usize| mesh.normals.get(i).copied().unwrap_or(Vec3::Z);
        let vertices = gather(&sources, true, |i| Vertex::new(mesh.positions[i], normal(i)));
        let uvs = [&mesh.uvs, &mesh.second_uvs].map(|uvs| {
            let used = !uvs.is_empty() && look.maps().next().is_some();
            gather(&sources, used, |i| if uvs[i].is_finite() { bytemuck::cast(uvs[i]) } else { [0; 2] })
        });
        let colours = gather(&sources, !mesh.colours.is_empty(), |i| {
            let [r, g, b, a] = mesh.colours[i].0.map(u32::from);
            [r | g << 16, b | a << 16]
        });
        let groups: Vec<_> = clusters.par_chunks(GROUP).map(|clusters| Group::around(clusters, &vertices)).collect();
        let spacing = if kind == Kind::Points { spacing(&clusters, &groups) } else { 0.0 };
        let needs = Needs::of(kind, &look, !colours.is_empty());
        Self { kind, look, needs, clusters, groups, vertices, uvs, colours, diagonals, spacing }
    }

    /// Each cluster, with the least and greatest corners of its box.
    pub fn boxed_clusters(&self) -> impl Iterator<Item = (&Cluster, [Vec3; 2])> {
        self.clusters.iter().enumerate().map(|(i, cluster)| (cluster, self.groups[i / GROUP].corners(i % GROUP)))
    }
}

fn cluster_mesh(mesh: &Mesh) -> (Vec<Clustering>, Vec<[u8; CLUSTER_PRIMITIVES]>) {
    match &mesh.primitives {
        Primitives::Triangles(triangles) => cluster_primitives(mesh, |i| triangles[i]),
        Primitives::Lines(lines) => cluster_primitives(mesh, |i| [lines[i][0], lines[i][1], lines[i][0]]),
        Primitives::Points => cluster_primitives(mesh, |i| [i as u32; 3]),
    }
}

fn cluster_primitives(
    mesh: &Mesh,
    corners: impl Fn(usize) -> [u32; 3] + Sync,
) -> (Vec<Clustering>, Vec<[u8; CLUSTER_PRIMITIVES]>) {
    // Any multiple of the centres has the same order, and this one cannot overflow.
    let share = |corner: u32| mesh.positions[corner as usize].to_vec3a() * 0.25;
    let order = curve::order(
        mesh.primitive_count(),
        #[inline(always)]
        |i| {
            let [a, b, c] = corners(i);
            share(a) + share(b) + share(c)
        },
    );
    let scan = |run: &[curve::Stop]| cluster::scan(&run.iter().map(|stop| corners(stop.index())).collect::<Vec<_>>());
    let runs: Vec<Clustering> = order.par_chunks(RUN).map(scan).collect();

    let mut diagonals = Vec::new();
    if !mesh.diagonals.is_empty() {
        let mut flags = order.iter().map(|stop| mesh.diagonals[stop.index()]);
        for cluster in runs.iter().flat_map(|run| &run.clusters) {
            let row = diagonals.push_mut([0; CLUSTER_PRIMITIVES]);
            row[..cluster.primitive_count.into()].fill_with(|| flags.next().unwrap_or(0));
        }
    }
    (runs, diagonals)
}

fn join(runs: Vec<Clustering>) -> Clustering {
    let mut clusters = Vec::with_capacity(runs.iter().map(|run| run.clusters.len()).sum());
    let mut sources = Vec::with_capacity(runs.iter().map(|run| run.sources.len()).sum::<usize>() + 1);
    for run in runs {
        let start = sources.len() as u32;
        clusters.extend(run.clusters.into_iter().map(|c| Cluster { first_vertex: start + c.first_vertex, ..c }));
        sources.extend(run.sources);
    }
    Clustering { clusters, sources }
}

/// An attribute for each of the clusters' vertices, or nothing if it is not `used`.
fn gather<T: Send>(sources: &[u32], used: bool, attribute: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let sources = if used { sources } else { &[] };
    sources.par_iter().with_min_len(GRAIN).map(|&source| attribute(source as usize)).collect()
}

/// Takes each cluster as a patch of surface as large as the widest side of its box, and gives the median.
fn spacing(clusters: &[Cluster], groups: &[Group]) -> f32 {
    let patch = |(i, cluster): (usize, &Cluster)| {
        let [min, max] = groups[i / GROUP].corners(i % GROUP);
        let mut sides = (max - min).to_array();
        sides.sort_by(f32::total_cmp);
        let count = f32::from(cluster.primitive_count);
        // A cluster along a straight line has no area, and one point has no neighbour at all.
        if count > 1.0 { (sides[1].sqrt() * (sides[2] / count).sqrt()).max(sides[2] / count) } else { f32::MAX }
    };
    let mut spacings: Vec<f32> = clusters.iter().enumerate().map(patch).collect();
    spacings.sort_unstable_by(f32::total_cmp);
    spacings.get(spacings.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}
