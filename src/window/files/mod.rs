//! Decides which file is on show, loads it without holding up the loop, and loads it again when it changes.

mod dialog;
mod loaded;
mod playlist;
mod watch;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use softview::{Progress, printable};

use super::Message;
use crate::cli::terminal;
use dialog::Dialog;
use loaded::Failure;
pub use loaded::Loaded;
use playlist::Playlist;
use watch::Watch;

const BUILT_IN: &str = "Built-in model";
/// A load that ends sooner than this shows no progress, which would only flicker.
const QUICK_LOAD: Duration = Duration::from_millis(150);

/// The files to go through, and the state of the current one.
pub struct Files {
    playlist: Playlist,
    /// Threads apart from the renderer's, whose frames would otherwise queue behind the loading.
    pool: rayon::ThreadPool,
    messages: Sender<Message>,
    load: Option<Load>,
    /// The version of the current file that is on show.
    shown: Option<Arc<Loaded>>,
    watch: Watch,
    problem: Option<String>,
    dialog: Option<Dialog>,
}

/// A load under way.
struct Load {
    progress: Progress,
    started: Instant,
    /// Whether the user asked for it, and so gets whatever the file holds.
    is_asked_for: bool,
}

/// How a load ended.
pub struct Outcome {
    progress: Progress,
    result: Result<Arc<Loaded>, Failure>,
}

/// What the end of a load means for the viewer.
pub enum Arrival {
    /// Another model.
    New(Arc<Loaded>),
    /// A new version of the one on show.
    Changed(Arc<Loaded>),
    /// The current file has nothing to show.
    Unreadable,
    /// What is on show stays.
    Nothing,
}

/// What the window says about the current file. Its text is safe to show.
#[derive(Debug, Clone, PartialEq)]
pub struct Status {
    pub name: String,
    /// Its number from 1, and how many files there are.
    pub place: (usize, usize),
    /// How much has been read, while it loads.
    pub percent: Option<u8>,
    pub problem: Option<String>,
}

impl Files {
    /// Starts to load the first of these files and folders, or the built-in model.
    pub fn open(paths: &[PathBuf], messages: Sender<Message>) -> Result<Self> {
        let mut files = Self {
            playlist: Playlist::new(paths)?,
            pool: rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?,
            messages,
            load: None,
            shown: None,
            watch: Watch::default(),
            problem: None,
            dialog: None,
        };
        files.switch();
        Ok(files)
    }

    /// Goes some files on.
    pub fn browse(&mut self, steps: isize) -> Result<()> {
        ensure!(self.playlist.step(steps), "There is no other model here. Ctrl+O opens one.");
        self.switch();
        Ok(())
    }

    /// Opens the file dialog, unless it is open.
    pub fn choose(&mut self) {
        let file = self.playlist.current().unwrap_or(Path::new(BUILT_IN));
        self.dialog.get_or_insert_with(|| Dialog::open(file, self.messages.clone()));
    }

    /// Takes the dialog's answer.
    pub fn take_choice(&mut self, path: Option<PathBuf>) -> Result<()> {
        let was_open = self.dialog.take().is_some_and(|dialog| dialog.was_seen());
        ensure!(path.is_some() || was_open, "No file dialog opened: it needs xdg-desktop-portal or zenity.");
        if let Some(path) = path {
            self.playlist = Playlist::around(path);
            self.switch();
        }
        Ok(())
    }

    /// Loads the current file again, whatever it holds.
    pub fn reload(&mut self) {
        self.start_load(true);
    }

    /// Loads the current file again if it, or a file that it refers to, has changed.
    pub fn reload_if_changed(&mut self) {
        if self.load.is_none() && self.watch.has_settled_change(Instant::now()) {
            self.start_load(false);
        }
    }

    fn switch(&mut self) {
        (self.shown, self.problem, self.watch) = (None, None, Watch::default());
        self.watch.add(self.playlist.current());
        self.start_load(true);
    }

    fn start_load(&mut self, is_asked_for: bool) {
        let progress = Progress::default();
        if let Some(old) = self.load.replace(Load { progress: progress.clone(), started: Instant::now(), is_asked_for })
        {
            old.progress.cancel();
        }
        self.watch.catch_up();
        let (path, messages) = (self.playlist.current().map(Path::to_owned), self.messages.clone());
        self.pool.spawn(move || {
            let result = Loaded::read(path.as_deref(), &progress).map(Arc::new);
            messages.send(Message::Loaded(Outcome { progress, result })).ok();
        });
    }

    /// Takes the end of a load.
    pub fn finish(&mut self, Outcome { progress, result }: Outcome) -> Arrival {
        let Some(load) = self.load.take_if(|_| !progress.is_cancelled()) else { return Arrival::Nothing };
        // A file that changed while it was read is still being written, and will be read again when it rests.
        if !load.is_asked_for && self.watch.is_stale() {
            return Arrival::Nothing;
        }
        let files = result.as_ref().map_or_else(|failure| &failure.files, |model| &model.files);
        self.watch.add(files.iter().map(PathBuf::as_path));

        match (result, self.shown.clone()) {
            (Err(failure), None) => {
                self.fail(&failure.message);
                Arrival::Unreadable
            }
            (Err(failure), Some(_)) => self.keep_old(&failure.message),
            (Ok(model), Some(old)) if !load.is_asked_for && model.seems_half_written(&old) => {
                self.keep_old(&format_args!("{} seems to be half written (F5 loads it as it is)", self.name()))
            }
            (Ok(model), old) => {
                let is_new = |warning: &&String| old.as_ref().is_none_or(|old| !old.warnings.contains(warning));
                for warning in model.warnings.iter().filter(is_new) {
                    terminal::say(format_args!("warning: {}: {warning}", self.name()));
                }
                (self.shown, self.problem) = (Some(model.clone()), None);
                if old.is_some() { Arrival::Changed(model) } else { Arrival::New(model) }
            }
        }
    }

    /// Records why the current file cannot be shown.
    pub fn fail(&mut self, cause: &dyn Display) {
        terminal::say(format_args!("error: {cause}"));
        (self.shown, self.problem) = (None, Some(printable(cause)));
    }

    fn keep_old(&mut self, cause: &dyn Display) -> Arrival {
        let problem = printable(format_args!("{cause}. The last good version is shown."));
        terminal::say(format_args!("warning: {problem}"));
        self.problem = Some(problem);
        Arrival::Nothing
    }

    /// Whether a load is under way.
    pub fn is_loading(&self) -> bool {
        self.load.is_some()
    }

    /// What the window says about the current file.
    pub fn status(&self) -> Status {
        let slow_load = self.load.as_ref().filter(|load| load.started.elapsed() > QUICK_LOAD);
        let percent = slow_load.map(|load| (load.progress.fraction() * 100.0) as u8);
        Status { name: self.name(), place: self.playlist.place(), percent, problem: self.problem.clone() }
    }

    /// The text of the title bar.
    pub fn title(&self) -> String {
        format!("{} - softview", self.name())
    }

    fn name(&self) -> String {
        self.playlist.current().and_then(Path::file_name).map_or(BUILT_IN.into(), |name| printable(name.display()))
    }
}
