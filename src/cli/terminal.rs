//! Standard output and standard error. Text from users' files passes through [`printable`] on its way there.

use std::fmt::Display;
use std::io::{self, Write};

use softview::printable;

/// Compact JSON that is safe in a terminal too: JSON itself escapes only the controls below the space.
pub fn json(value: &impl serde::Serialize) -> serde_json::Result<String> {
    let escape = |character: char| match printable(character) {
        same if same.starts_with(character) => same,
        _ => format!("\\u{:04x}", u32::from(character)),
    };
    Ok(serde_json::to_string(value)?.chars().map(escape).collect())
}

/// Writes one line to standard error.
pub fn say(message: impl Display) {
    // If standard error is closed, there is nowhere left to complain.
    let _ = io::stderr().write_all(format!("{}\n", printable(message)).as_bytes());
}

/// Reports a failure with its causes, on one line.
pub fn error(error: &anyhow::Error) {
    say(format_args!("error: {error:#}"));
}

/// The reader of standard output has gone, as `head` does once it has enough. It ends a command quietly.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub struct ClosedPipe;

/// Writes to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(bytes.as_ref()).and_then(|()| output.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => ClosedPipe.into(),
        _ => anyhow::Error::new(error).context("cannot write to standard output"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAME: &str = "é\u{1b}[2J\n\u{9b}\u{7f}\u{202e}Я\\";

    #[test]
    fn json_holds_no_control_and_reads_back_the_same() {
        let text = json(&NAME).unwrap();
        assert_eq!(printable(&text), text);
        assert_eq!(serde_json::from_str::<String>(&text).unwrap(), NAME);
    }
}
