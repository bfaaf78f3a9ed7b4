//! A record for each visible primitive, with all that shading needs to know of it.
//!
//! A record is a few [`Row`]s. Most hold a plane, a·x + b·y + c over the tile's pixels, and one more number.

use crate::pipeline::job::Job;
use crate::simd::*;
use crate::{Show, scene::Needs};

/// Where each kind of row lies in a record. A tile leaves out the rows that nothing in it needs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Layout {
    pub purpose: Purpose,
    /// The planes of the normal's x, y and z over w, each with one channel of the material's colour.
    pub normal: Option<usize>,
    /// The plane of 1/w, and the material's opacity.
    pub inverse_w: Option<usize>,
    /// The planes of u/w and v/w for each map. The first holds the sampler too.
    pub colour_map: Option<usize>,
    pub alpha_map: Option<usize>,
    pub emission_map: Option<usize>,
    /// The planes of the vertex colour's channels over w, and that of its alpha.
    pub vertex_colour: Option<usize>,
    pub vertex_alpha: Option<usize>,
    /// The emission, and the [`Lighting`](crate::scene::Lighting).
    pub own_light: Option<usize>,
    /// The planes of the distances to the three edges' lines in pixels, each with the least value that counts.
    pub edges: Option<usize>,
    /// The plane of closeness, and then its least and greatest values.
    pub closeness: Option<usize>,
    pub rows: usize,
}

/// What a list of fragments is shaded for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Colour,
    Alpha,
    ColourAndAlpha,
    /// Depth and normals.
    Surface,
}

impl Layout {
    pub fn new(job: &Job, needs: Needs, purpose: Purpose) -> Self {
        let [vertex_colours, colour_map, alpha_map, emission_map, own_light] =
            [Needs::VERTEX_COLOURS, Needs::COLOUR_MAP, Needs::ALPHA_MAP, Needs::EMISSION_MAP, Needs::OWN_LIGHT]
                .map(|need| needs.has(need));
        let colour = matches!(purpose, Purpose::Colour | Purpose::ColourAndAlpha);
        let alpha = matches!(purpose, Purpose::Alpha | Purpose::ColourAndAlpha);
        let (show, surface) = (job.settings.show, purpose == Purpose::Surface);
        let textured = colour && matches!(show, Show::Shaded | Show::Unlit);

        let mut rows = 0;
        let mut take = |count: usize, wanted: bool| {
            rows += count * usize::from(wanted);
            wanted.then(|| rows - count)
        };
        let layout = Self {
            purpose,
            normal: take(3, colour || surface),
            inverse_w: take(1, alpha || (colour && vertex_colours) || (textured && (colour_map || emission_map))),
            colour_map: take(2, textured && colour_map),
            alpha_map: take(2, alpha && alpha_map),
            emission_map: take(2, textured && emission_map),
            vertex_colour: take(3, colour && vertex_colours),
            vertex_alpha: take(1, alpha && vertex_colours),
            own_light: take(1, colour && own_light),
            edges: take(3, colour && (job.settings.edges || show == Show::Wireframe)),
            closeness: take(2, surface),
            rows: 0,
        };
        Self { rows, ..layout }
    }

    #[inline(always)]
    pub fn normal(&self) -> usize {
        self.normal.expect("only alpha is found without normals")
    }

    #[inline(always)]
    pub fn inverse_w(&self) -> usize {
        self.inverse_w.expect("whatever is divided by w has it")
    }
}

/// Records in packets of sixteen. A packet holds the first row of each, then the second of each, and so on, which
/// lets a whole vector of rows be stored at once. The first packet is zero, and stands for the background.
#[derive(Default)]
pub struct Records {
    pub layout: Layout,
    vectors: Vec<Lanes<f32>>,
}

/// Numbers in a row. An address counts numbers.
const ROW: usize = 4;
/// Vectors that sixteen rows fill.
const ROW_VECTORS: usize = 4;

impl Records {
    pub fn clear(&mut self, layout: Layout) {
        self.layout = layout;
        self.vectors.clear();
        self.vectors.resize(layout.rows * ROW_VECTORS, Lanes::default());
    }

    /// Where the records will be that are stored `numbers` after all that are here.
    #[inline(always)]
    pub fn future_addresses<S: Simd>(&self, numbers: I32<S>) -> I32<S> {
        ((numbers & !15) * self.layout.rows as i32 + row_place(numbers)) * ROW as i32
            + (self.vectors.len() * LANES) as i32
    }

    /// Stores the next row of the packet that is being made. Rows come in the order of the [`Layout`].
    #[inline(always)]
    pub fn push_row<S: Simd>(&mut self, components: [F32<S>; 4]) {
        let rows = transpose(components);
        let rows: [Lanes<f32>; ROW_VECTORS] = each!(|i| Lanes(rows[i].to_array()));
        self.vectors.extend_from_slice(&rows);
    }

    /// The records of a vector of fragments. If they are `uniform`, only the first address counts.
    #[inline(always)]
    pub fn of<'a, S: Simd>(&'a self, simd: S, addresses: &'a Lanes<i32>, uniform: bool) -> Fetcher<'a> {
        if uniform {
            Fetcher::One(flat(&self.vectors)[addresses.0[0] as usize..].as_chunks().0)
        } else {
            Fetcher::Each(Rows::new(simd, &self.vectors, addresses, (self.layout.rows - 1) * LANES * ROW))
        }
    }
}

/// The records of a vector of fragments.
pub enum Fetcher<'a> {
    One(&'a [Row]),
    Each(Rows<'a>),
}

impl Fetcher<'_> {
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, row: usize) -> [F32<S>; 4] {
        match self {
            Self::One(rows) => {
                let row = &rows[row * LANES];
                each!(|i| F32::splat(simd, row[i]))
            }
            Self::Each(rows) => rows.fetch(simd, row * LANES * ROW),
        }
    }
}

/// A row's plane at some pixels.
#[inline(always)]
pub fn evaluate<S: Simd>([a, b, c, _]: [F32<S>; 4], [x, y]: [F32<S>; 2]) -> F32<S> {
    a.mul_add(x, b.mul_add(y, c))
}
