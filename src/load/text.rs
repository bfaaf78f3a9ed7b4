//! Text on its way in from files, and on its way out in messages.

use std::fmt::Display;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a byte-order mark and turns UTF-16 into UTF-8. All other bytes pass unchanged, so that names in an
/// unknown encoding stay apart.
pub(crate) fn decode(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// Text from a file as a message quotes it: between backticks, and cut short if it is long.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 200;
    let text = text.as_ref();
    let ellipsis = if text.len() > LONGEST { "…" } else { "" };
    format!("`{}{ellipsis}`", String::from_utf8_lossy(&text[..text.len().min(LONGEST)]))
}

/// Makes text safe for one line of a terminal or a title, by escaping control characters and the characters that
/// break or reorder a line.
///
/// ```
/// assert_eq!(softview::printable("größe\n\x1b[2J"), r"größe\n\u{1b}[2J");
/// ```
pub fn printable(text: impl Display) -> String {
    let mut safe = String::new();
    for character in text.to_string().chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
