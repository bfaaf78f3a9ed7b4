//! Takes what happens to the window, and gives actions, by the table in [`bindings`].

pub mod bindings;
mod keyboard;
mod mouse;

use std::time::Instant;

use minifb::{Key, MouseButton};

use super::{Pixel, action::Action};
use bindings::Trigger;
use keyboard::Keyboard;
use mouse::Mouse;

/// Something that happened to the window.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    KeyDown(Key),
    KeyUp(Key),
    Typed(char),
    Pointer(Pixel),
    ButtonDown(MouseButton),
    ButtonUp(MouseButton),
    /// Notches away from the user.
    Wheel(f64),
    Resized(u32, u32),
    /// Another window took the keyboard, so keys that are down will not be seen to come up.
    FocusLost,
    Closed,
}

/// The state of the keyboard and the mouse.
#[derive(Default)]
pub struct Input {
    keyboard: Keyboard,
    mouse: Mouse,
}

impl Input {
    /// What an event that happened at `time` asks for.
    pub fn actions(&mut self, event: Event, time: Instant) -> Vec<Action> {
        let mut actions = Vec::new();
        match event {
            Event::KeyDown(key) => actions.extend(self.keyboard.press(key, time)),
            Event::KeyUp(key) => self.keyboard.release(key),
            Event::Typed(character) => actions.extend(self.keyboard.character(character)),
            Event::Pointer(pixel) => actions = self.mouse.point_at(pixel),
            Event::ButtonDown(button) => self.mouse.press(button, self.keyboard.shift()),
            Event::ButtonUp(button) => actions = self.mouse.release(button, time),
            Event::Wheel(notches) => actions.extend(Trigger::Wheel.action().and_then(|each| each.repeated(notches))),
            Event::Resized(width, height) => actions.push(Action::Resize(width, height)),
            Event::FocusLost => self.keyboard = Keyboard::default(),
            Event::Closed => actions.push(Action::Quit),
        }
        actions
    }

    /// The movements that held keys have made since the last call.
    pub fn held_movements(&mut self, now: Instant) -> Vec<Action> {
        self.keyboard.held_movements(now)
    }

    /// Whether the user has hold of the view, by a key or a button.
    pub fn is_steering(&self) -> bool {
        self.keyboard.is_moving() || self.mouse.is_pressed()
    }
}
