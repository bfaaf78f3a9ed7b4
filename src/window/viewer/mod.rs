//! The viewer's state: plain data that [`Action`]s change, with no window, file or clock in it.

mod probe;
mod rig;
mod ruler;
pub mod section;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use softview::glam::DVec3;
use softview::{Axis, Background, Error, Framing, Msaa, Renderer, Settings, Show};

use super::Pixel;
use super::action::{Action, Drag};
use super::files::Loaded;
use crate::cli::{values::Cut, view::ViewOptions};
pub use probe::{Probe, depth_of};
pub use rig::Rig;
pub use ruler::Ruler;

const ROTATION_DEGREES_PER_SECOND: f64 = 24.0;
const ORBIT_STEP_DEGREES: f64 = 5.0;
/// How far a drag over the window's whole height orbits.
const DRAG_DEGREES: f64 = 240.0;
/// What one step of zoom multiplies distances by.
const ZOOM_STEP: f64 = 0.87;
/// One step of the section, as a share of the model.
const SECTION_STEP: f64 = 0.01;

/// What is being looked at, and how.
#[derive(Clone, PartialEq)]
pub struct Viewer {
    /// The model and the camera, when there is a model.
    pub rig: Option<Rig>,
    previous: Option<Previous>,
    /// All but the grid, whose axis is the rig's.
    settings: Settings,
    grid: bool,
    /// The pattern that M turns on.
    pattern: Msaa,
    pub rotating: bool,
    pub pointer: Pixel,
    hold: Option<Hold>,
    pub ruler: Option<Ruler>,
    pub loupe: bool,
    pub info: bool,
    pub help: bool,
}

/// What one model hands on to the next.
#[derive(Clone, Copy, PartialEq)]
struct Previous {
    choices: rig::Choices,
    section: Option<Cut>,
}

/// What a drag has hold of.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Orbit,
    /// The point that stays under the pointer.
    Point(DVec3),
}

/// What an action needs of the world outside the viewer.
#[derive(Debug, PartialEq)]
pub enum Request {
    Browse(isize),
    Open,
    Reload,
    SavePicture,
    PrintCommand,
    /// A line for the terminal, where it can be copied.
    Report(String),
    Quit,
}

impl Viewer {
    /// The state that the options ask for, before any model has loaded.
    pub fn new(options: &ViewOptions, still: bool) -> Self {
        Self {
            rig: None,
            previous: None,
            settings: options.base_settings(),
            grid: options.grid,
            pattern: if options.msaa == Msaa::Off { Msaa::default() } else { options.msaa },
            rotating: !still,
            pointer: Pixel::NEG_ONE,
            hold: None,
            ruler: None,
            loupe: false,
            info: false,
            help: false,
        }
    }

    /// Carries out an action. `renderer` finds the surface under the pointer.
    pub fn apply(&mut self, action: Action, renderer: &mut Renderer) -> Option<Request> {
        let settings = &mut self.settings;
        match action {
            Action::ToggleRotation => self.rotating ^= true,
            Action::ToggleMsaa => settings.msaa = if settings.msaa == Msaa::Off { self.pattern } else { Msaa::Off },
            Action::CycleMsaa => {
                self.pattern = next(&Msaa::ALL[1..], self.pattern);
                settings.msaa = self.pattern;
            }
            Action::ToggleLowpass => settings.lowpass ^= true,
            Action::ToggleShow(show) => settings.show = if settings.show == show { Show::Shaded } else { show },
            Action::ToggleEdges => settings.edges ^= true,
            Action::ToggleGrid => self.grid ^= true,
            Action::ToggleRuler => {
                self.ruler = self.ruler.is_none().then(Ruler::default);
                self.rotating &= self.ruler.is_none();
            }
            Action::ToggleLoupe => self.loupe ^= true,
            Action::ToggleInfo => self.info ^= true,
            Action::ToggleHelp => self.help ^= true,
            Action::Resize(width, height) => self.resize(width, height),
            Action::PointAt(pointer) => self.point_at(pointer),
            Action::Release => self.hold = None,

            Action::Browse(steps) => return Some(Request::Browse(steps)),
            Action::Open => return Some(Request::Open),
            Action::Reload => return Some(Request::Reload),
            Action::SavePicture => return Some(Request::SavePicture),
            Action::PrintCommand => return Some(Request::PrintCommand),
            Action::Quit => return Some(Request::Quit),

            // The rest need a model, and do nothing without one.
            Action::OrbitRight(steps) => self.rig.as_mut()?.turn(steps * ORBIT_STEP_DEGREES, 0.0),
            Action::OrbitUp(steps) => self.rig.as_mut()?.turn(0.0, steps * ORBIT_STEP_DEGREES),
            Action::Zoom(steps) => self.rig.as_mut()?.zoom(ZOOM_STEP.powf(steps), None),
            Action::ZoomToPointer(steps) => {
                let point = self.probe(renderer)?.anchor(self.pointer);
                self.rig.as_mut()?.zoom(ZOOM_STEP.powf(steps), Some(point));
            }
            Action::Grab(Drag::Orbit) => (self.hold, self.rotating) = (Some(Hold::Orbit), false),
            Action::Grab(Drag::Pan) => self.hold = Some(Hold::Point(self.probe(renderer)?.anchor(self.pointer))),
            Action::Pivot => {
                let hit = self.probe(renderer)?.surface(self.pointer)?;
                self.rig.as_mut()?.centre_on(hit.position);
            }
            Action::Home => self.rig.as_mut()?.go_home(settings.aspect()),
            Action::Fit => self.rig.as_mut()?.fit(settings.aspect(), framing(self.rotating)),
            Action::Look(side) => {
                self.rig.as_mut()?.look_from(side, settings.aspect());
                self.rotating = false;
            }
            Action::ToggleProjection => self.rig.as_mut()?.toggle_projection(),
            Action::CycleUp => {
                let rig = self.rig.as_mut()?;
                let order = [Axis::Y, Axis::Z, Axis::X, Axis::NegY, Axis::NegZ, Axis::NegX];
                rig.set_up(next(&order, rig.orbit.up), settings.aspect());
            }
            Action::CycleSection => settings.section = section::next(settings.section, self.rig.as_ref()?),
            Action::FlipSection => settings.section = Some(section::flipped(settings.section?)),
            Action::MoveSection(steps) => {
                let bounds = self.rig.as_ref()?.model.scene.bounds();
                settings.section = Some(section::moved(settings.section?, steps * SECTION_STEP, &bounds));
            }
            Action::Mark => {
                self.ruler.as_ref()?;
                let spot = self.probe(renderer)?.spot(self.pointer)?;
                return self.ruler.as_mut()?.mark(spot.position).map(Request::Report);
            }
        }
        None
    }

