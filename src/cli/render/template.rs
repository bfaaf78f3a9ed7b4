//! Output names with `{name}` and `{frame}` in them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

const NAME: &str = "{name}";
const FRAME: &str = "{frame}";

/// A path that may differ for each model and frame.
#[derive(Debug)]
pub struct Template(pub PathBuf);

impl Template {
    /// A file for each model in `folder`, and for each frame if it is `numbered`.
    pub fn in_folder(folder: &Path, numbered: bool, ending: &str) -> Self {
        Self(folder.join(if numbered { format!("{NAME}-{FRAME}.{ending}") } else { format!("{NAME}.{ending}") }))
    }

    /// Whether each frame gets its own name.
    pub fn is_numbered(&self) -> bool {
        self.0.to_string_lossy().contains(FRAME)
    }

    /// The path for one frame of one model. Braces in `name` stay as they are.
    pub fn path(&self, name: &Path, frame: usize) -> PathBuf {
        let fill = |part: &str| {
            let part = part.replace(FRAME, &format!("{frame:04}"));
            part.split(NAME).map(OsString::from).collect::<Vec<_>>().join(name.as_os_str())
        };
        self.0.iter().map(|part| part.to_str().map_or(part.into(), fill)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_filled_once_wherever_they_stand() {
        let path = Template("/out/{name}/{frame}-{name}.png".into()).path("a/{frame}{name}.obj".as_ref(), 7);
        assert_eq!(path, Path::new("/out/a/{frame}{name}.obj/0007-a/{frame}{name}.obj.png"));
    }
}
