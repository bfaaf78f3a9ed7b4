//! The one table of keys and mouse gestures. Input looks actions up in it, and the help prints it.

use minifb::{Key, MouseButton};
use softview::{Show, Side};

use crate::window::action::{Action, Drag};
use Trigger::{Char, Click, Ctrl, DoubleClick, Press, Shift, ShiftDrag, Wheel};

/// Something that a user does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trigger {
    /// A key with no modifier.
    Press(Key),
    /// A key with Shift.
    Shift(Key),
    /// A key with Ctrl, or with Command on a Mac.
    Ctrl(Key),
    /// A typed character, for symbols whose key depends on the keyboard's layout.
    Char(char),
    /// Moving with a button down.
    Drag(MouseButton),
    /// The same with Shift.
    ShiftDrag(MouseButton),
    /// The left button, pressed and let go in one place.
    Click,
    /// The second of two quick clicks.
    DoubleClick,
    /// One notch away from the user.
    Wheel,
}

/// One line of the help, and the triggers that it describes.
pub struct Binding {
    /// What the help calls the triggers.
    pub input: &'static str,
    /// What the help says that they do.
    pub does: &'static str,
    /// Each trigger, with its action.
    pub triggers: &'static [(Trigger, Action)],
}

const fn bind(input: &'static str, does: &'static str, triggers: &'static [(Trigger, Action)]) -> Binding {
    Binding { input, does, triggers }
}

