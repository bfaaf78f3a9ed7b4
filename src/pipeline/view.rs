//! The model, view, projection and viewport transforms, joined into one matrix for each instance.
//!
//! The pipeline's *clip space* is (x, y, w, z):
//! - x/w and y/w are subpixels from the picture's centre, with y down.
//! - w is the view depth in radii of the model, or 1 in an orthographic view.
//! - z/w is *closeness*, which is what the depth buffer holds. It is positive, grows toward the eye, and is linear
//!   across the screen. In perspective it is 1/w, which floats hold well at any distance, so there is no far plane.

use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4, Mat3, Vec3, Vec4};

use super::pattern::SUBPIXELS;
use crate::model::cofactors;
use crate::simd::*;
use crate::{Bounds, Camera, Projection, Settings};

/// The least w that is drawn.
pub const NEAR: f32 = 1e-5;
/// The greatest x/w and y/w that are drawn: 16,384 pixels from the centre. Edge functions are sized to this.
pub const GUARD_BAND: f32 = (1 << 22) as f32;
/// The depth, in radii, over which orthographic closeness changes by 1. The model and its grid stay above 0.
const ORTHOGRAPHIC_RANGE: f64 = 4.0;

/// One camera, seeing one scene in a picture of one size.
pub struct View {
    /// The camera, placed for the scene.
    pub camera: Camera,
    pub size: [usize; 2],
    /// The rows x, y, w and z.
    clip_from_world: [DVec4; 4],
    view_from_world: DMat3,
    /// The point in the model's box that is nearest to what fills the picture.
    anchor: DVec3,
    radius: f64,
    centre_depth: f64,
    /// Subpixels for a length of 1, where w is 1.
    focal_subpixels: f64,
}

/// One instance's transforms.
#[derive(Debug, Clone, Copy, Default)]
pub struct Transform {
    /// Positions are taken relative to this point of the mesh. Near it, the subtraction is exact, so a detail seen
    /// from very close does not shake as it would if large terms had to cancel in `f32`.
    pub anchor: Vec3,
    /// The rows x, y, w and z of the matrix from anchored positions to clip space.
    pub clip_from_mesh: [Vec4; 4],
    pub view_from_normal: Mat3,
    /// The eye among the anchored positions. In an orthographic view it is a direction, with w = 0.
    pub eye: Vec4,
    pub mirrored: bool,
    /// Subpixels for a length of 1 in the mesh, where w is 1.
    pub subpixels_per_unit: f32,
}

impl View {
    pub fn new(camera: &Camera, settings: &Settings, bounds: &Bounds) -> Self {
        let (camera, radius) = (camera.placed(bounds), bounds.radius());
        let view_from_world = camera.view_from_world();
        let centre_depth = -view_from_world.transform_point3(bounds.centre()).z;

        let screen = camera.screen_from_view(settings.width, settings.height);
        let (depth, w) = (screen.row(2), screen.row(3));
        let centred = |axis: usize, side: u32| (screen.row(axis) - w * f64::from(side) / 2.0) * f64::from(SUBPIXELS);
        let (scale, z, focus) = match camera.projection {
            Projection::Perspective => (1.0 / radius, DVec4::W, camera.eye),
            Projection::Orthographic => {
                (1.0, w + (w * centre_depth - depth) / (ORTHOGRAPHIC_RANGE * radius), camera.target)
            }
        };
        let (x, y) = (centred(0, settings.width), centred(1, settings.height));
        let rows_from_view = DMat4::from(view_from_world).transpose();
        Self {
            camera,
            size: [settings.width as usize, settings.height as usize],
            clip_from_world: [x * scale, y * scale, w * scale, z].map(|row| rows_from_view * row),
            view_from_world: view_from_world.matrix3,
            anchor: focus.clamp(bounds.min, bounds.max),
            radius,
            centre_depth,
            focal_subpixels: camera.focal_pixels(settings.height) * f64::from(SUBPIXELS) * scale,
        }
    }

    /// The transforms of a mesh that stands at `world_from_mesh`.
    pub fn transform(&self, world_from_mesh: &DAffine3) -> Transform {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = world_from_mesh.matrix3;
        let cofactors = cofactors(world_from_mesh.matrix3);
        let determinant = x.dot(cofactors.x_axis);
        let mesh_from_world = cofactors.transpose() / determinant;
        let in_mesh = |point: DVec3| mesh_from_world * (point - world_from_mesh.translation);

        let anchor = Some(in_mesh(self.anchor).as_vec3()).filter(|anchor| anchor.is_finite()).unwrap_or_default();
        let (columns, origin) =
            (world_from_mesh.matrix3.transpose(), world_from_mesh.transform_point3(anchor.as_dvec3()));
        let row = |row: DVec4| (columns * row.truncate()).extend(row.dot(origin.extend(1.0))).as_vec4();
        let eye = match self.camera.projection {
            Projection::Perspective => (in_mesh(self.camera.eye) - anchor.as_dvec3()).extend(1.0),
            Projection::Orthographic => (mesh_from_world * self.view_from_world.row(2)).extend(0.0),
        };
        let scale_squared = x.length_squared().max(y.length_squared()).max(z.length_squared());
        let normal_scale = if determinant < 0.0 { -1.0 } else { 1.0 } / scale_squared;
        Transform {
            anchor,
            clip_from_mesh: each!(|i| row(self.clip_from_world[i])),
            view_from_normal: Mat3::from_cols_array_2d(&each!(|i| (self.view_from_world
                * cofactors.col(i)
                * normal_scale)
                .as_vec3()
                .into())),
            eye: eye.as_vec4(),
            mirrored: determinant < 0.0,
            subpixels_per_unit: (self.focal_subpixels * scale_squared.sqrt()) as f32,
        }
    }

    /// Where the corner of a pixel lies, in subpixels from the picture's centre.
    #[inline(always)]
    pub fn subpixel(&self, pixel: [usize; 2]) -> [i32; 2] {
        each!(|axis| pixel[axis] as i32 * SUBPIXELS - self.size[axis] as i32 * SUBPIXELS / 2)
    }

    /// The distance along the view axis, in the file's units, that a closeness stands for.
    #[inline(always)]
    pub fn view_depth<S: Simd>(&self, closeness: F32<S>) -> F32<S> {
        match self.camera.projection {
            Projection::Perspective => self.radius as f32 / closeness,
            Projection::Orthographic => {
                (1.0 - closeness) * (ORTHOGRAPHIC_RANGE * self.radius) as f32 + self.centre_depth as f32
            }
        }
    }

    /// What to multiply a closeness by, and then add, to come as much nearer as `pixels` are wide there.
    pub fn approach(&self, pixels: f32) -> [f32; 2] {
        let radii = (f64::from(pixels) * f64::from(SUBPIXELS) / (self.focal_subpixels * self.radius)) as f32;
        match self.camera.projection {
            Projection::Perspective => [1.0 + radii, 0.0],
            Projection::Orthographic => [1.0, radii / ORTHOGRAPHIC_RANGE as f32],
        }
    }
}

impl Transform {
    /// Takes positions of the mesh to clip space.
    ///
    /// A vertex must get the same bits wherever it is used and at every vector level, or cracks would open. That
    /// rules out fused multiply-adds here.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, [x, y, z]: [F32<S>; 3]) -> [F32<S>; 4] {
        let (x, y, z) = (x - self.anchor.x, y - self.anchor.y, z - self.anchor.z);
        each!(|i| {
            let row = self.clip_from_mesh[i].to_array();
            (x * row[0] + y * row[1]) + (z * row[2] + row[3])
        })
    }
}
