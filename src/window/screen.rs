//! The system's window, through minifb: it takes finished frames, and gives events.
//!
//! This runs on the main thread and does nothing else. So one frame is presented while the next is drawn, and the
//! mouse, which can only be polled, is polled often however slow a frame is.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};
use softview::{Frame, MAX_SIDE};

use super::{Message, Pixel, input::Event};

/// Shorter than the quickest click.
const POLL: Duration = Duration::from_millis(6);
/// minifb ignores requests to repaint, so a window that was uncovered would otherwise stay blank.
const REPAINT: Duration = Duration::from_millis(400);
/// What minifb reports for one notch of the wheel.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };
const BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];

/// What the window is to show.
pub struct Page {
    /// The picture, with its overlays.
    pub frame: Frame,
    /// The text of the title bar.
    pub title: String,
}

/// The drawing thread's end of the two frames that it and the screen pass back and forth.
pub struct Pages {
    finished: Sender<Page>,
    spare: Receiver<Frame>,
}

impl Pages {
    /// Waits for the frame that is not on screen. There is none once the screen has gone.
    pub fn spare_frame(&self) -> Option<Frame> {
        self.spare.recv().ok()
    }

    /// Hands a page over to be presented.
    pub fn show(&self, page: Page) {
        self.finished.send(page).ok();
    }
}

/// The open window.
pub struct Screen {
    window: Window,
    events: Events,
    polled: Polled,
    shown: Page,
    finished: Receiver<Page>,
    spare: Sender<Frame>,
}

/// What minifb has no events for.
#[derive(Default)]
struct Polled {
    size: (usize, usize),
    pointer: Option<(f32, f32)>,
    buttons: [bool; BUTTONS.len()],
    active: bool,
}

impl Screen {
    /// Opens a window that sends its events to `messages`.
    pub fn open(title: String, width: u32, height: u32, messages: Sender<Message>) -> minifb::Result<(Self, Pages)> {
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let mut window = Window::new(&title, width as usize, height as usize, options)?;
        // minifb's limiter sleeps after reading input, which would make all of it late.
        window.set_target_fps(0);
        let events = Events(messages);
        window.set_input_callback(Box::new(events.clone()));

        let (send_finished, finished) = mpsc::channel();
        let (spare, receive_spare) = mpsc::channel();
        spare.send(Frame::default()).ok();
        let shown = Page { frame: Frame::new(1, 1), title };
        let screen = Self { window, events, polled: Polled::default(), shown, finished, spare };
        Ok((screen, Pages { finished: send_finished, spare: receive_spare }))
    }

    /// Presents pages and reports events, until the [`Pages`] are dropped.
    pub fn run(mut self) -> minifb::Result<()> {
        let mut presented = Instant::now();
        loop {
            let fresh = match self.finished.recv_timeout(POLL) {
                Ok(page) => Some(page),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            };
            if fresh.is_some() || presented.elapsed() > REPAINT {
                self.blit(fresh)?;
                presented = Instant::now();
            } else {
                self.window.update();
            }
            self.poll();
        }
    }

    /// Copies a fresh page to the window, or the last one again.
    fn blit(&mut self, fresh: Option<Page>) -> minifb::Result<()> {
        if let Some(page) = fresh {
            if page.title != self.shown.title {
                self.window.set_title(&page.title);
            }
            self.spare.send(std::mem::replace(&mut self.shown, page).frame).ok();
        }
        let frame = &self.shown.frame;
        self.window.update_with_buffer(frame.pixels(), frame.width() as usize, frame.height() as usize)
    }

    /// Reports what has changed since the last update.
    fn poll(&mut self) {
        let now = Polled {
            size: self.window.get_size(),
            pointer: self.window.get_mouse_pos(MouseMode::Pass),
            buttons: BUTTONS.map(|button| self.window.get_mouse_down(button)),
            active: self.window.is_active(),
        };
        let (before, events) = (&self.polled, &self.events);
        // A minimized window may have no size.
        if now.size != before.size && now.size.0 > 0 && now.size.1 > 0 {
            events.send(Event::Resized((now.size.0 as u32).min(MAX_SIDE), (now.size.1 as u32).min(MAX_SIDE)));
        }
        if let Some((x, y)) = now.pointer.filter(|_| now.pointer != before.pointer) {
            events.send(Event::Pointer(Pixel::new(x.floor() as i32, y.floor() as i32)));
        }
        for (i, button) in BUTTONS.into_iter().enumerate().filter(|&(i, _)| now.buttons[i] != before.buttons[i]) {
            events.send(if now.buttons[i] { Event::ButtonDown(button) } else { Event::ButtonUp(button) });
        }
        if let Some((_, wheel)) = self.window.get_scroll_wheel() {
            events.send(Event::Wheel((wheel / NOTCH).into()));
        }
        if before.active && !now.active {
            events.send(Event::FocusLost);
        }
        if !self.window.is_open() {
            events.send(Event::Closed);
        }
        self.polled = now;
    }
}

/// Sends events on with their time. Keys come by minifb's callback, since polling them would lose quick taps.
#[derive(Clone)]
struct Events(Sender<Message>);

impl Events {
    fn send(&self, event: Event) {
        self.0.send(Message::Input(event, Instant::now())).ok();
    }
}

impl InputCallback for Events {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code) {
            self.send(Event::Typed(character));
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        self.send(if down { Event::KeyDown(key) } else { Event::KeyUp(key) });
    }
}
