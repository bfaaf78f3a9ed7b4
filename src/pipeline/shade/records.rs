//! A record for each visible primitive, with all that shading needs to know of it.
//!
//! A record's fields are each a few [`Row`]s. Most rows hold a plane, a·x + b·y + c over the tile's pixels, and one
//! more number. Records are made in packets of sixteen. The first packet is zero, and stands for the background.

use super::layout::Layout;
use crate::simd::*;

/// A [`Row`] for each lane, by component.
pub type Plane<S> = [F32<S>; 4];

/// A row's plane at some pixels.
#[inline(always)]
pub fn evaluate<S: Simd>([a, b, c, _]: Plane<S>, [x, y]: [F32<S>; 2]) -> F32<S> {
    a.mul_add(x, b.mul_add(y, c))
}

#[derive(Default)]
pub struct Records {
    pub layout: Layout,
    /// How many there are, in each field that is in use.
    pub len: usize,
    /// The planes of the normal's x, y and z over w, each with one channel of the material's colour.
    pub normal: Field<3>,
    /// The plane of 1/w, and the material's opacity.
    pub inverse_w: Field<1>,
    /// The planes of u/w and v/w for each map. The first holds the sampler too.
    pub colour_map: Field<2>,
    pub alpha_map: Field<2>,
    pub emission_map: Field<2>,
    /// The planes of the vertex colour's channels over w, and that of its alpha.
    pub vertex_colour: Field<3>,
    pub vertex_alpha: Field<1>,
    /// The emission, and the [`Lighting`](crate::scene::Lighting).
    pub own_light: Field<1>,
    /// The planes of the distances to the three edges' lines in pixels, each with the least value that counts.
    pub edges: Field<3>,
    /// The plane of closeness, and then its least and greatest values.
    pub closeness: Field<2>,
}

impl Records {
    pub fn clear(&mut self, layout: Layout) {
        (self.layout, self.len) = (layout, LANES);
        [&mut self.inverse_w, &mut self.vertex_alpha, &mut self.own_light].into_iter().for_each(Field::clear);
        [&mut self.colour_map, &mut self.alpha_map, &mut self.emission_map, &mut self.closeness]
            .into_iter()
            .for_each(Field::clear);
        [&mut self.normal, &mut self.vertex_colour, &mut self.edges].into_iter().for_each(Field::clear);
    }

    /// Where the records will be that are made `numbers` after all that are here.
    #[inline(always)]
    pub fn future_addresses<S: Simd>(&self, numbers: I32<S>) -> I32<S> {
        ((numbers & !15) + row_place(numbers) + self.len as i32) * ROW as i32
    }

    /// The records of a vector of fragments. If they are `uniform`, only the first address counts.
    #[inline(always)]
    pub fn of<'a, S: Simd>(&self, simd: S, addresses: &'a Lanes<i32>, uniform: bool) -> Fetcher<'a> {
        if uniform {
            Fetcher::One(addresses.0[0] as usize / ROW)
        } else {
            Fetcher::Each(Offsets::new(simd, addresses, (self.len - 1) * ROW + 1))
        }
    }
}

/// One, two or three rows of every record. Two lie side by side, where one load fetches both.
#[derive(Default)]
pub struct Field<const ROWS: usize> {
    pairs: Vec<Lanes<f32>>,
    odd_rows: Vec<Lanes<f32>>,
}

impl<const ROWS: usize> Field<ROWS> {
    fn clear(&mut self) {
        self.pairs.resize(2 * ROW * (ROWS / 2), Lanes::default());
        self.odd_rows.resize(ROW * (ROWS % 2), Lanes::default());
    }

    /// Stores the next packet.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, rows: [Plane<S>; ROWS]) {
        if const { ROWS > 1 } {
            let (first, second) = (transpose(rows[0]), transpose(rows[1 % ROWS]));
            let pairs: [[Lanes<f32>; 2]; ROW] = each!(|i| {
                let pairs = interleave_rows(first[i], second[i]);
                each!(|half| Lanes(pairs[half].to_array()))
            });
            self.pairs.extend_from_slice(pairs.as_flattened());
        }
        if const { ROWS % 2 == 1 } {
            let last = transpose(rows[ROWS - 1]);
            let last: [Lanes<f32>; ROW] = each!(|i| Lanes(last[i].to_array()));
            self.odd_rows.extend_from_slice(&last);
        }
    }
}

/// The records of a vector of fragments.
pub enum Fetcher<'a> {
    One(usize),
    Each(Offsets<'a>),
}

impl Fetcher<'_> {
    #[inline(always)]
    pub fn get<const ROWS: usize, S: Simd>(&self, simd: S, field: &Field<ROWS>) -> [Plane<S>; ROWS] {
        let mut rows = [[F32::splat(simd, 0.0); 4]; ROWS];
        self.for_each(
            simd,
            field,
            #[inline(always)]
            |row, plane| rows[row] = plane,
        );
        rows
    }

    /// Hands each row of a field to `take`, with its number.
    #[inline(always)]
    pub fn for_each<const ROWS: usize, S: Simd>(
        &self,
        simd: S,
        field: &Field<ROWS>,
        mut take: impl FnMut(usize, Plane<S>),
    ) {
        match self {
            &Self::One(record) => {
                let [pairs, odd_rows]: [&[Row]; 2] =
                    each!(|i| bytemuck::cast_slice([&field.pairs, &field.odd_rows][i]));
                let _: [(); ROWS] = each!(|row| {
                    let numbers = if row < ROWS / 2 * 2 { &pairs[2 * record + row] } else { &odd_rows[record] };
                    take(row, each!(|i| F32::splat(simd, numbers[i])));
                });
            }
            Self::Each(offsets) => {
                if const { ROWS > 1 } {
                    #[expect(clippy::redundant_closure, reason = "a borrowed closure might not be inlined")]
                    offsets.fetch_pairs(
                        simd,
                        &field.pairs,
                        #[inline(always)]
                        |row, plane| take(row, plane),
                    );
                }
                if const { ROWS % 2 == 1 } {
                    take(ROWS - 1, offsets.fetch(simd, &field.odd_rows));
                }
            }
        }
    }
}