    /// Lets time pass, which turns the model unless it is paused.
    pub fn rotate(&mut self, time: Duration) {
        if let Some(rig) = self.rig.as_mut().filter(|_| self.rotating) {
            rig.turn(-ROTATION_DEGREES_PER_SECOND * time.as_secs_f64(), 0.0);
        }
    }

    fn resize(&mut self, width: u32, height: u32) {
        let before = self.settings.aspect();
        (self.settings.width, self.settings.height) = (width, height);
        if let Some(rig) = self.rig.as_mut().filter(|_| self.settings.aspect() != before) {
            rig.refit(self.settings.aspect());
        }
    }

    fn point_at(&mut self, pointer: Pixel) {
        let moved = (pointer - std::mem::replace(&mut self.pointer, pointer)).as_dvec2();
        match self.rig.as_mut().zip(self.hold) {
            Some((rig, Hold::Orbit)) => {
                let degrees = moved * DRAG_DEGREES / f64::from(self.settings.height);
                rig.turn(-degrees.x, degrees.y);
            }
            Some((rig, Hold::Point(point))) => rig.pan(point, pointer, &self.settings),
            None => {}
        }
    }

    /// Shows another model from its starting view. The modes stay, and so do the user's choices of up axis and
    /// projection, since the models in one folder tend to want the same.
    pub fn open(&mut self, model: Arc<Loaded>, options: &ViewOptions) -> Result<(), Error> {
        self.close();
        let (bounds, aspect) = (model.scene.bounds(), self.settings.aspect());
        let mut rig = Rig::new(model, options, aspect, framing(self.rotating))?;
        if let Some(Previous { choices, section }) = self.previous {
            rig.choose(choices, aspect);
            self.settings.section = section.map(|cut| cut.section(&bounds));
        } else {
            self.settings.section = options.section.map(|cut| cut.section(&bounds));
        }
        self.rig = Some(rig);
        Ok(())
    }

    /// Shows a new version of the model, from the same camera.
    pub fn replace(&mut self, model: Arc<Loaded>) {
        if let Some(rig) = &mut self.rig {
            rig.replace(model);
        }
    }

    /// Shows no model.
    pub fn close(&mut self) {
        if let Some(rig) = self.rig.take() {
            let bounds = rig.model.scene.bounds();
            let section = self.settings.section.map(|cut| Cut::Fraction(cut.axis, section::fraction(cut, &bounds)));
            self.previous = Some(Previous { choices: rig.choices(), section });
        }
        self.hold = None;
        self.ruler = self.ruler.take().map(|_| Ruler::default());
    }

    /// How a picture of this view is drawn.
    pub fn settings(&self) -> Settings {
        Settings { grid: self.rig.as_ref().filter(|_| self.grid).map(|rig| rig.orbit.up), ..self.settings }
    }

    /// The same for the window, which cannot be transparent.
    pub fn window_settings(&self) -> Settings {
        Settings { background: Background::Colour(self.backdrop()), ..self.settings() }
    }

    /// The colour behind the model in the window.
    pub fn backdrop(&self) -> [u8; 3] {
        match (self.settings.background, Background::default()) {
            (Background::Colour(colour), _) | (_, Background::Colour(colour)) => colour,
            _ => [0; 3],
        }
    }

    /// A way to ask what this view has at a pixel.
    pub fn probe<'a>(&'a self, renderer: &'a mut Renderer) -> Option<Probe<'a>> {
        let rig = self.rig.as_ref()?;
        Some(Probe { renderer, scene: &rig.model.scene, camera: rig.orbit.camera(), settings: self.window_settings() })
    }

    /// A copy without what leaves no trace in the window, so that equal copies mean equal frames.
    pub fn visible(&self) -> Self {
        let follows_pointer = self.loupe || self.ruler.is_some();
        Self { pointer: if follows_pointer { self.pointer } else { Pixel::NEG_ONE }, ..self.clone() }
    }
}

fn framing(rotating: bool) -> Framing {
    if rotating { Framing::Turning } else { Framing::Still }
}

/// What follows `current` in a cycle.
fn next<T: Copy + PartialEq>(cycle: &[T], current: T) -> T {
    cycle.iter().copied().skip_while(|&item| item != current).nth(1).unwrap_or(cycle[0])
}
