//! Takes a finished frame and the window's state, and draws the display, panels and tools over the frame.

mod axes;
mod canvas;
mod display;
mod font;
mod help;
mod info;
mod loupe;
mod panel;
mod ruler;

use softview::{Frame, Renderer};

use super::files::Status;
use super::meter::Reading;
use super::viewer::Viewer;
use canvas::Canvas;
use font::Font;
use panel::Area;

/// All that decides what the window shows. While it stays equal, nothing is drawn.
#[derive(Clone, PartialEq)]
pub struct State {
    pub viewer: Viewer,
    pub file: Status,
    /// A passing message.
    pub notice: Option<String>,
    /// Whether frames are following each other as fast as they can.
    pub moving: bool,
}

/// What is kept between frames.
#[derive(Default)]
pub struct Overlay {
    font: Font,
}

impl Overlay {
    /// Draws whatever `state` has turned on. `renderer` finds what lies under the pointer.
    pub fn draw(&mut self, frame: &mut Frame, state: &State, reading: Reading, renderer: &mut Renderer) {
        let (viewer, canvas) = (&state.viewer, &mut Canvas::new(frame, &mut self.font));
        let mut probe = viewer.probe(renderer);
        // The loupe reads the frame's pixels, so it looks before anything is drawn on them.
        let patch =
            probe.as_mut().filter(|_| viewer.loupe).map(|probe| loupe::Patch::new(canvas, probe, viewer.pointer));
        let prompt =
            probe.as_mut().zip(viewer.ruler).map(|(probe, ends)| ruler::draw(canvas, probe, ends, viewer.pointer));

        // Each part takes its rows from the top or the bottom of what is left.
        let mut area = Area::whole(canvas);
        display::edges(canvas, &mut area, state, reading);
        let (rig, settings) = (viewer.rig.as_ref(), viewer.settings());
        if let Some(rig) = rig.filter(|_| settings.grid.is_some() || settings.section.is_some()) {
            axes::draw(canvas, area, &rig.orbit);
        }
        if let Some(prompt) = prompt {
            area.stack_bottom(canvas, &prompt, 0.5);
        }
        display::messages(canvas, &mut area, state);
        if let Some(rig) = rig.filter(|_| viewer.info) {
            info::draw(canvas, area, &rig.model);
        }
        if let Some(patch) = patch {
            patch.draw(canvas, area);
        }
        if viewer.help {
            help::draw(canvas, Area::whole(canvas));
        }
    }
}
