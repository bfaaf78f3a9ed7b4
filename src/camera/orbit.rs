//! A camera described by angles around a target, and the distance from which a model fills the frame.

use glam::DVec3;
use rayon::prelude::*;
use strum::{Display, EnumString, VariantNames};

use crate::{Axis, Camera, Projection, Scene, Settings};

/// The part of the frame's width or height that a fitted model may take.
const FILL: f64 = 0.9;
/// The least gap between a fitted eye and the model, as a part of the model's radius.
const CLEARANCE: f64 = 0.1;
/// Azimuths tried for a fit that holds all the way round. Between two of them a model can reach 1 / cos(180° / 16),
/// or 2%, farther, which the margin absorbs.
const TURNING_STEPS: u32 = 16;

/// A camera on a sphere around its target. Unlike an eye and an up direction, it defines a view at the poles too.
///
/// ```
/// use softview::{Orbit, Side, glam::DVec3};
///
/// let orbit = Orbit { distance: 5.0, ..Orbit::default() }.seen_from(Side::Right);
/// assert_eq!(orbit.camera().eye, DVec3::new(5.0, 0.0, 0.0));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orbit {
    /// What the camera looks at, in the file's coordinates.
    pub target: DVec3,
    /// How far the eye is from the target.
    pub distance: f64,
    /// The turn about the up axis. At 0 the eye is in front: on +Z when Y is up, and on −Y when Z is up. At 90 it is
    /// on the right, which is +X for both.
    pub azimuth_degrees: f64,
    /// How far the eye is above the target's horizon: 90 looks straight down.
    pub elevation_degrees: f64,
    /// The direction that is up in the model.
    pub up: Axis,
    /// The vertical field of view.
    pub fov_degrees: f64,
    /// How depth affects size.
    pub projection: Projection,
}

/// A side from which to look straight at a model. As text it is its name in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Side {
    /// Azimuth 0.
    Front,
    /// Azimuth 180.
    Back,
    /// Azimuth −90.
    Left,
    /// Azimuth 90.
    Right,
    /// From above, with the front at the bottom of the picture.
    Top,
    /// From below, with the front at the top of the picture.
    Bottom,
}

/// For which views a model must stay inside the frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// Only from the orbit's own angles.
    Still,
    /// From every azimuth, as on a turntable.
    Turning,
}

impl Default for Orbit {
    /// A three-quarter view of the origin, from a distance of 1.
    fn default() -> Self {
        Self {
            target: DVec3::ZERO,
            distance: 1.0,
            azimuth_degrees: 35.0,
            elevation_degrees: 20.0,
            up: Axis::Y,
            fov_degrees: Camera::DEFAULT_FOV_DEGREES,
            projection: Projection::Perspective,
        }
    }
}

impl Orbit {
    /// A three-quarter view of the middle of a scene, the right way up. [`fit`](Self::fit) gives it its distance.
    pub fn around(scene: &Scene) -> Self {
        Self { target: scene.bounds().centre(), up: scene.up(), ..Self::default() }
    }

    /// The same orbit, turned to look straight at one side.
    #[must_use]
    pub fn seen_from(self, side: Side) -> Self {
        let (azimuth_degrees, elevation_degrees) = match side {
            Side::Front => (0.0, 0.0),
            Side::Back => (180.0, 0.0),
            Side::Left => (-90.0, 0.0),
            Side::Right => (90.0, 0.0),
            Side::Top => (0.0, 90.0),
            Side::Bottom => (0.0, -90.0),
        };
        Self { azimuth_degrees, elevation_degrees, ..self }
    }

    /// The same target, seen from `eye`. An eye on the up axis is turned as [`Side::Top`] or [`Side::Bottom`] is.
    #[must_use]
    pub fn with_eye(self, eye: DVec3) -> Self {
        let offset = eye - self.target;
        let [right, up, front] = self.axes().map(|axis| axis.dot(offset));
        let level = right.hypot(front);
        // An eye typed above the middle of a model misses the axis by rounding, which must not decide the turn.
        let on_axis = level <= 1e-9 * up.abs();
        Self {
            distance: offset.length(),
            azimuth_degrees: if on_axis { 0.0 } else { right.atan2(front).to_degrees() },
            elevation_degrees: up.atan2(level).to_degrees(),
            ..self
        }
    }

    /// The same angles and target, at the distance from which the scene fills the frame with a margin. `aspect` is
    /// the frame's width over its height.
    #[must_use]
    pub fn fit(self, scene: &Scene, aspect: f64, framing: Framing) -> Self {
        let steps = if framing == Framing::Turning { TURNING_STEPS } else { 1 };
        let views: Vec<Self> = self.turntable(steps).collect();
        let distance = views.par_iter().map(|view| view.fitting_distance(scene, aspect)).reduce(|| 0.0, f64::max);
        Self { distance, ..self }
    }

    /// `frames` views at even steps of azimuth through one whole turn, starting with this one.
    pub fn turntable(self, frames: u32) -> impl Iterator<Item = Self> {
        let step_degrees = 360.0 / f64::from(frames);
        (0..frames).map(move |i| Self { azimuth_degrees: self.azimuth_degrees + f64::from(i) * step_degrees, ..self })
    }

    /// The camera at this place on the orbit.
    pub fn camera(&self) -> Camera {
        let [_, up, backward] = self.view_axes();
        let eye = self.target + backward * self.distance;
        Camera { eye, target: self.target, up, fov_degrees: self.fov_degrees, projection: self.projection }
    }

