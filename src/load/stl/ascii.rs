//! Text STL: any number of solids, each a list of `facet normal … outer loop vertex … endloop endfacet`.
//!
//! Writers vary in letter case, line breaks and which closing words they leave out, so only the vertices and the ends
//! of their loops matter. Other words are checked just enough that damage is noticed.

use glam::DVec3;

use super::facets::Facets;
use crate::Model;
use crate::load::scanner::{Scanner, cut_short};
use crate::load::{Context, Fault, text};

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Solid,
    Facet,
    Normal,
    Loop,
    Vertex,
    /// The end of a loop or facet.
    End,
    /// The first word of `end loop`, `end facet` or `end solid`.
    SplitEnd,
    /// A comment, or a colour as some CAD programs add.
    Remark,
    Other,
}

impl Word {
    #[inline]
    fn of(word: &[u8]) -> Self {
        let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
        let starts_with = |start: &[u8]| word.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start));
        match word.first().map(u8::to_ascii_lowercase) {
            Some(b'v') if is(b"vertex") => Self::Vertex,
            Some(b'f') if is(b"facet") => Self::Facet,
            Some(b'n') if is(b"normal") => Self::Normal,
            Some(b'o' | b'l') if is(b"outer") || is(b"loop") || is(b"outerloop") => Self::Loop,
            Some(b'e') if is(b"endloop") || is(b"endfacet") => Self::End,
            Some(b'e') if is(b"end") => Self::SplitEnd,
            // A name may follow with no space.
            Some(b's' | b'e') if starts_with(b"solid") || starts_with(b"endsolid") => Self::Solid,
            Some(b'#' | b'c') if starts_with(b"#") || starts_with(b"color") => Self::Remark,
            _ => Self::Other,
        }
    }
}

pub(super) fn read(context: &Context, mut scanner: Scanner) -> Result<Model, Fault> {
    let mut facets = Facets::default();
    let mut last = Word::Other;
    while scanner.has_more()? {
        let (line, spelling) = (scanner.line(), scanner.word()?);
        let word = Word::of(spelling);
        match word {
            Word::Vertex => facets.add_vertex(DVec3::new(scanner.number()?, scanner.number()?, scanner.number()?)),
            Word::Remark => {
                scanner.rest_of_line()?;
                continue;
            }
            // Names run over lines, and the stored normal is spelt in many ways when it is not a number.
            Word::Other if matches!(last, Word::Solid | Word::Normal) => continue,
            Word::Other => {
                let found = text::quote(spelling);
                return Err(Fault::malformed(format!("{found} is not a keyword of STL")).at_line(line));
            }
            _ => facets.end_loop().map_err(|fault| fault.at_line(line))?,
        }
        last = match (last, word) {
            (_, Word::Solid) => skip_name(&mut scanner)?,
            (Word::SplitEnd, Word::Facet | Word::Loop) => Word::End,
            _ => word,
        };
    }
    match last {
        Word::Solid | Word::Other => {}
        Word::End | Word::SplitEnd => context.warn("there is no `endsolid`, so the file may be cut short"),
        _ => return Err(cut_short().at_line(scanner.line())),
    }
    Ok(facets.into_model())
}

/// Passes over a solid's name, which may hold keywords. It ends with its line, or at `facet normal` in a file of
/// one line. Returns the last word that counts.
fn skip_name(scanner: &mut Scanner) -> Result<Word, Fault> {
    let mut last = Word::Solid;
    while scanner.line_has_more()? {
        let word = Word::of(scanner.word()?);
        if (last, word) == (Word::Facet, Word::Normal) {
            return Ok(word);
        }
        last = word;
    }
    Ok(Word::Solid)
}
