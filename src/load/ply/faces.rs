//! The elements that join vertices: `face`, `tristrips` and `edge`. They may come before the vertices, so they are
//! kept as indices until the whole file has been read.

use glam::Vec2;

use super::colours::Colours;
use super::header::{Element, INDICES};
use super::records::{Batch, Body};
use super::vertices::uv;
use crate::VertexColour;
use crate::load::Fault;
use crate::load::memory::with_room;
use crate::model::check_primitive_count;

const ENDS: [&[&str]; 2] = [&["vertex1"], &["vertex2"]];
/// As CGAL names them.
const OTHER_ENDS: [&[&str]; 2] = [&["v0"], &["v1"]];
/// Ends one triangle strip and starts the next.
const RESTART: [f64; 2] = [-1.0, u32::MAX as f64];

/// How a record's vertices are joined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Joining {
    Polygon,
    Strip,
    Polyline,
}

/// The records of one element.
pub(super) struct Faces {
    pub joining: Joining,
    /// Each record's vertices in turn. Strips are spelt out as triangles, each a record of its own.
    pub corners: Vec<u32>,
    /// How many corners each record has. Empty if every one has three.
    sizes: Vec<u32>,
    /// Empty, or one for each corner.
    pub uvs: Vec<Vec2>,
    /// Empty, or for each record the place of its texture among the header's.
    pub textures: Vec<Option<u16>>,
    /// Empty, or one for each record.
    pub colours: Vec<VertexColour>,
}

impl Faces {
    /// Reads an element whose indices must be below `vertices`. Texture coordinates are read only if `textured`.
    pub fn read(
        body: &mut Body,
        element: &Element,
        joining: Joining,
        vertices: u64,
        textured: bool,
    ) -> Result<Self, Fault> {
        check_primitive_count(element.count).map_err(Fault::limit)?;
        let (corners, sizes) = (with_room(element.count * 3).unwrap_or_default(), Vec::new());
        let mut faces = Self { joining, corners, sizes, uvs: Vec::new(), textures: Vec::new(), colours: Vec::new() };
        let (list, ends) = (element.list(INDICES), element.scalars(ENDS).or(element.scalars(OTHER_ENDS)));
        let texcoord =
            element.list(&["texcoord"]).filter(|_| textured && joining == Joining::Polygon && list.is_some());
        let texnumber = element.scalar(&["texnumber"]).filter(|_| textured && joining == Joining::Polygon);
        let mut colours = if joining == Joining::Strip { Colours::default() } else { Colours::of(element) };

        let single = [list, texcoord, texnumber].into_iter().flatten();
        let wanted = Vec::from_iter(single.chain(ends.into_iter().flatten()).chain(colours.places.iter().copied()));
        body.read(element, &wanted, |batch| {
            match (list, ends) {
                (Some(list), _) if joining == Joining::Strip => faces.add_strips(batch, list, vertices)?,
                (Some(list), _) => faces.add_lists(batch, list, vertices)?,
                (None, Some(ends)) if joining == Joining::Polyline => faces.add_pairs(batch, ends, vertices)?,
                // Mesh libraries save data on edges that only the faces imply.
                (None, None) if joining == Joining::Polyline => {}
                _ => return Err(element.lacks("vertex_indices")),
            }
            faces.add_textures(batch, list.zip(texcoord), texnumber);
            colours.extend(batch);
            Ok(())
        })?;
        faces.colours = colours.finish();
        if joining == Joining::Polygon && faces.sizes.iter().any(|&size| size < 3) {
            body.context.warn("faces with fewer than three corners are left out");
        }
        Ok(faces)
    }

    /// Whether every record is a triangle.
    pub fn are_triangles(&self) -> bool {
        self.sizes.is_empty() && self.joining != Joining::Polyline
    }

    /// The places in `corners` of each record.
    pub fn records(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let triangles = std::iter::repeat_n(&3, if self.sizes.is_empty() { self.corners.len() / 3 } else { 0 });
        self.sizes
            .iter()
            .chain(triangles)
            .scan(0, |end, &size| Some(std::mem::replace(end, *end + size as usize)..*end))
    }

    fn add_lists(&mut self, batch: &Batch, list: usize, vertices: u64) -> Result<(), Fault> {
        let column = &batch.columns[list];
        if self.sizes.is_empty() && column.lengths.iter().any(|&size| size != 3) {
            self.sizes = [vec![3; self.corners.len() / 3], column.lengths.clone()].concat();
        } else if !self.sizes.is_empty() {
            self.sizes.extend(&column.lengths);
        }
        // One flag keeps the loop free of branches. The fault is looked for only if there is one.
        let mut all_valid = true;
        self.corners.extend(column.values.iter().map(|&value| {
            all_valid &= is_index(value, vertices);
            value as u32
        }));
        if !all_valid {
            column.lists().enumerate().try_for_each(|(record, list)| check_indices(list, vertices, batch, record))?;
        }
        Ok(())
    }

    fn add_pairs(&mut self, batch: &Batch, ends: [usize; 2], vertices: u64) -> Result<(), Fault> {
        for (record, pair) in batch.rows(ends).enumerate() {
            check_indices(&pair, vertices, batch, record)?;
            self.corners.extend(pair.map(|value| value as u32));
            self.sizes.push(2);
        }
        Ok(())
    }

    fn add_strips(&mut self, batch: &Batch, list: usize, vertices: u64) -> Result<(), Fault> {
        for (record, list) in batch.columns[list].lists().enumerate() {
            for strip in list.split(|value| RESTART.contains(value)) {
                check_indices(strip, vertices, batch, record)?;
                for (step, three) in strip.windows(3).enumerate() {
                    // Every second triangle of a strip runs the other way round.
                    self.corners.extend([step % 2, 1 - step % 2, 2].map(|corner| three[corner] as u32));
                }
            }
        }
        Ok(())
    }

    /// `lists` has the places of the vertex indices and of their texture coordinates.
    fn add_textures(&mut self, batch: &Batch, lists: Option<(usize, usize)>, texnumber: Option<usize>) {
        let first = self.textures.len();
        match texnumber {
            Some(place) => self.textures.extend(batch.rows([place]).map(|[number]| u16::try_from(number as i64).ok())),
            None if lists.is_some() => self.textures.resize(first + batch.count, Some(0)),
            None => {}
        }
        let Some((list, texcoord)) = lists else { return };
        let records = batch.columns[list].lengths.iter().zip(batch.columns[texcoord].lists());
        for ((&size, coordinates), texture) in records.zip(&mut self.textures[first..]) {
            let pairs = coordinates.as_chunks().0.get(..size as usize);
            // A face without a texture has an empty list.
            *texture = pairs.and(*texture);
            let end = self.uvs.len() + size as usize;
            self.uvs.extend(pairs.into_iter().flatten().copied().map(uv));
            self.uvs.resize(end, Vec2::ZERO);
        }
    }
}

#[inline]
fn is_index(value: f64, vertices: u64) -> bool {
    (f64::from(value as u32) == value) & (value < vertices as f64)
}

fn check_indices(values: &[f64], vertices: u64, batch: &Batch, record: usize) -> Result<(), Fault> {
    values.iter().find(|&&value| !is_index(value, vertices)).map_or(Ok(()), |value| {
        let message = format!("{value} is not an index of the {vertices} vertices, which count from 0");
        Err(batch.locate(record, Fault::malformed(message)))
    })
}
