//! A vertex in sixteen bytes, so that one load fetches its position and its normal.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// What 1 becomes in each half of a packed normal.
pub const NORMAL_SCALE: f32 = 32767.0;

/// A position, and a normal in two signed 16-bit numbers.
///
/// The normal is projected onto the octahedron |x| + |y| + |z| = 1, whose lower half is folded outward to fill the
/// square. It comes back within 1e-4 radians.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Vertex {
    pub position: Vec3,
    normal: u32,
}

impl Vertex {
    #[inline]
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal: Self::pack(normal) }
    }

    /// A normal that has no direction becomes +Z.
    #[inline]
    pub fn pack(normal: Vec3) -> u32 {
        let on_octahedron = normal / normal.abs().element_sum();
        let square = if on_octahedron.z < 0.0 { fold(on_octahedron.xy()) } else { on_octahedron.xy() };
        let half = |value: f32| u32::from((value * NORMAL_SCALE + 0.5_f32.copysign(value)) as i16 as u16);
        half(square.x) | half(square.y) << 16
    }

    /// The unit normal.
    pub fn normal(self) -> Vec3 {
        let square = Vec2::new((self.normal as i16).into(), ((self.normal >> 16) as i16).into()) / NORMAL_SCALE;
        let z = 1.0 - square.abs().element_sum();
        if z < 0.0 { fold(square) } else { square }.extend(z).normalize()
    }
}

/// Reflects a point across the nearest side of the diamond |x| + |y| = 1.
fn fold(point: Vec2) -> Vec2 {
    (1.0 - Vec2::new(point.y, point.x).abs()).copysign(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_normal_survives_packing() {
        let mut random = fastrand::Rng::with_seed(1);
        let directions = (0..2000).map(|_| Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize());
        for normal in directions.chain(Vec3::AXES).chain(Vec3::AXES.map(|axis| -axis)) {
            assert!(Vertex::new(Vec3::ZERO, normal * 7.0).normal().distance(normal) < 1e-4, "{normal}");
        }
    }

    #[test]
    fn a_normal_without_direction_points_along_z() {
        assert_eq!(Vertex::new(Vec3::ZERO, Vec3::ZERO).normal(), Vec3::Z);
        assert_eq!(Vertex::new(Vec3::ZERO, Vec3::NAN).normal(), Vec3::Z);
    }
}
