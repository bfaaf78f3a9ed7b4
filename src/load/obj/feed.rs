//! Carries repaired text from one thread to tobj on another, with the elements sorted into groups.
//!
//! tobj gives one mesh for each `g`. An element waits here with its like until there are enough for a group, so a file
//! that changes material at every face costs no more than a tidy one.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use indexmap::IndexMap;

use super::statement::Element;
use crate::load::{Cause, Fault};

/// About 16,384 triangles, which keeps tobj's hash map of corners in the cache.
const GROUP_CORNERS: usize = 3 << 14;
const CHUNK_BYTES: usize = 1 << 16;
/// How far the repair may run ahead, in chunks.
const QUEUE_LENGTH: usize = 16;

/// What the elements of one of tobj's meshes have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Group {
    pub element: Element,
    /// Counts the distinct `usemtl` names, and is `None` before any.
    pub material: Option<usize>,
    pub has_uvs: bool,
    pub has_normals: bool,
}

pub fn channel() -> (Feed, Chunks) {
    let (sender, receiver) = sync_channel(QUEUE_LENGTH);
    let feed = Feed { sender, text: Vec::new(), sent: Vec::new(), waiting: IndexMap::new(), last: 0 };
    (feed, Chunks { receiver, current: Vec::new(), position: 0 })
}

/// The writing end.
pub struct Feed {
    sender: SyncSender<Vec<u8>>,
    /// What goes next. Attributes are written straight to it.
    pub text: Vec<u8>,
    sent: Vec<Group>,
    waiting: IndexMap<Group, Waiting>,
    /// Which of those was used last.
    last: usize,
}

#[derive(Default)]
struct Waiting {
    text: Vec<u8>,
    corners: usize,
}

impl Feed {
    /// Adds an element of `corners` corners, whose indices `write` spells. They must not be negative.
    pub fn element(&mut self, group: Group, corners: usize, write: impl FnOnce(&mut Vec<u8>)) {
        if self.waiting.get_index(self.last).is_none_or(|(last, _)| *last != group) {
            let entry = self.waiting.entry(group);
            self.last = entry.index();
            entry.or_default();
        }
        let waiting = &mut self.waiting[self.last];
        waiting.text.extend_from_slice(b"f ");
        write(&mut waiting.text);
        waiting.text.push(b'\n');
        waiting.corners += corners;
        if waiting.corners >= GROUP_CORNERS {
            self.release(self.last);
        }
    }

    pub fn has_elements(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Hands the text over if there is enough. This fails if tobj has given up.
    pub fn send_if_full(&mut self) -> Result<(), Fault> {
        if self.text.len() >= CHUNK_BYTES { self.send() } else { Ok(()) }
    }

    /// Sends all that waits and then `ending`, and gives the groups in the order of tobj's meshes.
    pub fn finish(mut self, ending: &str) -> Result<Vec<Group>, Fault> {
        for place in 0..self.waiting.len() {
            self.release(place);
            self.send_if_full()?;
        }
        self.text.extend_from_slice(ending.as_bytes());
        self.send()?;
        Ok(self.sent)
    }

    fn release(&mut self, place: usize) {
        let (&group, waiting) = self.waiting.get_index_mut(place).expect("the place is in use");
        if std::mem::take(&mut waiting.corners) > 0 {
            self.text.append(&mut waiting.text);
            self.text.extend_from_slice(b"g\n");
            self.sent.push(group);
        }
    }

    fn send(&mut self) -> Result<(), Fault> {
        let next = Vec::with_capacity(CHUNK_BYTES + CHUNK_BYTES / 16);
        Ok(self.sender.send(std::mem::replace(&mut self.text, next)).map_err(|_| Cause::Cancelled)?)
    }
}

/// The reading end.
pub struct Chunks {
    receiver: Receiver<Vec<u8>>,
    current: Vec<u8>,
    position: usize,
}

impl BufRead for Chunks {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.position == self.current.len() {
            (self.current, self.position) = (self.receiver.recv().unwrap_or_default(), 0);
        }
        Ok(&self.current[self.position..])
    }

    fn consume(&mut self, count: usize) {
        self.position += count;
    }
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
