//! Splits OBJ and MTL text into statements, and statements into words.
//!
//! Everything here is bytes, since these files do not say what their encoding is.

use std::cell::Cell;
use std::io::Read;

use super::lines::for_each_line;
use crate::load::Fault;
use crate::load::text::{is_space, is_windows_non_number, unquoted};

/// A line that is neither blank nor a comment, joined with the lines that continue it.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    /// Where it starts, counting from 1.
    pub line: u64,
    pub keyword: &'a [u8],
    /// What follows, trimmed. A trailing comment is still there, since a name may hold a `#`.
    pub arguments: &'a [u8],
}

/// What an OBJ statement adds to the geometry.
#[derive(Clone, Copy)]
pub enum Geometry {
    Attribute(Attribute),
    Element(Element),
}

/// In the order of a corner's indices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Position,
    Uv,
    Normal,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Element {
    Face,
    Line,
    Point,
}

impl<'a> Statement<'a> {
    fn new(line: u64, text: &'a [u8]) -> Self {
        let (keyword, arguments) = first_word(text);
        Self { line, keyword, arguments }
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.keyword.eq_ignore_ascii_case(keyword.as_bytes())
    }

    pub fn geometry(&self) -> Option<Geometry> {
        Some(match self.keyword {
            b"v" | b"V" => Geometry::Attribute(Attribute::Position),
            b"vt" | b"VT" => Geometry::Attribute(Attribute::Uv),
            b"vn" | b"VN" => Geometry::Attribute(Attribute::Normal),
            b"f" | b"F" | b"fo" => Geometry::Element(Element::Face),
            b"l" | b"L" => Geometry::Element(Element::Line),
            b"p" | b"P" => Geometry::Element(Element::Point),
            _ => return None,
        })
    }

    /// The words of a statement that holds only numbers, up to any comment.
    pub fn values(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let text = self.arguments;
        let comment = memchr::memchr_iter(b'#', text).find(|&at| !is_windows_non_number(&text[at.saturating_sub(2)..]));
        words(&text[..comment.unwrap_or(text.len())])
    }
}

/// Calls `visit` with each statement, and places its faults on that statement's line.
pub fn for_each(reader: impl Read, visit: impl FnMut(Statement) -> Result<(), Fault>) -> Result<(), Fault> {
    for_each_in_blocks(reader, |_| Ok(true), visit)
}

/// The same, but it passes over each block of text that is not `wanted`. Lines then have the wrong numbers.
pub fn for_each_in_blocks(
    reader: impl Read,
    wanted: impl Fn(&[u8]) -> Result<bool, Fault>,
    mut visit: impl FnMut(Statement) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut emit = |line: u64, text: &[u8]| {
        let (mut statement, respaced) = (Statement::new(line, text), &mut String::new());
        // Text copied from a web page has no-break spaces, and to pass over such a `v` would shift every index.
        if !statement.keyword.is_ascii() {
            *respaced = String::from_utf8_lossy(text).replace('\u{a0}', " ");
            statement = Statement::new(line, trim(respaced.as_bytes()));
        }
        match statement.keyword {
            [] | [b'#', ..] => Ok(()),
            _ => visit(statement).map_err(|fault| fault.at_line(line)),
        }
    };
    let (mut joined, mut first_line, is_joining) = (Vec::new(), 0, Cell::new(false));
    let wanted = |block: &[u8]| Ok(wanted(block)? || is_joining.get());
    for_each_line(reader, wanted, |line, text| {
        let text = trim(text);
        if !is_joining.get() {
            if !is_continued(text, text) {
                return emit(line, text);
            }
            first_line = line;
        }
        joined.extend_from_slice(text);
        is_joining.set(is_continued(&joined, text));
        if is_joining.get() {
            joined.pop();
            joined.push(b' ');
            return Ok(());
        }
        emit(first_line, trim(&std::mem::take(&mut joined)))
    })?;
    emit(first_line, trim(&joined))
}

/// A backslash that ends a comment or a name is part of a Windows path.
fn is_continued(statement: &[u8], last_line: &[u8]) -> bool {
    let [before @ .., b'\\'] = last_line else { return false };
    let stands_alone = before.last().is_none_or(|&byte| is_space(byte));
    !before.contains(&b'#') && (stands_alone || Statement::new(0, statement).geometry().is_some())
}

fn trim(text: &[u8]) -> &[u8] {
    // Joining files leaves their byte-order marks at the starts of lines.
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let end = text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1);
    trim_start(&text[..end])
}

fn trim_start(text: &[u8]) -> &[u8] {
    &text[text.iter().position(|&byte| !is_space(byte)).unwrap_or(text.len())..]
}

/// The first word of trimmed text, and the rest.
pub fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(text.iter().position(|&byte| is_space(byte)).unwrap_or(text.len()));
    (word, trim_start(rest))
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|word| !word.is_empty())
}

/// What a name may mean, best first: all of it, then less of it, as each `#` may start a comment. Quotes are dropped.
pub fn readings(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    // One `#` of the name's own, as in "Material #25", and one for the comment.
    let mut hashes = memchr::memchr_iter(b'#', name);
    let (first, second) = (hashes.next(), hashes.next());
    [Some(name.len()), second, first].into_iter().flatten().map(|end| unquoted(trim(&name[..end])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::obj::lines::BLOCK_BYTES;

    fn statements(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        let describe = |s: Statement| format!("{} {}|{}", s.line, s.keyword.escape_ascii(), s.arguments.escape_ascii());
        for_each(text.as_bytes(), |statement| {
            found.push(describe(statement));
            Ok(())
        })
        .unwrap();
        found
    }

    #[test]
    fn every_line_ending_counts_as_one_line() {
        assert_eq!(statements("a 1\r\n\r\nb\t2\rc\n\n# d\n  e 3 4 "), ["1 a|1", "3 b|2", "4 c|", "7 e|3 4"]);
    }

    #[test]
    fn a_line_ending_may_straddle_two_blocks() {
        for length in BLOCK_BYTES - 3..BLOCK_BYTES + 3 {
            assert_eq!(statements(&format!("{}\r\nv 1\r\n", "#".repeat(length as usize))), ["2 v|1"]);
        }
    }

    #[test]
    fn a_statement_is_found_wherever_it_lies_among_blocks_that_are_passed_over() {
        for gap in BLOCK_BYTES as usize * 2 - 20..BLOCK_BYTES as usize * 2 + 4 {
            let text = format!("{}usemtl \\\r\nred\n{}", "\n".repeat(gap), "v 1\n".repeat(40_000));
            let (mut names, mut count) = (Vec::new(), 0);
            let visit = |statement: Statement| {
                count += 1;
                names.extend(statement.is("usemtl").then(|| statement.arguments.to_vec()));
                Ok(())
            };
            for_each_in_blocks(text.as_bytes(), |block| Ok(block.contains(&b'm')), visit).unwrap();
            assert!(names == [b"red"] && count < 20_000, "{gap}: {names:?}, {count}");
        }
    }

    #[test]
    fn a_backslash_continues_a_line_unless_it_ends_a_path() {
        assert_eq!(statements("f 1\\\n2 \\\n3\nv 1 \\"), ["1 f|1 2  3", "4 v|1"]);
        assert_eq!(statements("# C:\\\no C:\\\nv 1 # C:\\\nv 2").len(), 3);
    }
}