    /// The directions that point right in the picture, up in it, and toward the eye.
    pub fn view_axes(&self) -> [DVec3; 3] {
        let [right, up, front] = self.axes();
        let (sin, cos) = sin_cos_degrees(self.azimuth_degrees);
        let (right, front) = (right * cos - front * sin, front * cos + right * sin);
        let (sin, cos) = sin_cos_degrees(self.elevation_degrees);
        [right, up * cos - front * sin, front * cos + up * sin]
    }

    /// The model's right, up and front.
    fn axes(&self) -> [DVec3; 3] {
        let up = self.up.vector();
        let right = if self.up.index() == 0 { up.cross(DVec3::Z) } else { DVec3::X };
        [right, up, right.cross(up)]
    }

    /// A point at (x, y, z) from the target in view axes is inside a side of slope s when ±x ≤ s (distance − z), or
    /// ±x ≤ s distance without perspective. So each side asks for a distance of at least the greatest z ± x / s.
    fn fitting_distance(&self, scene: &Scene, aspect: f64) -> f64 {
        let reach = |direction: DVec3| scene.reach(direction) - direction.dot(self.target);
        let [right, up, backward] = self.view_axes();
        let slope = FILL * self.camera().half_height_slope();
        let clearance = CLEARANCE * scene.bounds().radius();
        let (nearer, least) = match self.projection {
            Projection::Perspective => (backward, reach(backward) + clearance),
            Projection::Orthographic => (DVec3::ZERO, clearance),
        };
        let sides = [right / aspect, -right / aspect, up, -up];
        sides.into_iter().map(|side| reach(nearer + side / slope)).fold(least, f64::max)
    }
}

impl Camera {
    /// A three-quarter view in which the scene fills a frame of this size, with a margin.
    pub fn fit(scene: &Scene, settings: &Settings) -> Self {
        Orbit::around(scene).fit(scene, settings.aspect(), Framing::Still).camera()
    }
}

/// Exact at right angles, so that a named view looks exactly along its axis.
fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    let (sin, cos) = (degrees % 360.0).to_radians().sin_cos();
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mesh, Model};

    const AXES: [Axis; 6] = [Axis::X, Axis::Y, Axis::Z, Axis::NegX, Axis::NegY, Axis::NegZ];

    #[test]
    fn azimuth_starts_in_front_and_grows_toward_x() {
        for (up, front) in [(Axis::Y, DVec3::Z), (Axis::Z, DVec3::NEG_Y)] {
            let eye = |side| Orbit { up, ..Orbit::default() }.seen_from(side).camera().eye;
            assert_eq!([eye(Side::Front), eye(Side::Right), eye(Side::Top)], [front, DVec3::X, up.vector()]);
            assert_eq!([eye(Side::Back), eye(Side::Left), eye(Side::Bottom)], [-front, -DVec3::X, -up.vector()]);
        }
    }

    #[test]
    fn an_eye_comes_back_with_the_up_axis_upright() {
        let mut random = fastrand::Rng::with_seed(1);
        for up in AXES {
            let [eye, target] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| random.f64() * 10.0 - 5.0)));
            let camera = Orbit { up, target, ..Orbit::default() }.with_eye(eye).camera();
            let expected = Camera::look_at(eye, target, up.vector());
            assert!(camera.view_from_world().abs_diff_eq(expected.view_from_world(), 1e-12), "{up:?}");
        }
    }

    #[test]
    fn an_eye_on_the_up_axis_is_turned_as_top_or_bottom() {
        for up in AXES {
            let orbit = Orbit { up, ..Orbit::default() };
            assert_eq!(orbit.with_eye(up.vector()), orbit.seen_from(Side::Top));
            assert_eq!(orbit.with_eye(-up.vector()), orbit.seen_from(Side::Bottom));
        }
    }

    #[test]
    fn a_fitted_box_fills_the_frame_and_stays_inside_it() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..100 {
            let max = DVec3::from([(); 3].map(|()| 10_f64.powf(random.f64() * 2.0)));
            let corners = crate::Bounds { min: DVec3::ZERO, max }.corners().map(|corner| corner.as_vec3());
            let mesh = Mesh::from_triangles(corners.into(), vec![[0, 1, 2], [3, 4, 5], [5, 6, 7]]);
            let scene = Scene::new(Model::from(mesh)).unwrap();
            let (width, height) = (random.u32(100..1000), random.u32(100..1000));
            let half = glam::UVec2::new(width, height).as_dvec2() / 2.0;
            let filled = |orbit: Orbit| {
                let pixels = corners.map(|corner| orbit.camera().project(corner.as_dvec3(), width, height).unwrap());
                pixels.iter().map(|&pixel| (pixel / half - 1.0).abs().max_element()).fold(0.0, f64::max)
            };
            let orbit = Orbit {
                azimuth_degrees: 20.0 + random.f64() * 50.0,
                elevation_degrees: 10.0 + random.f64() * 60.0,
                projection: if random.bool() { Projection::Perspective } else { Projection::Orthographic },
                ..Orbit::around(&scene)
            };
            assert!((filled(orbit.fit(&scene, half.x / half.y, Framing::Still)) - FILL).abs() < 1e-4);
            let turning = orbit.fit(&scene, half.x / half.y, Framing::Turning);
            let most = turning.turntable(360).map(filled).fold(0.0, f64::max);
            assert!((FILL - 0.01..1.0).contains(&most), "{most}");
        }
    }
}
