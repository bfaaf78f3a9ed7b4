//! Rewrites an OBJ file's geometry as the plain text that tobj reads correctly.
//!
//! Out come only `v` with 3 or 6 numbers, `vt` with 2, `vn` with 3, and `f` with positive indices. Lines and points
//! travel as `f`, and their [`Group`] says what they are.

use std::io::{Read, Write};

use indexmap::IndexSet;

use super::feed::{Feed, Group};
use super::plain::{count_plain_corners, count_plain_numbers};
use super::statement::{self, Attribute, Element, Geometry, Statement};
use crate::load::polygon::{MAX_CORNERS, TooManyCorners};
use crate::load::{Context, Fault, text};

/// tobj wants a colour on every vertex or on none. This one stands for none.
const NO_COLOUR: &[u8] = b" NaN 0 0";

/// What tobj's meshes do not say.
pub struct Outline {
    pub groups: Vec<Group>,
    pub material_names: Vec<Vec<u8>>,
    /// How many there are of each [`Attribute`].
    pub totals: [u64; 3],
}

/// One reading of the file.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Everything, and an ordinary line unchecked.
    Quick,
    /// Only the attributes, each number checked.
    Attributes,
    /// Only the elements, each index checked. It follows `Attributes`, so a face may come before its vertices.
    Elements,
}

pub struct Repair<'a> {
    context: &'a Context<'a>,
    feed: Feed,
    /// How many of each [`Attribute`] the last whole pass met.
    totals: [u64; 3],
    /// How many of each [`Attribute`] this pass has met, which is what negative indices count back from.
    counts: [u64; 3],
    /// Whether positions are written with colours.
    coloured: bool,
    material: Option<usize>,
    material_names: IndexSet<Vec<u8>>,
    corners: Vec<[u64; 3]>,
}

impl<'a> Repair<'a> {
    pub fn new(context: &'a Context, feed: Feed) -> Self {
        Self {
            context,
            feed,
            totals: [0; 3],
            counts: [0; 3],
            coloured: false,
            material: None,
            material_names: IndexSet::new(),
            corners: Vec::new(),
        }
    }

