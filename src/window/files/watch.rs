//! Notices when files have changed and come to rest.
//!
//! It polls their paths. Unlike the system's notifications, that needs nothing special for a save by rename, and it
//! works on network drives and the shared folders of virtual machines.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// How often files are looked at, and so how long one must rest before it is read.
const INTERVAL: Duration = Duration::from_millis(250);

/// What tells one version of a file from the next, or `None` while there is no file.
type Stamp = Option<(u64, [Option<SystemTime>; 2])>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    // A copy that is renamed into place may have the old length and modification time, but is newly created.
    Some((metadata.len(), [metadata.modified().ok(), metadata.created().ok()]))
}

/// Some files, and the versions of them that were last read.
#[derive(Default)]
pub struct Watch {
    read: BTreeMap<PathBuf, Stamp>,
    /// When they were last looked at, and what was seen.
    last_look: Option<(Instant, Vec<Stamp>)>,
}

impl Watch {
    /// Watches these files too, from their present versions.
    pub fn add<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        for path in paths {
            self.read.entry(path.into()).or_insert_with(|| stamp(path));
        }
    }

    /// Takes the present versions as the ones read. Call it before reading, so that no change is missed.
    pub fn catch_up(&mut self) {
        self.read.iter_mut().for_each(|(path, read)| *read = stamp(path));
    }

    /// Whether any file differs from the version read.
    pub fn is_stale(&self) -> bool {
        self.read.iter().any(|(path, read)| stamp(path) != *read)
    }

    /// Whether any file differs from the version read, and all are as they were an interval ago.
    pub fn has_settled_change(&mut self, now: Instant) -> bool {
        if self.last_look.as_ref().is_some_and(|&(time, _)| now - time < INTERVAL) {
            return false;
        }
        let seen: Vec<_> = self.read.keys().map(|path| stamp(path)).collect();
        let changed = !self.read.values().eq(&seen);
        let settled = self.last_look.as_ref().is_some_and(|(_, before)| *before == seen);
        self.last_look = Some((now, seen));
        changed && settled
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_is_read_again_only_once_it_stops_growing() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut watch, start) = (folder.path().join("m.obj"), Watch::default(), Instant::now());
        fs::write(&path, "v").unwrap();
        watch.add([path.as_path()]);
        let mut looks = (0..).map(|look| start + INTERVAL * look);
        let mut changed = |watch: &mut Watch| watch.has_settled_change(looks.next().unwrap());

        assert!(!changed(&mut watch) && !changed(&mut watch));
        for text in ["", "v 1", "v 1 2 3"] {
            fs::write(&path, text).unwrap();
            assert!(!changed(&mut watch));
        }
        assert!(changed(&mut watch));
        watch.catch_up();
        assert!(!changed(&mut watch));
    }
}
