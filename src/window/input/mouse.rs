//! Takes the pointer's moves and buttons, tells clicks from drags, and gives actions.

use std::time::{Duration, Instant};

use minifb::MouseButton;

use super::bindings::Trigger;
use crate::window::{Pixel, action::Action};

/// How many pixels the pointer may slip during a click, or between the two of a double click.
const SLIP: u32 = 3;
const DOUBLE_CLICK: Duration = Duration::from_millis(500);

/// Where the pointer is, and what its buttons are doing.
#[derive(Default)]
pub struct Mouse {
    pointer: Pixel,
    press: Option<Press>,
    last_click: Option<(Pixel, Instant)>,
}

struct Press {
    button: MouseButton,
    at: Pixel,
    shift: bool,
    dragged: bool,
}

impl Mouse {
    /// The pointer moved.
    pub fn point_at(&mut self, pointer: Pixel) -> Vec<Action> {
        self.pointer = pointer;
        let mut actions = Vec::new();
        if let Some(press) = self.press.as_mut().filter(|press| !press.dragged) {
            // Until a press proves to be a drag, actions see the pointer where it went down.
            if pointer.chebyshev_distance(press.at) <= SLIP {
                return actions;
            }
            press.dragged = true;
            let shifted = Trigger::ShiftDrag(press.button).action().filter(|_| press.shift);
            actions.extend(shifted.or(Trigger::Drag(press.button).action()));
        }
        actions.push(Action::PointAt(pointer));
        actions
    }

    /// A button went down. The first one down decides what the gesture is.
    pub fn press(&mut self, button: MouseButton, shift: bool) {
        self.press.get_or_insert(Press { button, at: self.pointer, shift, dragged: false });
    }

    /// A button came up.
    pub fn release(&mut self, button: MouseButton, now: Instant) -> Vec<Action> {
        let Some(press) = self.press.take_if(|press| press.button == button) else { return Vec::new() };
        let first_click = self.last_click.take();
        let action = if press.dragged || button != MouseButton::Left {
            Some(Action::Release)
        } else if first_click
            .is_some_and(|(at, time)| at.chebyshev_distance(press.at) <= SLIP && now - time < DOUBLE_CLICK)
        {
            Trigger::DoubleClick.action()
        } else {
            self.last_click = Some((press.at, now));
            Trigger::Click.action()
        };
        action.into_iter().chain([Action::PointAt(self.pointer)]).collect()
    }

    /// Whether a button is down.
    pub fn is_pressed(&self) -> bool {
        self.press.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::action::Drag;

    fn click(mouse: &mut Mouse, x: i32, now: Instant) -> Action {
        mouse.point_at(Pixel::new(x, 0));
        mouse.press(MouseButton::Left, false);
        mouse.release(MouseButton::Left, now)[0]
    }

    #[test]
    fn a_double_click_is_quick_and_in_one_place() {
        let (mut mouse, now) = (Mouse::default(), Instant::now());
        assert_eq!(click(&mut mouse, 10, now), Action::Mark);
        assert_eq!(click(&mut mouse, 50, now), Action::Mark);
        assert_eq!(click(&mut mouse, 50, now + 2 * DOUBLE_CLICK), Action::Mark);
        assert_eq!(click(&mut mouse, 51, now + 2 * DOUBLE_CLICK), Action::Pivot);
    }

    #[test]
    fn a_drag_starts_where_the_button_went_down_and_is_no_click() {
        let mut mouse = Mouse::default();
        mouse.press(MouseButton::Left, false);
        assert_eq!(mouse.point_at(Pixel::new(2, 1)), []);
        let end = Pixel::new(20, 1);
        assert_eq!(mouse.point_at(end), [Action::Grab(Drag::Orbit), Action::PointAt(end)]);
        assert_eq!(mouse.release(MouseButton::Left, Instant::now()), [Action::Release, Action::PointAt(end)]);
    }
}
