//! Quotes the words of a command that is printed for the user to run.

use std::ffi::OsStr;

/// A word as a POSIX shell, or PowerShell on Windows, reads it back. It is also safe to print.
pub fn quoted(word: &OsStr) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./=".contains(c) || c == ',' && !cfg!(windows);
    match word.to_str().filter(|&text| softview::printable(text) == text) {
        Some(text) if text.chars().all(is_plain) => text.into(),
        _ if cfg!(windows) => {
            // PowerShell takes typographic quotes for plain ones.
            let doubled = |text: String, quote: char| text.replace(quote, &format!("{quote}{quote}"));
            format!("'{}'", "'‘’‚‛".chars().fold(softview::printable(word.display()), doubled))
        }
        // In fish, a backslash between single quotes can end them.
        Some(text) if !text.contains('\\') => format!("'{}'", text.replace('\'', r"'\''")),
        // Quoting crates either leave control characters for the terminal to act on, or need bash's `$'…'`.
        _ => {
            let escape =
                |&byte: &u8| if is_plain(byte.into()) { char::from(byte).into() } else { format!("\\{byte:03o}") };
            format!("\"$(printf '{}')\"", word.as_encoded_bytes().iter().map(escape).collect::<String>())
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_any_name_back_as_one_word() {
        use std::os::unix::ffi::OsStrExt;

        let names: [&[u8]; 6] = [
            b"/plain/m1.obj",
            b"/it's a \"part\" $(echo x) `echo y` *;&#!.obj",
            "/модель é.obj".as_bytes(),
            b"/line\nbreak\x1b[2J%s.obj",
            b"/back\\'slash.obj",
            b"/latin\xe9.obj",
        ];
        for name in names {
            let word = quoted(OsStr::from_bytes(name));
            assert_eq!(softview::printable(&word), word);
            let output = std::process::Command::new("sh").args(["-c", &format!("printf '<%s>' {word}")]).output();
            assert_eq!(output.unwrap().stdout, [b"<", name, b">"].concat(), "{word}");
        }
    }
}