    pub fn run(&mut self, pass: Pass, file: impl Read) -> Result<(), Fault> {
        (self.counts, self.material, self.coloured) = ([0; 3], None, pass != Pass::Quick);
        statement::for_each(file, |statement| {
            match statement.geometry() {
                Some(Geometry::Attribute(attribute)) => self.attribute(pass, attribute, statement)?,
                Some(Geometry::Element(element)) => self.element(pass, element, statement)?,
                None if statement.is("usemtl") => {
                    self.material = Some(self.material_names.insert_full(statement.arguments.to_vec()).0)
                }
                None if statement.is("curv") || statement.is("surf") => {
                    self.context.warn("free-form curves and surfaces are left out: export them as polygons");
                }
                None => {}
            }
            self.feed.send_if_full()
        })?;
        self.totals = self.counts;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Outline, Fault> {
        let [positions, _, normals] = self.totals;
        if !self.feed.has_elements() {
            let has_normals = normals == positions;
            let group = Group { element: Element::Point, material: self.material, has_uvs: false, has_normals };
            for index in 1..=positions {
                self.write_element(group, &[[index; 3]]);
                self.feed.send_if_full()?;
            }
        }
        // tobj skips a colour that it cannot parse and shifts the rest, but fails if asked for the last.
        let groups = self.feed.finish(&if positions > 0 { format!("f {positions}") } else { String::new() })?;
        Ok(Outline { groups, material_names: Vec::from_iter(self.material_names), totals: self.totals })
    }

    fn attribute(&mut self, pass: Pass, attribute: Attribute, statement: Statement) -> Result<(), Fault> {
        self.counts[attribute as usize] += 1;
        if pass == Pass::Elements {
            return Ok(());
        }
        let (keyword, needed, wanted): (&[u8], _, _) = match attribute {
            Attribute::Position => (b"v", 3, if self.has_colours_at(statement) { 6 } else { 3 }),
            Attribute::Uv => (b"vt", 1, 2),
            Attribute::Normal => (b"vn", 3, 3),
        };
        let output = &mut self.feed.text;
        output.extend_from_slice(keyword);
        // tobj ignores the third number of a `vt`.
        let fits = |count| count == wanted || attribute == Attribute::Uv && count > wanted;
        if pass == Pass::Quick && count_plain_numbers(statement.arguments).is_some_and(fits) {
            output.push(b' ');
            output.extend_from_slice(statement.arguments);
            output.push(b'\n');
            return Ok(());
        }

        let count = statement.values().count();
        if count < needed {
            let keyword = text::quote(keyword);
            return Err(Fault::malformed(format!("{keyword} has {count} of the {needed} numbers that it needs")));
        }
        if attribute == Attribute::Position && count >= 6 && !self.coloured {
            return Err(Fault::malformed("the first vertex has no colour, but this one has"));
        }
        // A position's fourth number is a weight, unless it starts a colour.
        let kept = if wanted == 6 && count < 6 { 3 } else { wanted.min(count) };
        for word in statement.values().take(kept) {
            output.push(b' ');
            output.extend_from_slice(text::number(word)?.1.as_bytes());
        }
        if kept < wanted {
            output.extend_from_slice(if attribute == Attribute::Uv { b" 0" } else { NO_COLOUR });
        }
        output.push(b'\n');
        Ok(())
    }

    /// A quick pass lets the first position decide.
    fn has_colours_at(&mut self, position: Statement) -> bool {
        self.coloured |= self.counts[Attribute::Position as usize] == 1 && position.values().count() >= 6;
        self.coloured
    }

    fn element(&mut self, pass: Pass, element: Element, statement: Statement) -> Result<(), Fault> {
        if pass == Pass::Attributes {
            return Ok(());
        }
        if pass == Pass::Quick
            && let Some(count @ 1..) = count_plain_corners(statement.arguments)
        {
            // The first corner speaks for all. If it is wrong, tobj's arrays come out uneven.
            let mut given = statement::first_word(statement.arguments).0.split(|&byte| byte == b'/').skip(1);
            let [has_uvs, has_normals] = [(); 2].map(|()| given.next().is_some_and(|index| !index.is_empty()));
            let group = self.group(element, count, has_uvs, has_normals)?;
            self.feed.element(group, count, |output| output.extend_from_slice(statement.arguments));
            return Ok(());
        }

        if statement.arguments.len() > MAX_CORNERS {
            drawn_as(element, statement.values().count())?;
        }
        let mut corners = std::mem::take(&mut self.corners);
        corners.clear();
        for word in statement.values() {
            corners.push(self.corner(pass, word)?);
        }
        if !corners.is_empty() {
            let [has_uvs, has_normals] = [1, 2].map(|slot| corners.iter().all(|corner| corner[slot] != 0));
            self.write_element(self.group(element, corners.len(), has_uvs, has_normals)?, &corners);
        }
        self.corners = corners;
        Ok(())
    }

    /// A corner's indices, counting from 1, with 0 where it has none.
    fn corner(&self, pass: Pass, word: &[u8]) -> Result<[u64; 3], Fault> {
        let not_a_corner = || Fault::malformed(format!("{} is not a vertex index", text::quote(word)));
        let totals = if pass == Pass::Quick { self.counts } else { self.totals };
        let mut corner = [0; 3];
        for (slot, index) in word.strip_suffix(b",").unwrap_or(word).split(|&byte| byte == b'/').enumerate() {
            if slot > 0 && index.is_empty() {
                continue;
            }
            let index = str::from_utf8(index).ok().and_then(|index| index.parse::<i64>().ok());
            let index = index.filter(|_| slot < 3).ok_or_else(not_a_corner)?;
            let base = if index < 0 { self.counts[slot] + 1 } else { 0 };
            match base.checked_add_signed(index).filter(|index| (1..=totals[slot]).contains(index)) {
                Some(index) => corner[slot] = index,
                // Exporters write 0 for an attribute that a corner lacks.
                None if slot > 0 && index == 0 => {}
                None if slot > 0 && pass != Pass::Quick => self.context.warn(MISSING[slot - 1]),
                None => return Err(missing_vertex(index, self.counts[0], totals[0])),
            }
        }
        Ok(corner)
    }

    fn group(&self, element: Element, corners: usize, has_uvs: bool, has_normals: bool) -> Result<Group, Fault> {
        Ok(Group { element: drawn_as(element, corners)?, material: self.material, has_uvs, has_normals })
    }

    fn write_element(&mut self, group: Group, corners: &[[u64; 3]]) {
        self.feed.element(group, corners.len(), |output| {
            for [position, uv, normal] in corners {
                _ = match (group.has_uvs, group.has_normals) {
                    (false, false) => write!(output, " {position}"),
                    (true, false) => write!(output, " {position}/{uv}"),
                    (false, true) => write!(output, " {position}//{normal}"),
                    (true, true) => write!(output, " {position}/{uv}/{normal}"),
                };
            }
        });
    }
}

/// Some exporters write loose edges and points as faces.
fn drawn_as(element: Element, corners: usize) -> Result<Element, Fault> {
    match (element, corners) {
        (_, 1) => Ok(Element::Point),
        (Element::Face, 2) => Ok(Element::Line),
        (Element::Face, _) if corners > MAX_CORNERS => Err(Fault::limit(TooManyCorners(corners))),
        _ => Ok(element),
    }
}

/// The warnings for an index of texture coordinates, and of a normal, that leads nowhere.
pub const MISSING: [&str; 2] =
    ["some faces refer to texture coordinates that do not exist", "some faces refer to normals that do not exist"];

fn missing_vertex(index: i64, so_far: u64, total: u64) -> Fault {
    Fault::malformed(match index {
        0 => "there is no vertex 0: indices count from 1".into(),
        ..0 => format!("there is no vertex {index}: only {so_far} come before this line"),
        _ => format!("there is no vertex {index}: the file has {total}"),
    })
}
