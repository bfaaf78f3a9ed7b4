//! The colours of vertices, faces or edges. Their range is known only once all have been read.

use glam::Vec4;
use rayon::prelude::*;

use super::header::{Element, Scalar};
use super::records::Batch;
use crate::VertexColour;

const CHANNELS: [&[&str]; 3] =
    [&["red", "diffuse_red", "r"], &["green", "diffuse_green", "g"], &["blue", "diffuse_blue", "b"]];
const ALPHA: &[&str] = &["alpha", "diffuse_alpha"];
/// A Gaussian splat's colour is a sum of spherical harmonics. These weigh the one that is the same from all sides.
const SPLAT_CHANNELS: [&[&str]; 3] = [&["f_dc_0"], &["f_dc_1"], &["f_dc_2"]];
/// That harmonic's value, 1 / 2√π.
const SPLAT_HARMONIC: f32 = 0.282_094_8;

/// Collects an element's colours, if it has any.
#[derive(Default)]
pub(super) struct Colours {
    /// The places of red, green, blue and perhaps alpha.
    pub places: Vec<usize>,
    values: Values,
}

#[derive(Default)]
enum Values {
    #[default]
    None,
    Bytes(Vec<VertexColour>),
    Splats(Vec<VertexColour>),
    /// Values, and the least range that each of their channels can have.
    Unscaled(Vec<Vec4>, Vec4),
}

impl Colours {
    pub fn of(element: &Element) -> Self {
        if let Some(channels) = element.scalars(CHANNELS) {
            let places = Vec::from_iter(channels.into_iter().chain(element.scalar(ALPHA)));
            let types = [0, 1, 2, places.len() - 1].map(|channel| element.properties[places[channel]].value);
            let least = types.map(|scalar| if matches!(scalar, Scalar::F32 | Scalar::F64) { 1.0 } else { 255.0 });
            let bytes = types == [Scalar::U8; 4];
            Self {
                places,
                values: if bytes { Values::Bytes(Vec::new()) } else { Values::Unscaled(Vec::new(), least.into()) },
            }
        } else if let Some(channels) = element.scalars(SPLAT_CHANNELS) {
            Self { places: channels.into(), values: Values::Splats(Vec::new()) }
        } else {
            Self::default()
        }
    }

    pub fn extend(&mut self, batch: &Batch) {
        let [red, green, blue, ref alpha @ ..] = self.places[..] else { return };
        // Without an alpha channel every alpha is 0, which `finish` makes opaque.
        let rows = batch.rows([red, green, blue, *alpha.first().unwrap_or(&red)]);
        let rows = rows.map(|[r, g, b, a]| [r, g, b, if alpha.is_empty() { 0.0 } else { a }]);
        match &mut self.values {
            Values::None => {}
            Values::Bytes(colours) => {
                colours.extend(rows.map(|row| VertexColour::from_srgb_bytes(row.map(|c| c as u8))))
            }
            Values::Splats(colours) => {
                colours.extend(rows.map(|row| VertexColour::from_srgb(row.map(|c| 0.5 + SPLAT_HARMONIC * c as f32))));
            }
            Values::Unscaled(values, _) => values.extend(rows.map(|row| Vec4::from(row.map(|c| c as f32)))),
        }
    }

    /// A colour for each record, or none.
    pub fn finish(self) -> Vec<VertexColour> {
        let mut colours = match self.values {
            Values::None => Vec::new(),
            Values::Bytes(colours) | Values::Splats(colours) => colours,
            Values::Unscaled(values, least) => {
                let greatest = values.iter().filter(|value| value.is_finite()).fold(least, |a, &b| a.max(b));
                let white = Vec4::splat(range(greatest.truncate().max_element())).with_w(range(greatest.w));
                values.par_iter().map(|&value| VertexColour::from_srgb((value / white).into())).collect()
            }
        };
        // Writers that have no alpha to give often write 0 throughout.
        if self.places.len() == 3 || colours.iter().all(|colour| colour.0[3] == 0) {
            colours.iter_mut().for_each(|colour| colour.0[3] = u16::MAX);
        }
        colours
    }
}

/// The value of white among values up to `greatest`. Filtering and rounding can overshoot it a little.
fn range(greatest: f32) -> f32 {
    [1.0, 255.0].into_iter().find(|white| greatest < white * 2.0).unwrap_or(65535.0)
}