/// Every binding, under its heading in the help.
#[rustfmt::skip]
pub const BINDINGS: &[(&str, &[Binding])] = &[
    ("Move", &[
        bind("Arrows, drag", "Orbit", &[
            (Press(Key::Right), Action::OrbitRight(1.0)), (Press(Key::Left), Action::OrbitRight(-1.0)),
            (Press(Key::Up), Action::OrbitUp(1.0)), (Press(Key::Down), Action::OrbitUp(-1.0)),
            (Trigger::Drag(MouseButton::Left), Action::Grab(Drag::Orbit)),
        ]),
        bind("Right drag", "Pan; or middle, Shift+drag", &[
            (Trigger::Drag(MouseButton::Right), Action::Grab(Drag::Pan)),
            (Trigger::Drag(MouseButton::Middle), Action::Grab(Drag::Pan)),
            (ShiftDrag(MouseButton::Left), Action::Grab(Drag::Pan)),
        ]),
        bind("+ -, wheel", "Zoom", &[
            (Char('+'), Action::Zoom(1.0)), (Char('='), Action::Zoom(1.0)), (Char('-'), Action::Zoom(-1.0)),
            (Wheel, Action::ZoomToPointer(1.0)),
        ]),
        bind("Double click", "Orbit around that point", &[(DoubleClick, Action::Pivot)]),
        bind("Space", "Pause or resume rotation", &[(Press(Key::Space), Action::ToggleRotation)]),
        bind("Home", "Back to the starting view", &[(Press(Key::Home), Action::Home)]),
        bind("F", "Fit the model in the frame", &[(Press(Key::F), Action::Fit)]),
        bind("1 3 7", "Front, right, top", &[
            (Press(Key::Key1), Action::Look(Side::Front)), (Press(Key::NumPad1), Action::Look(Side::Front)),
            (Press(Key::Key3), Action::Look(Side::Right)), (Press(Key::NumPad3), Action::Look(Side::Right)),
            (Press(Key::Key7), Action::Look(Side::Top)), (Press(Key::NumPad7), Action::Look(Side::Top)),
            (Char('1'), Action::Look(Side::Front)), (Char('3'), Action::Look(Side::Right)),
            (Char('7'), Action::Look(Side::Top)),
        ]),
        bind("Ctrl+1 3 7", "Back, left, bottom", &[
            (Ctrl(Key::Key1), Action::Look(Side::Back)), (Ctrl(Key::NumPad1), Action::Look(Side::Back)),
            (Ctrl(Key::Key3), Action::Look(Side::Left)), (Ctrl(Key::NumPad3), Action::Look(Side::Left)),
            (Ctrl(Key::Key7), Action::Look(Side::Bottom)), (Ctrl(Key::NumPad7), Action::Look(Side::Bottom)),
        ]),
        bind("5", "Orthographic", &[
            (Press(Key::Key5), Action::ToggleProjection), (Press(Key::NumPad5), Action::ToggleProjection),
            (Char('5'), Action::ToggleProjection),
        ]),
        bind("U", "Next up axis", &[(Press(Key::U), Action::CycleUp)]),
    ]),
    ("Draw", &[
        bind("M", "MSAA", &[(Press(Key::M), Action::ToggleMsaa)]),
        bind("Shift+M", "Next sample pattern", &[(Shift(Key::M), Action::CycleMsaa)]),
        bind("L", "Low-pass filter", &[(Press(Key::L), Action::ToggleLowpass)]),
        bind("Z", "Depth", &[(Press(Key::Z), Action::ToggleShow(Show::Depth))]),
        bind("W", "Wireframe", &[(Press(Key::W), Action::ToggleShow(Show::Wireframe))]),
        bind("N", "Normals", &[(Press(Key::N), Action::ToggleShow(Show::Normals))]),
        bind("T", "Unlit", &[(Press(Key::T), Action::ToggleShow(Show::Unlit))]),
        bind("E", "Edges over the surface", &[(Press(Key::E), Action::ToggleEdges)]),
        bind("G", "Ground grid and axes", &[(Press(Key::G), Action::ToggleGrid)]),
    ]),
    ("Inspect", &[
        bind("X", "Section: x, y, z, off", &[(Press(Key::X), Action::CycleSection)]),
        bind("Shift+X", "Keep the other side", &[(Shift(Key::X), Action::FlipSection)]),
        bind("[ ]", "Move the section", &[
            (Char('['), Action::MoveSection(-1.0)), (Char(']'), Action::MoveSection(1.0)),
        ]),
        bind("D, click", "Measure between two points", &[(Press(Key::D), Action::ToggleRuler), (Click, Action::Mark)]),
        bind("I", "Size, volume and warnings", &[(Press(Key::I), Action::ToggleInfo)]),
        bind("Tab", "Loupe: pixels and samples", &[(Press(Key::Tab), Action::ToggleLoupe)]),
    ]),
    ("Files", &[
        bind("PageUp", "Previous model", &[(Press(Key::PageUp), Action::Browse(-1))]),
        bind("PageDown", "Next model", &[(Press(Key::PageDown), Action::Browse(1))]),
        bind("Ctrl+O", "Open a file", &[(Ctrl(Key::O), Action::Open)]),
        bind("F5", "Load again", &[(Press(Key::F5), Action::Reload)]),
        bind("F12", "Save a picture", &[(Press(Key::F12), Action::SavePicture)]),
        bind("C", "Print the render command", &[(Press(Key::C), Action::PrintCommand)]),
        bind("H, F1", "Help", &[(Press(Key::H), Action::ToggleHelp), (Press(Key::F1), Action::ToggleHelp)]),
        bind("Esc, Q", "Quit", &[(Press(Key::Escape), Action::Quit), (Press(Key::Q), Action::Quit)]),
    ]),
];

fn triggers() -> impl Iterator<Item = (Trigger, Action)> {
    BINDINGS.iter().flat_map(|(_, group)| *group).flat_map(|binding| binding.triggers).copied()
}

impl Trigger {
    /// What it is bound to.
    pub fn action(self) -> Option<Action> {
        triggers().find(|&(trigger, _)| trigger == self).map(|(_, action)| action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_trigger_is_bound_twice() {
        for (trigger, _) in triggers() {
            assert_eq!(triggers().filter(|&(other, _)| other == trigger).count(), 1, "{trigger:?}");
        }
    }

    #[test]
    fn the_manual_lists_every_binding() {
        let manual = include_str!("../../../docs/viewer.md");
        for binding in BINDINGS.iter().flat_map(|(_, group)| *group) {
            assert!(manual.contains(&format!("\n| {} |", binding.input)), "{}", binding.input);
        }
    }
}
