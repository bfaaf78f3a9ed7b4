//! The normals of the triangles that meet at one position.
//!
//! Triangles that share an edge and bend by no more than the crease angle form a patch. A patch has one normal: the
//! mean of its triangles', weighted by their angles at the position, which does not depend on how faces were split
//! (Thürmer and Wüthrich, 1998).

use glam::Vec3;

use super::sets::Sets;

/// cos 30.1°. The margin keeps rounding from breaking some edges of a twelve-sided prism but not others.
const COS_CREASE: f32 = 0.865_15;
/// cos 15°. Triangles this near to their mean are within the crease angle of each other.
const COS_HALF_CREASE: f32 = 0.965_93;
/// cos 45°. A triangle further than this from its patch's normal, as at the tip of a cone, keeps its own.
const COS_TIP: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// Each triangle on an edge is compared with this many others, so that a crowded edge stays linear.
const EDGE_PARTNERS: usize = 5;

/// One triangle's corner at the position.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    /// Which corner of the mesh it is.
    pub index: u32,
    /// The triangle's vertices, from this corner on.
    pub vertices: [u32; 3],
    /// The triangle's unit normal, or zero if it has no area. [`Fan::smooth`] makes it the corner's.
    pub normal: Vec3,
    weight: f32,
}

impl Corner {
    #[inline(always)]
    pub(super) fn new(index: u32, vertices: [u32; 3], positions: &[Vec3]) -> Self {
        // An f64 holds the fourth power of any f32, so no unit is too large or too small.
        let position = |corner: usize| positions[vertices[corner] as usize].as_dvec3();
        let (a, b, c) = (position(0), position(1), position(2));
        let (area, cosine) = ((b - a).cross(c - a), (b - a).dot(c - a));
        let sine = area.length();
        if !sine.is_normal() {
            return Self { index, vertices, normal: Vec3::ZERO, weight: 0.0 };
        }
        // The angle in right angles, to within 5°. Two angles that make a right or a straight one add up exactly.
        let weight = (sine + 2.0 * (-cosine).max(0.0)) / (sine + cosine.abs());
        Self { index, vertices, normal: (area * sine.recip()).as_vec3(), weight: weight as f32 }
    }
}

/// The corners at one position, and room to work on them.
#[derive(Default)]
pub(super) struct Fan {
    pub corners: Vec<Corner>,
    /// The position at an edge's far end, then twice its corner's place, plus one if the edge comes in.
    edges: Vec<(u32, u32)>,
    /// Corner c has the front 2c and the back 2c + 1. Each set is one side of a patch, so that a triangle which is
    /// wound against its neighbours is still smoothed with them.
    sides: Sets,
    sums: Vec<Vec3>,
}

impl Fan {
    /// Gives each corner its smooth normal. `place` gives a vertex a number that it shares with those at its position.
    #[inline]
    pub(super) fn smooth(&mut self, place: impl Fn(u32) -> u32) {
        let mean = self.corners.iter().map(|corner| corner.normal * corner.weight).sum::<Vec3>().normalize_or(Vec3::Z);
        if self.corners.iter().all(|corner| corner.normal.dot(mean) >= COS_HALF_CREASE || corner.normal == Vec3::ZERO) {
            self.corners.iter_mut().for_each(|corner| corner.normal = mean);
        } else {
            self.find_patches(place);
            self.average_patches();
        }
    }

    fn find_patches(&mut self, place: impl Fn(u32) -> u32) {
        self.edges.clear();
        for (front, corner) in (0..).step_by(2).zip(&self.corners).filter(|(_, corner)| corner.normal != Vec3::ZERO) {
            self.edges.extend([(place(corner.vertices[1]), front), (place(corner.vertices[2]), front + 1)]);
        }
        self.edges.sort_unstable_by_key(|&(end, edge)| u64::from(end) << 32 | u64::from(edge));
        self.sides.reset(self.corners.len() * 2);
        for (index, &(end, a)) in self.edges.iter().enumerate() {
            for &(_, b) in self.edges[index + 1..].iter().take(EDGE_PARTNERS).take_while(|edge| edge.0 == end) {
                let cosine = self.corners[a as usize / 2].normal.dot(self.corners[b as usize / 2].normal);
                let wound_alike = a % 2 != b % 2;
                if (if wound_alike { cosine } else { -cosine }) >= COS_CREASE {
                    self.sides.join(a, b ^ 1);
                    self.sides.join(a ^ 1, b);
                }
            }
        }
    }

    fn average_patches(&mut self) {
        self.sums.clear();
        self.sums.resize(self.corners.len() * 2, Vec3::ZERO);
        for (front, corner) in (0..).step_by(2).zip(&self.corners) {
            self.sums[self.sides.root(front) as usize] += corner.normal * corner.weight;
            self.sums[self.sides.root(front + 1) as usize] -= corner.normal * corner.weight;
        }
        let mut any = Vec3::Z;
        for (front, corner) in (0..).step_by(2).zip(&mut self.corners).filter(|(_, corner)| corner.normal != Vec3::ZERO)
        {
            let smooth = self.sums[self.sides.root(front) as usize].normalize_or_zero();
            if smooth.dot(corner.normal) >= COS_TIP {
                corner.normal = smooth;
            }
            any = corner.normal;
        }
        // A triangle without area borrows a normal, so that it adds no vertex.
        self.corners.iter_mut().filter(|corner| corner.normal == Vec3::ZERO).for_each(|corner| corner.normal = any);
    }
}
