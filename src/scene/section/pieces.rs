//! Clips the clusters of one part that the plane crosses.
//!
//! A closed surface is cut as if the plane lay a hair toward the kept side. So no vertex is ever on it, the cut
//! edges always close, and a face in the plane gives way to the cap. Anything else that lies in the plane is kept.

use glam::{Vec2, Vec3};

use super::plane::Plane;
use super::solids::Membership;
use crate::scene::{CLUSTER_VERTICES, Cluster, GROUP, Kind, Part};
use crate::{Mesh, Primitives, VertexColour};

/// What the plane does to one part.
pub struct Pieces {
    /// For each group, a bit for each cluster that is not wholly on the kept side.
    pub hidden: Vec<u16>,
    /// What is kept of those clusters. It is boxed because most instances of a large model have none.
    pub kept: Option<Box<Part>>,
    pub segments: Vec<Segment>,
}

/// Where the plane cuts one triangle of a shell, running the way that the triangle is wound.
pub struct Segment {
    pub shell: u32,
    pub ends: [Vec3; 2],
}

pub fn cut(part: &Part, shells: Membership, plane: &Plane) -> Pieces {
    let mut hidden = vec![0; part.groups.len()];
    let primitives = match part.kind {
        Kind::Triangles => Primitives::Triangles(Vec::new()),
        Kind::Lines => Primitives::Lines(Vec::new()),
        Kind::Points => Primitives::Points,
    };
    let mut clipper = Clipper { part, shells, mesh: Mesh { primitives, ..Mesh::default() }, segments: Vec::new() };
    for (index, (cluster, corners)) in part.boxed_clusters().enumerate() {
        let [lowest, highest] = plane.heights(corners);
        if highest >= 0.0 {
            hidden[index / GROUP] |= 1 << (index % GROUP);
            if lowest <= 0.0 {
                clipper.cluster(cluster, part.diagonals.get(index).map_or(&[], |row| row), plane);
            }
        }
    }
    let Clipper { mesh, segments, .. } = clipper;
    let kept = (mesh.primitive_count() > 0)
        .then(|| Box::new(Part { spacing: part.spacing, ..Part::new(mesh, part.look.clone()) }));
    Pieces { hidden, kept, segments }
}

/// A vertex of the cluster that is being clipped.
#[derive(Clone, Copy, Default)]
struct Corner {
    /// Its index in the part.
    source: usize,
    /// Its index in the mesh, if it is not above the plane.
    copy: u32,
    height: f64,
}

struct Clipper<'a> {
    part: &'a Part,
    shells: Membership<'a>,
    mesh: Mesh,
    segments: Vec<Segment>,
}

impl Clipper<'_> {
    fn cluster(&mut self, cluster: &Cluster, diagonals: &[u8], plane: &Plane) {
        let count = usize::from(cluster.primitive_count);
        // The padding after a cloud's points must not become points itself.
        let used = if self.part.kind == Kind::Points { count } else { CLUSTER_VERTICES };
        let mut corners = [Corner::default(); CLUSTER_VERTICES];
        for (corner, source) in corners.iter_mut().zip(cluster.vertex_range()).take(used) {
            let height = plane.height(self.part.vertices[source].position);
            *corner = Corner { source, height, copy: if height <= 0.0 { self.add(source, source, 0.0) } else { 0 } };
        }
        for index in 0..count {
            let [a, b, c] = [0, 1, 2].map(|k| corners[usize::from(cluster.corners[k][index])]);
            match self.part.kind {
                Kind::Triangles => self.triangle([a, b, c], diagonals.get(index).copied().unwrap_or(0)),
                Kind::Lines => self.line(if a.height <= b.height { [a, b] } else { [b, a] }),
                Kind::Points => break,
            }
        }
    }

    fn line(&mut self, [low, high]: [Corner; 2]) {
        if low.height < 0.0 || high.height <= 0.0 {
            let end = self.crossing(low, high);
            if let Primitives::Lines(lines) = &mut self.mesh.primitives {
                lines.push([low.copy, end]);
            }
        }
    }

    fn triangle(&mut self, corners: [Corner; 3], diagonals: u8) {
        let (below, shell) = (corners.map(|corner| corner.height < 0.0), self.shells.shell(corners[0].source));
        // Turned so that the edge from `a` to `b` leaves the kept side.
        let Some(turn) = (0..3).find(|&k| below[k] && !below[(k + 1) % 3]) else {
            if below[0] || (shell.is_none() && corners.iter().all(|corner| corner.height == 0.0)) {
                self.emit(corners.map(|corner| corner.copy), diagonals);
            }
            return;
        };
        let [a, b, c] = [0, 1, 2].map(|k| corners[(turn + k) % 3]);
        let [ab, bc, ca] = [0, 1, 2].map(|k| diagonals >> ((turn + k) % 3) & 1);
        let exit = self.crossing(a, b);
        let entry = if c.height < 0.0 { self.crossing(c, b) } else { self.crossing(a, c) };
        if c.height >= 0.0 {
            self.emit([a.copy, exit, entry], ab | ca << 2);
        } else if exit == entry {
            self.emit([a.copy, exit, c.copy], ab | bc << 1 | ca << 2);
        } else {
            self.emit([a.copy, exit, entry], ab | 1 << 2);
            self.emit([a.copy, entry, c.copy], 1 | bc << 1 | ca << 2);
        }
        let ends = [exit, entry].map(|vertex| self.mesh.positions[vertex as usize]);
        self.segments.extend(shell.map(|shell| Segment { shell, ends }));
    }

    fn emit(&mut self, triangle: [u32; 3], diagonals: u8) {
        if let Primitives::Triangles(triangles) = &mut self.mesh.primitives {
            triangles.push(triangle);
            self.mesh.diagonals.push(diagonals);
        }
    }

    /// Where the kept part of an edge ends. Going from the lower end gives the same bits to all who share the edge.
    fn crossing(&mut self, low: Corner, high: Corner) -> u32 {
        if high.height <= 0.0 {
            return high.copy;
        }
        self.add(low.source, high.source, low.height / (low.height - high.height))
    }

    /// Adds the vertex that is `share` of the way from one of the part's vertices to another.
    fn add(&mut self, from: usize, to: usize, share: f64) -> u32 {
        let (part, mesh, weight) = (self.part, &mut self.mesh, share as f32);
        let [start, end] = [part.vertices[from], part.vertices[to]];
        mesh.positions.push(start.position.as_dvec3().lerp(end.position.as_dvec3(), share).as_vec3());
        mesh.normals.push(if from == to { start.normal() } else { start.normal().lerp(end.normal(), weight) });
        for (uvs, source) in [&mut mesh.uvs, &mut mesh.second_uvs].into_iter().zip(&part.uvs) {
            if !source.is_empty() {
                let [start, end]: [Vec2; 2] = bytemuck::cast([source[from], source[to]]);
                uvs.push(start.lerp(end, weight));
            }
        }
        if !part.colours.is_empty() {
            let unpack = |[rg, ba]: [u32; 2]| VertexColour([rg, rg >> 16, ba, ba >> 16].map(|half| half as u16));
            let [start, end] = [from, to].map(|vertex| unpack(part.colours[vertex]).linear());
            mesh.colours.push(VertexColour::from_linear(start.lerp(end, weight).into()));
        }
        mesh.positions.len() as u32 - 1
    }
}
