//! Where a picture is taken from, and the view, projection and viewport transforms that follow.
//!
//! View space has x to the right, y up, and the camera looking down −z. Everything here is in `f64`, so that a model
//! far from the origin or seen from very close keeps its shape.

mod orbit;

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4};

use crate::{Bounds, Error};

pub use orbit::{Framing, Orbit, Side};

/// A point of view, in the model file's coordinates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// Where the camera is.
    pub eye: DVec3,
    /// What it looks at.
    pub target: DVec3,
    /// A direction that points up in the picture. It must not lie along the line of sight.
    pub up: DVec3,
    /// The vertical field of view, between 0 and 180.
    pub fov_degrees: f64,
    /// How depth affects size.
    pub projection: Projection,
}

/// How depth affects size.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Projection {
    /// Farther things are smaller.
    #[default]
    Perspective,
    /// Size does not change with depth. The view is as high as the perspective one is at the target.
    Orthographic,
}

impl Camera {
    /// The vertical field of view unless one is chosen.
    pub const DEFAULT_FOV_DEGREES: f64 = 40.0;

    /// A perspective camera at `eye` that looks at `target`.
    pub fn look_at(eye: DVec3, target: DVec3, up: DVec3) -> Self {
        Self { eye, target, up, fov_degrees: Self::DEFAULT_FOV_DEGREES, projection: Projection::Perspective }
    }

    /// Checks that the camera defines a view.
    pub fn validate(&self) -> Result<(), Error> {
        let cause = if !(self.distance().is_finite() && self.up.is_finite()) {
            "the camera's coordinates must be finite numbers"
        } else if self.distance() == 0.0 {
            "the camera's eye and target are the same point"
        } else if !(self.fov_degrees > 0.0 && self.fov_degrees < 180.0) {
            "the field of view must be between 0 and 180 degrees"
        } else if self.up.cross(self.backward()).try_normalize().is_none() {
            "the camera's up direction lies along its line of sight"
        } else {
            return Ok(());
        };
        Err(Error::Camera(cause))
    }

    /// How far the eye is from the target.
    pub fn distance(&self) -> f64 {
        self.eye.distance(self.target)
    }

    fn backward(&self) -> DVec3 {
        (self.eye - self.target).normalize()
    }

    /// The camera as it draws a model with these bounds, which is where depth is measured from. An orthographic
    /// eye moves back until the whole model is in front of it, and its view keeps its height.
    #[must_use]
    pub fn placed(&self, bounds: &Bounds) -> Self {
        let backward = self.backward();
        let behind = bounds.corners().iter().map(|&corner| (corner - self.eye).dot(backward)).fold(f64::MIN, f64::max);
        if self.projection == Projection::Perspective || behind < -1e-4 * bounds.radius() {
            return *self;
        }
        let retreat = behind + 0.01 * bounds.radius();
        let slope = self.half_height_slope() * self.distance() / (self.distance() + retreat);
        Self { eye: self.eye + backward * retreat, fov_degrees: 2.0 * slope.atan().to_degrees(), ..*self }
    }

    /// Half the view's height at a depth of 1.
    pub fn half_height_slope(&self) -> f64 {
        (self.fov_degrees.to_radians() / 2.0).tan()
    }

    /// The view transform.
    pub fn view_from_world(&self) -> DAffine3 {
        let backward = self.backward();
        let right = self.up.cross(backward).normalize();
        let rotation = DMat3::from_cols(right, backward.cross(right), backward).transpose();
        DAffine3::from_mat3_translation(rotation, -(rotation * self.eye))
    }

    /// Pixels for each unit of length: at a depth of 1 in perspective, and at any depth in an orthographic view.
    pub fn focal_pixels(&self, height: u32) -> f64 {
        let at_unit_depth = f64::from(height) / 2.0 / self.half_height_slope();
        match self.projection {
            Projection::Perspective => at_unit_depth,
            Projection::Orthographic => at_unit_depth / self.distance(),
        }
    }

    /// The projection transform, to clip coordinates (x, y, view depth, w). The picture spans −w to w in x and y.
    /// There is no far plane, and depth is left linear for the pipeline to store as it likes.
    pub fn clip_from_view(&self, aspect: f64) -> DMat4 {
        let focal = self.focal_pixels(2);
        let w = match self.projection {
            Projection::Perspective => DVec4::NEG_Z,
            Projection::Orthographic => DVec4::W,
        };
        DMat4::from_cols(DVec4::X * focal / aspect, DVec4::Y * focal, DVec4::NEG_Z, w).transpose()
    }

    /// The viewport transform, to pixels from the top left corner after division by w.
    pub fn screen_from_clip(width: u32, height: u32) -> DMat4 {
        let half = DVec2::new(width.into(), height.into()) / 2.0;
        DMat4::from_translation(half.extend(0.0)) * DMat4::from_scale(DVec3::new(half.x, -half.y, 1.0))
    }

    /// Projection, then viewport.
    pub fn screen_from_view(&self, width: u32, height: u32) -> DMat4 {
        Self::screen_from_clip(width, height) * self.clip_from_view(f64::from(width) / f64::from(height))
    }

    /// Where a point lands in a picture of this size, in pixels, or `None` if it is behind a perspective eye.
    /// Pixel centres are at +0.5.
    pub fn project(&self, point: DVec3, width: u32, height: u32) -> Option<DVec2> {
        let screen = self.screen_from_view(width, height) * self.view_from_world().transform_point3(point).extend(1.0);
        (screen.w > 0.0).then(|| DVec2::new(screen.x, screen.y) / screen.w)
    }

    /// The point that lands at `pixel` and lies `view_depth` along the view axis.
    pub fn unproject(&self, pixel: DVec2, view_depth: f64, width: u32, height: u32) -> DVec3 {
        let w = if self.projection == Projection::Perspective { view_depth } else { 1.0 };
        let offset = (pixel - DVec2::new(width.into(), height.into()) / 2.0) * w / self.focal_pixels(height);
        self.eye + self.view_from_world().matrix3.transpose() * DVec3::new(offset.x, -offset.y, -view_depth)
    }
}
