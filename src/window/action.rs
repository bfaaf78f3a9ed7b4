//! What a user can ask of the viewer. Input turns keys and the mouse into actions, and the viewer carries them out.

use softview::{Show, Side};

use super::Pixel;

/// One thing to do. Movements are counted in steps, where a step is what one tap or one notch of the wheel does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    /// Moves the camera around the model, to the right.
    OrbitRight(f64),
    /// Moves the camera over the model.
    OrbitUp(f64),
    /// Moves closer to the point that the camera orbits.
    Zoom(f64),
    /// Moves closer to the point under the pointer.
    ZoomToPointer(f64),
    /// The pointer is at this pixel, which may lie outside the window.
    PointAt(Pixel),
    /// A drag starts at the pointer.
    Grab(Drag),
    /// The drag ends.
    Release,
    /// Orbits the surface under the pointer from now on.
    Pivot,
    /// Puts an end of the measuring line under the pointer.
    Mark,
    /// The window has this width and height.
    Resize(u32, u32),
    /// Goes back to the starting view.
    Home,
    /// Brings the whole model into the frame.
    Fit,
    /// Looks from one side.
    Look(Side),
    /// Switches between this view of the surface and the shaded one.
    ToggleShow(Show),
    /// Moves the section toward greater coordinates.
    MoveSection(f64),
    /// Goes this many models on.
    Browse(isize),
    ToggleRotation,
    ToggleProjection,
    CycleUp,
    ToggleMsaa,
    CycleMsaa,
    ToggleLowpass,
    ToggleEdges,
    ToggleGrid,
    CycleSection,
    FlipSection,
    ToggleRuler,
    ToggleLoupe,
    ToggleInfo,
    ToggleHelp,
    Open,
    Reload,
    SavePicture,
    PrintCommand,
    Quit,
}

/// What dragging does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Drag {
    Orbit,
    Pan,
}

impl Action {
    /// This movement made `times` over, or `None` if it is no movement. Only movements go on while a key is held.
    pub fn repeated(self, times: f64) -> Option<Self> {
        Some(match self {
            Self::OrbitRight(steps) => Self::OrbitRight(steps * times),
            Self::OrbitUp(steps) => Self::OrbitUp(steps * times),
            Self::Zoom(steps) => Self::Zoom(steps * times),
            Self::ZoomToPointer(steps) => Self::ZoomToPointer(steps * times),
            Self::MoveSection(steps) => Self::MoveSection(steps * times),
            _ => return None,
        })
    }
}
