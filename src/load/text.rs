//! Text on its way in from files, and on its way out in messages.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Fault;

/// Drops a byte-order mark and turns UTF-16 into UTF-8. All other bytes pass unchanged, so that names in an
/// unknown encoding stay apart.
pub(crate) fn decode(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// Control bytes count too: files get padded with NUL, and DOS ended them with Ctrl+Z.
#[inline]
pub(crate) fn is_space(byte: u8) -> bool {
    byte <= b' '
}

/// A name without the quotes around it, if it has any.
pub(crate) fn unquoted(name: &[u8]) -> &[u8] {
    if let [b'"', inner @ .., b'"'] = name { inner } else { name }
}

/// `1.#INF`, `1.#IND`, `1.#QNAN` and `1.#SNAN`, as Microsoft's C library printed them.
pub(crate) fn is_windows_non_number(text: &[u8]) -> bool {
    matches!(text, [b'1', b'.' | b',', b'#', b'I' | b'Q' | b'S' | b'J', ..])
}

/// A number's value, and its spelling as Rust parses it.
pub(crate) fn number(word: &[u8]) -> Result<(f64, Cow<'_, str>), Fault> {
    let spelling = String::from_utf8_lossy(word.strip_suffix(b",").unwrap_or(word));
    if let Ok(value) = spelling.parse() {
        return Ok((value, spelling));
    }
    let lower = spelling.to_ascii_lowercase();
    let unsigned = lower.trim_start_matches(['-', '+']);
    if is_windows_non_number(&word[lower.len() - unsigned.len()..]) || unsigned.starts_with("nan(") {
        return Ok((f64::NAN, "NaN".into()));
    }
    // Decimal commas, Fortran's exponents, and the minus sign of some locales.
    let repaired = lower.replace(',', ".").replace('d', "e").replace('−', "-");
    let value = repaired.parse().map_err(|_| Fault::malformed(format!("{} is not a number", quote(word))))?;
    Ok((value, repaired.into()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_every_spelling() {
        for (word, value) in [("1,5", 1.5), ("1.5,", 1.5), ("+.5", 0.5), ("1.5D+02", 150.0), ("−2", -2.0)] {
            let (found, spelling) = number(word.as_bytes()).unwrap();
            assert_eq!((found, spelling.parse()), (value, Ok(value)), "{word}");
        }
        for word in ["-1.#IND00", "1.#QNAN", "1,#INF", "-nan(ind)", "NaN"] {
            assert!(number(word.as_bytes()).unwrap().0.is_nan(), "{word}");
        }
        for word in ["1,234.5", "1.2.3", "one", "-", ","] {
            assert!(number(word.as_bytes()).is_err(), "{word}");
        }
    }
}
