//! Takes key presses, releases and typed characters, and gives actions.
//!
//! A press acts once, however short it is and however often the system repeats it. A movement goes on while its key
//! is held, by the clock.

use std::time::{Duration, Instant};

use minifb::Key;

use super::bindings::Trigger;
use crate::window::action::Action;

/// A key that comes up sooner than this was tapped, and makes one step.
const TAP: Duration = Duration::from_millis(200);
const HELD_STEPS_PER_SECOND: f64 = 18.0;

/// The keys that are down.
#[derive(Default)]
pub struct Keyboard {
    down: Vec<Down>,
    /// The action of the latest press. The character that the same press types must not do it again.
    pressed: Option<Action>,
}

struct Down {
    key: Key,
    action: Option<Action>,
    /// The time from which holding it is still to be acted on.
    held_from: Instant,
}

impl Keyboard {
    /// A key went down, or the system repeated it.
    pub fn press(&mut self, key: Key, now: Instant) -> Option<Action> {
        if let Some(repeated) = self.down.iter().find(|down| down.key == key) {
            self.pressed = repeated.action;
            return None;
        }
        let trigger = match (self.ctrl(), self.shift(), self.alt()) {
            (false, false, false) => Some(Trigger::Press(key)),
            (false, true, false) => Some(Trigger::Shift(key)),
            (true, false, false) => Some(Trigger::Ctrl(key)),
            _ => None,
        };
        self.pressed = trigger.and_then(Trigger::action);
        self.down.push(Down { key, action: self.pressed, held_from: now + TAP });
        self.pressed
    }

    /// A key came up.
    pub fn release(&mut self, key: Key) {
        self.down.retain(|down| down.key != key);
        self.pressed = None;
    }

    /// A character was typed.
    pub fn character(&mut self, character: char) -> Option<Action> {
        let pressed = self.pressed.take();
        // Windows reports AltGr, which many layouts need for brackets, as Ctrl and Alt.
        let shortcut = self.ctrl() && !self.alt();
        Trigger::Char(character).action().filter(|&action| !shortcut && Some(action) != pressed)
    }

    /// The movements that held keys have made since the last call.
    pub fn held_movements(&mut self, now: Instant) -> Vec<Action> {
        let held = self.down.iter_mut().filter(|down| now > down.held_from);
        held.filter_map(|down| {
            let time = now - std::mem::replace(&mut down.held_from, now);
            down.action?.repeated(time.as_secs_f64() * HELD_STEPS_PER_SECOND)
        })
        .collect()
    }

    /// Whether a key that makes a movement is down.
    pub fn is_moving(&self) -> bool {
        self.down.iter().any(|down| down.action.and_then(|action| action.repeated(1.0)).is_some())
    }

    /// Whether either Shift key is down.
    pub fn shift(&self) -> bool {
        self.any_down(&[Key::LeftShift, Key::RightShift])
    }

    fn ctrl(&self) -> bool {
        self.any_down(&[Key::LeftCtrl, Key::RightCtrl])
            || cfg!(target_os = "macos") && self.any_down(&[Key::LeftSuper, Key::RightSuper])
    }

    fn alt(&self) -> bool {
        self.any_down(&[Key::LeftAlt, Key::RightAlt])
    }

    fn any_down(&self, keys: &[Key]) -> bool {
        self.down.iter().any(|down| keys.contains(&down.key))
    }
}

#[cfg(test)]
mod tests {
    use softview::Side;

    use super::*;

    #[test]
    fn a_toggle_acts_once_however_long_it_is_held() {
        let (mut keyboard, now) = (Keyboard::default(), Instant::now());
        assert_eq!(keyboard.press(Key::M, now), Some(Action::ToggleMsaa));
        assert_eq!(keyboard.press(Key::M, now), None);
        assert_eq!(keyboard.held_movements(now + Duration::from_secs(5)), []);
        assert!(!keyboard.is_moving());
        keyboard.release(Key::M);
        assert_eq!(keyboard.press(Key::M, now), Some(Action::ToggleMsaa));
    }

    #[test]
    fn a_held_arrow_moves_as_far_at_any_frame_rate() {
        for frames in [1, 7, 500] {
            let (mut keyboard, start) = (Keyboard::default(), Instant::now());
            keyboard.press(Key::Right, start);
            let times = (1..=frames).map(|frame| start + (TAP + Duration::from_secs(1)) * frame / frames);
            let steps = times.flat_map(|now| keyboard.held_movements(now)).map(|action| match action {
                Action::OrbitRight(steps) => steps,
                other => panic!("{other:?}"),
            });
            assert!((steps.sum::<f64>() - HELD_STEPS_PER_SECOND).abs() < 1e-6);
        }
    }

    #[test]
    fn a_key_and_the_character_that_it_types_act_once_together() {
        let (mut keyboard, now) = (Keyboard::default(), Instant::now());
        assert_eq!(keyboard.press(Key::Key5, now), Some(Action::ToggleProjection));
        assert_eq!(keyboard.character('5'), None);
        keyboard.release(Key::Key5);
        keyboard.press(Key::LeftCtrl, now);
        assert_eq!(keyboard.press(Key::Key1, now), Some(Action::Look(Side::Back)));
        assert_eq!(keyboard.character('1'), None);
    }

    #[test]
    fn symbols_work_wherever_the_layout_puts_them() {
        let (mut keyboard, now) = (Keyboard::default(), Instant::now());
        keyboard.press(Key::LeftShift, now);
        assert_eq!(keyboard.character('7'), Some(Action::Look(Side::Top)), "French digits need Shift");
        assert_eq!(keyboard.press(Key::Key1, now), None);
        assert_eq!(keyboard.character('+'), Some(Action::Zoom(1.0)), "Swiss plus is Shift+1");
        keyboard = Keyboard::default();
        keyboard.press(Key::LeftCtrl, now);
        keyboard.press(Key::RightAlt, now);
        assert_eq!(keyboard.character(']'), Some(Action::MoveSection(1.0)), "German brackets need AltGr");
    }

    #[test]
    fn the_desktops_shortcuts_do_nothing() {
        let (mut keyboard, now) = (Keyboard::default(), Instant::now());
        keyboard.press(Key::LeftAlt, now);
        assert_eq!(keyboard.press(Key::Tab, now), None);
    }
}
