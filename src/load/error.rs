//! Why a model could not be read.

use std::fmt::{self, Display};
use std::io;
use std::path::PathBuf;

use super::text::printable;

/// Why a model could not be read. It displays as one line that is safe to show in a terminal.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadError {
    /// The model's file.
    pub file: PathBuf,
    /// Where the fault is in a text format, counting from 1.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: Cause,
    /// The files that had been found by then, as in [`Model::files`](crate::Model::files).
    pub files: Vec<PathBuf>,
}

impl Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        formatter.write_str(&printable(format_args!("{}{line}: {}", self.file.display(), self.cause)))
    }
}

impl std::error::Error for LoadError {}

impl Cause {
    /// Whether nothing has the name that was tried, so that another spelling is worth a try.
    pub(super) fn is_absence(&self) -> bool {
        matches!(self, Self::NotFound | Self::NameNotUtf8)
    }
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// Nothing has that name.
    #[error("no such file")]
    NotFound,
    /// Nothing has that name, which a model spells in some older encoding. Which one cannot be told.
    #[error("no such file, and the name is not in UTF-8: save the file that names it as UTF-8")]
    NameNotUtf8,
    /// It is a folder, a pipe or a device.
    #[error("not a regular file")]
    NotAFile,
    /// A model refers to it, but [`Access`](crate::Access) does not let it be read.
    #[error("it is outside the model's folder; to read it, add --allow {}", .folder.display())]
    NotAllowed {
        /// The folder that holds it, with links resolved.
        folder: PathBuf,
    },
    /// The system could not read it.
    #[error("{0}")]
    Io(io::Error),
    /// It has no bytes.
    #[error("the file is empty")]
    Empty,
    /// It is the note that Git LFS leaves in place of a file that it has not fetched.
    #[error("this is a Git LFS pointer, not the file itself: run `git lfs pull`")]
    LfsPointer,
    /// It is HTML, as when a download saves a sign-in page.
    #[error("this is a web page, not the file itself: download it again")]
    WebPage,
    /// Its extension is not one of [`Model::extensions`](crate::Model::extensions).
    #[error("unknown format: the name must end in .{}", crate::Model::extensions().collect::<Vec<_>>().join(", ."))]
    UnknownFormat,
    /// It breaks the rules of its format, or is cut short.
    #[error("{0}")]
    Malformed(String),
    /// It needs a feature of its format that is not read.
    #[error("{0}")]
    Unsupported(String),
    /// It passes a limit, which the text names.
    #[error("{0}")]
    Limit(String),
    /// It was read, but what it describes cannot be drawn.
    #[error("{0}")]
    Model(crate::Error),
    /// It passes [`LoadOptions::budget_bytes`](crate::LoadOptions::budget_bytes).
    #[error("the model is larger than the budget given for it")]
    OverBudget,
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("loading was cancelled")]
    Cancelled,
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::NotFound,
            io::ErrorKind::UnexpectedEof => Self::Malformed("the file is cut short".into()),
            _ => Self::Io(error),
        }
    }
}

/// A reader's failure: a [`LoadError`] that does not yet name its file.
#[derive(Debug)]
pub(crate) struct Fault {
    pub line: Option<u64>,
    pub cause: Cause,
}

impl Fault {
    pub fn malformed(message: impl Display) -> Self {
        Cause::Malformed(message.to_string()).into()
    }

    pub fn unsupported(message: impl Display) -> Self {
        Cause::Unsupported(message.to_string()).into()
    }

    pub fn limit(message: impl Display) -> Self {
        Cause::Limit(message.to_string()).into()
    }

    /// Places the fault on a line of a text file, counting from 1.
    #[must_use]
    pub fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self { line: None, cause }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Cause::from(error).into()
    }
}

impl From<crate::Error> for Fault {
    fn from(error: crate::Error) -> Self {
        Cause::Model(error).into()
    }
}
