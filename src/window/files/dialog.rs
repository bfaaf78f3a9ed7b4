//! The system's file dialog. It runs on a thread of its own, which answers with [`Message::Chosen`].

use std::path::{self, Path};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use softview::Model;

use crate::window::Message;

/// Nobody cancels a dialog sooner than this. rfd tells no other way that it could not open one.
const QUICKEST_CANCEL: Duration = Duration::from_millis(300);

/// A dialog that has been asked for, and whose answer has not been taken.
pub struct Dialog {
    opened: Instant,
}

impl Dialog {
    /// Opens it in the folder of `file`.
    pub fn open(file: &Path, messages: Sender<Message>) -> Self {
        let extensions: Vec<_> = Model::extensions().flat_map(|lower| [lower.into(), lower.to_uppercase()]).collect();
        let mut dialog = rfd::FileDialog::new().set_title("Open a model").add_filter("Models", &extensions);
        if let Some(folder) = path::absolute(file).unwrap_or_default().parent() {
            dialog = dialog.set_directory(folder);
        }
        thread::spawn(move || messages.send(Message::Chosen(dialog.pick_file())).ok());
        Self { opened: Instant::now() }
    }

    /// Whether an answer that names no file came from the user.
    pub fn was_seen(&self) -> bool {
        self.opened.elapsed() > QUICKEST_CANCEL
    }
}
