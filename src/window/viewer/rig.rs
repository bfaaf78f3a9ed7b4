//! A model and the camera on it: turning, zooming, panning and fitting.

use std::ops::RangeInclusive;
use std::sync::Arc;

use softview::glam::DVec3;
use softview::{Axis, Error, Framing, Orbit, Projection, Settings, Side};

use super::probe::{depth_of, point_at_depth};
use crate::cli::view::ViewOptions;
use crate::window::{Pixel, files::Loaded};

/// How near to and far from a point zooming can go, in the model's radii. The near plane is five times nearer.
const REACH: RangeInclusive<f64> = 1e-4..=1e3;

/// A model, and where it is seen from.
#[derive(Clone, PartialEq)]
pub struct Rig {
    pub model: Arc<Loaded>,
    pub orbit: Orbit,
    /// How the model is kept in the frame, until the user zooms or pans.
    framing: Option<Framing>,
    /// The starting orbit and framing.
    home: (Orbit, Option<Framing>),
}

/// The projection, and the up axis if it is not the model's own.
#[derive(Clone, Copy, PartialEq)]
pub struct Choices {
    up: Option<Axis>,
    projection: Projection,
}

impl Rig {
    /// The starting view that the options give.
    pub fn new(model: Arc<Loaded>, options: &ViewOptions, aspect: f64, framing: Framing) -> Result<Self, Error> {
        let orbit = options.orbit(&model.scene, aspect, framing)?;
        let framing = (options.eye.is_none() && options.distance.is_none()).then_some(framing);
        Ok(Self { model, orbit, framing, home: (orbit, framing) })
    }

    /// What the user has chosen that would suit another model too.
    pub fn choices(&self) -> Choices {
        Choices { up: (self.orbit.up != self.home.0.up).then_some(self.orbit.up), projection: self.orbit.projection }
    }

    /// Takes over the choices made for another model.
    pub fn choose(&mut self, Choices { up, projection }: Choices, aspect: f64) {
        self.orbit.projection = projection;
        self.set_up(up.unwrap_or(self.orbit.up), aspect);
    }

    /// Takes a new version of the model. The camera stays, and home follows the model's middle.
    pub fn replace(&mut self, model: Arc<Loaded>) {
        if self.home.1.is_some() && self.home.0.target == self.model.scene.bounds().centre() {
            self.home.0.target = model.scene.bounds().centre();
        }
        self.model = model;
    }

    /// Goes back to the starting view.
    pub fn go_home(&mut self, aspect: f64) {
        (self.orbit, self.framing) = self.home;
        self.refit(aspect);
    }

    /// Brings the whole model into the frame, from the same side.
    pub fn fit(&mut self, aspect: f64, framing: Framing) {
        (self.orbit.target, self.framing) = (self.model.scene.bounds().centre(), Some(framing));
        self.refit(aspect);
    }

    /// Keeps the model in the frame, unless the user has zoomed or panned.
    pub fn refit(&mut self, aspect: f64) {
        if let Some(framing) = self.framing {
            self.orbit = self.orbit.fit(&self.model.scene, aspect, framing);
        }
    }

    /// Looks straight at one side.
    pub fn look_from(&mut self, side: Side, aspect: f64) {
        (self.orbit, self.framing) = (self.orbit.seen_from(side), self.framing.and(Some(Framing::Still)));
        self.refit(aspect);
    }

    /// Stands the model on another axis.
    pub fn set_up(&mut self, up: Axis, aspect: f64) {
        self.orbit.up = up;
        self.refit(aspect);
    }

    /// Switches between perspective and orthographic. Things at the target keep their size.
    pub fn toggle_projection(&mut self) {
        self.orbit.projection = if self.is_perspective() { Projection::Orthographic } else { Projection::Perspective };
    }

    /// Moves the camera around its target. It stops at the poles, so the model is never upside down.
    pub fn turn(&mut self, right_degrees: f64, up_degrees: f64) {
        self.orbit.azimuth_degrees = (self.orbit.azimuth_degrees + right_degrees) % 360.0;
        if up_degrees != 0.0 {
            self.orbit.elevation_degrees = (self.orbit.elevation_degrees + up_degrees).clamp(-90.0, 90.0);
        }
    }

    /// Multiplies the camera's distance from a point, or from its target, by `factor`. The point keeps its pixel.
    pub fn zoom(&mut self, factor: f64, toward: Option<DVec3>) {
        let point = toward.unwrap_or(self.orbit.target);
        let radius = self.model.scene.bounds().radius();
        let (nearest, farthest) = (REACH.start() * radius, REACH.end() * radius);
        let distance = self.distance_to(point);
        // A camera that starts out of reach may stay there, and must not jump.
        let factor = factor.clamp((nearest / distance).min(1.0), (farthest / distance).max(1.0));
        self.orbit.target = point + (self.orbit.target - point) * factor;
        self.orbit.distance *= factor;
        // Going toward something far behind the target must not shrink the orbit to nothing.
        if self.is_perspective() && self.orbit.distance < nearest {
            self.orbit.target -= self.orbit.view_axes()[2] * (nearest - self.orbit.distance);
            self.orbit.distance = nearest;
        }
        self.framing = None;
    }

    /// Moves the camera sideways until `point` lies at `pixel`.
    pub fn pan(&mut self, point: DVec3, pixel: Pixel, settings: &Settings) {
        let camera = self.orbit.camera();
        self.orbit.target += point - point_at_depth(&camera, settings, pixel, depth_of(&camera, point));
        self.framing = None;
    }

    /// Makes `point` the target, which keeps its size as it moves to the middle of the frame.
    pub fn centre_on(&mut self, point: DVec3) {
        self.orbit = Orbit { target: point, distance: self.distance_to(point), ..self.orbit };
        self.framing = None;
    }

    /// The distance that sets the size of things at `point`.
    fn distance_to(&self, point: DVec3) -> f64 {
        if self.is_perspective() { depth_of(&self.orbit.camera(), point) } else { self.orbit.distance }
    }

    fn is_perspective(&self) -> bool {
        self.orbit.projection == Projection::Perspective
    }
}
