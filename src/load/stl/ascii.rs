//! Text STL: any number of solids, each a list of `facet normal … outer loop vertex … endloop endfacet`.
//!
//! Writers vary in letter case, line breaks and which closing words they leave out, so only the vertices and the ends
//! of their loops matter. Other words are checked just enough that damage is noticed.

use glam::DVec3;

use crate::load::placement::Placement;
use crate::load::polygon::Triangulator;
use crate::load::scanner::{Scanner, cut_short};
use crate::load::{Context, Fault, text};
use crate::{Bounds, Mesh, Model};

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
    fn of(word: &[u8]) -> Self {
        const KEYWORDS: [(&[u8], Word); 11] = [
            (b"vertex", Word::Vertex),
            (b"facet", Word::Facet),
            (b"normal", Word::Normal),
            (b"outer", Word::Loop),
            (b"loop", Word::Loop),
            (b"endloop", Word::End),
            (b"endfacet", Word::End),
            (b"end", Word::SplitEnd),
            (b"outerloop", Word::Loop),
            (b"solid", Word::Solid),
            (b"endsolid", Word::Solid),
        ];
        let starts_with = |start: &[u8]| word.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start));
        match KEYWORDS.iter().find(|(keyword, _)| word.eq_ignore_ascii_case(keyword)) {
            Some(&(_, known)) => known,
            // A name may follow with no space.
            None if starts_with(b"solid") || starts_with(b"endsolid") => Self::Solid,
            None if starts_with(b"#") || starts_with(b"color") => Self::Remark,
            None => Self::Other,
        }
    }
}

/// The facets so far.
#[derive(Default)]
struct Facets {
    /// Three for each triangle.
    corners: Vec<DVec3>,
    diagonals: Vec<u8>,
    /// The vertices of the loop that has not ended yet.
    open: Vec<DVec3>,
    triangulator: Triangulator,
}

impl Facets {
    fn end_loop(&mut self) -> Result<(), Fault> {
        if let count @ (1 | 2) = self.open.len() {
            return Err(Fault::malformed(format!("a facet needs 3 vertices, and this one has {count}")));
        }
        let emit = |triangle: [DVec3; 3], diagonals| {
            self.corners.extend(triangle);
            self.diagonals.push(diagonals);
        };
        self.triangulator.split(&self.open, |corner| corner, emit).map_err(Fault::limit)?;
        self.open.clear();
        Ok(())
    }

    fn into_model(self) -> Model {
        let placement = Placement::around(Bounds::around(self.corners.iter().copied().filter(|at| at.is_finite())));
        let mut mesh = Mesh::from_corners(self.corners.into_iter().map(|corner| placement.local(corner)).collect());
        if self.diagonals.iter().any(|&bits| bits != 0) {
            mesh.diagonals = self.diagonals;
        }
        mesh.merge_equal_vertices();
        let mut model = Model::from(mesh);
        model.instances[0].world_from_mesh = placement.world_from_mesh();
        model
    }
}

pub(super) fn read(context: &Context, mut scanner: Scanner) -> Result<Model, Fault> {
    let mut facets = Facets::default();
    let mut last = Word::Other;
    while scanner.has_more()? {
        let (line, spelling) = (scanner.line(), scanner.word()?);
        let word = Word::of(spelling);
        match word {
            Word::Vertex => facets.open.push(DVec3::new(scanner.number()?, scanner.number()?, scanner.number()?)),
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
