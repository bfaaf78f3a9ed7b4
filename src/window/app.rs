//! The window's loop: take input, turn the model, clear and rasterize, blit.

use std::sync::{Arc, mpsc::Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use softview::{Frame, Renderer};

use super::action::Action;
use super::files::{Arrival, Files, Loaded};
use super::input::{Event, Input};
use super::meter::Meter;
use super::overlay::{Overlay, State};
use super::screen::{Page, Pages};
use super::viewer::{Request, Viewer};
use super::{Message, export};
use crate::cli::{terminal, view::ViewOptions};

/// No monitor would show more frames than this allows.
const SHORTEST_FRAME: Duration = Duration::from_micros(1_000_000 / 360);
/// While a model loads, most of the processor is left to it.
const SHORTEST_FRAME_WHILE_LOADING: Duration = Duration::from_micros(1_000_000 / 30);
/// How long a still window waits for input before it looks at files, progress and notices again.
const IDLE: Duration = Duration::from_millis(100);
const NOTICE: Duration = Duration::from_secs(6);
const HINT: &str = "Arrows orbit · Space pauses · M MSAA · Z depth · H all keys";

/// Everything that the loop works on.
pub struct App {
    options: ViewOptions,
    input: Input,
    viewer: Viewer,
    files: Files,
    renderer: Renderer,
    overlay: Overlay,
    meter: Meter,
    /// A passing message, and when it was made.
    notice: Option<(String, Instant)>,
    /// The time up to which movement has been applied.
    clock: Instant,
    has_shown_a_model: bool,
    quit: bool,
}

impl App {
    /// A viewer with no model yet.
    pub fn new(options: ViewOptions, still: bool, files: Files) -> Self {
        Self {
            viewer: Viewer::new(&options, still),
            options,
            input: Input::default(),
            files,
            renderer: Renderer::new(),
            overlay: Overlay::default(),
            meter: Meter::default(),
            notice: None,
            clock: Instant::now(),
            has_shown_a_model: false,
            quit: false,
        }
    }

    /// Runs until the user quits or the screen has gone.
    pub fn run(mut self, messages: &Receiver<Message>, pages: &Pages) -> Result<()> {
        let mut drawn = None;
        while let Some(mut frame) = pages.spare_frame() {
            let state = loop {
                self.take_input(messages);
                if self.quit {
                    return self.outcome();
                }
                self.advance(Instant::now());
                self.files.reload_if_changed();

                let state = self.state();
                if drawn.as_ref() != Some(&state) {
                    break state;
                }
                let patience = if state.moving { SHORTEST_FRAME } else { IDLE };
                messages.recv_timeout(patience).into_iter().for_each(|message| self.receive(message));
            };

            self.draw(&state, &mut frame)?;
            pages.show(Page { frame, title: self.files.title() });

            let shortest = if self.files.is_loading() { SHORTEST_FRAME_WHILE_LOADING } else { SHORTEST_FRAME };
            thread::sleep(shortest.saturating_sub(self.clock.elapsed()));
            drawn = Some(state);
        }
        Ok(())
    }

    fn take_input(&mut self, messages: &Receiver<Message>) {
        let is_resize = |message: &Message| matches!(message, Message::Input(Event::Resized(..), _));
        let waiting: Vec<_> = messages.try_iter().collect();
        // Dragging the window's border sends sizes faster than a huge model can be fitted to each.
        let last_resize = waiting.iter().rposition(is_resize);
        for (index, message) in waiting.into_iter().enumerate() {
            if !is_resize(&message) || Some(index) == last_resize {
                self.receive(message);
            }
        }
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Input(event, time) => {
                self.advance(time);
                self.input.actions(event, time).into_iter().for_each(|action| self.act(action));
            }
            Message::Loaded(outcome) => match self.files.finish(outcome) {
                Arrival::New(model) => self.open(model),
                Arrival::Changed(model) => {
                    self.viewer.replace(model);
                    self.notify("Loaded again".into());
                }
                Arrival::Unreadable => self.viewer.close(),
                Arrival::Nothing => {}
            },
            Message::Chosen(path) => {
                if let Err(error) = self.files.take_choice(path) {
                    self.notify(error.to_string());
                }
            }
        }
    }

    fn open(&mut self, model: Arc<Loaded>) {
        self.clock = Instant::now();
        match self.viewer.open(model, &self.options) {
            Ok(()) if !self.has_shown_a_model => {
                self.has_shown_a_model = true;
                self.notify(HINT.into());
            }
            Ok(()) => {}
            Err(error) => self.files.fail(&error),
        }
    }

    /// A failure if every file that was tried was bad, so that the exit code says so.
    fn outcome(&self) -> Result<()> {
        ensure!(self.has_shown_a_model || self.files.status().problem.is_none(), "no model could be opened");
        Ok(())
    }

    /// Applies the movement of held keys, or else the rotation, up to `now`.
    fn advance(&mut self, now: Instant) {
        self.input.held_movements(now).into_iter().for_each(|action| self.act(action));
        if !self.input.is_steering() {
            self.viewer.rotate(now.saturating_duration_since(self.clock));
        }
        self.clock = self.clock.max(now);
    }

    fn act(&mut self, action: Action) {
        match self.viewer.apply(action, &mut self.renderer) {
            None => {}
            Some(Request::Browse(steps)) => {
                if let Err(error) = self.files.browse(steps) {
                    self.notify(error.to_string());
                }
            }
            Some(Request::Open) => self.files.choose(),
            Some(Request::Reload) => self.files.reload(),
            Some(Request::SavePicture) => {
                let saved = export::save_picture(&self.viewer, &mut self.renderer);
                self.report(saved);
            }
            Some(Request::PrintCommand) => self.report(export::print_command(&self.viewer)),
            Some(Request::Report(text)) => terminal::say(text),
            Some(Request::Quit) => self.quit = true,
        }
    }

    /// Tells how something went, in the window and on standard error.
    fn report(&mut self, outcome: Result<String>) {
        let text = outcome.unwrap_or_else(|error| format!("error: {error:#}"));
        terminal::say(&text);
        self.notify(text);
    }

    fn notify(&mut self, text: String) {
        self.notice = Some((softview::printable(text), Instant::now()));
    }

    fn state(&self) -> State {
        State {
            viewer: self.viewer.visible(),
            file: self.files.status(),
            notice: self.notice.clone().filter(|(_, since)| since.elapsed() < NOTICE).map(|(text, _)| text),
            moving: self.viewer.rig.is_some() && (self.viewer.rotating || self.input.is_steering()),
        }
    }

    /// Draws the model, and the overlays over it.
    fn draw(&mut self, state: &State, frame: &mut Frame) -> Result<()> {
        let (settings, start) = (state.viewer.window_settings(), Instant::now());
        match &state.viewer.rig {
            Some(rig) => self.renderer.render_into(&rig.model.scene, &rig.orbit.camera(), &settings, frame)?,
            None => {
                *frame = Frame::new(settings.width, settings.height);
                let [r, g, b] = state.viewer.backdrop();
                frame.pixels_mut().fill(u32::from_be_bytes([u8::MAX, r, g, b]));
            }
        }
        let reading = self.meter.frame(start.elapsed(), state.moving);
        self.overlay.draw(frame, state, reading, &mut self.renderer);
        Ok(())
    }
}
