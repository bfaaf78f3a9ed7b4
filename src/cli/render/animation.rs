//! Looping GIF files. All frames share one palette, so that colours do not flicker, and the background is exact.

use anyhow::Result;
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Repeat};
use softview::{Background, Frame};

/// The palette's last entry is the background. The others are for the model.
const BACKGROUND_INDEX: u8 = 255;
/// About how many of a frame's pixels help to choose the palette.
const SAMPLES_PER_FRAME: usize = 30_000;
/// Browsers show a frame with a shorter delay for a tenth of a second instead.
const LEAST_DELAY_CENTISECONDS: f64 = 2.0;

/// One compressed frame.
pub type Still = gif::Frame<'static>;

/// The 256 colours of an animation.
pub struct Palette {
    colours: NeuQuant,
    background: Background,
}

/// Some of the colours in `frame` that are not the background.
pub fn sample_colours(frame: &Frame, background: Background) -> Vec<[u8; 4]> {
    let colours = || frame.pixels().iter().filter_map(|&pixel| model_colour(pixel, background));
    colours().step_by(colours().count().div_ceil(SAMPLES_PER_FRAME).max(1)).collect()
}

/// The pixel as opaque red, green, blue and alpha, or `None` for the background. A GIF has no partial transparency.
fn model_colour(pixel: u32, background: Background) -> Option<[u8; 4]> {
    let [alpha, r, g, b] = pixel.to_be_bytes();
    (alpha >= 128 && background != Background::Colour([r, g, b])).then_some([r, g, b, 255])
}

impl Palette {
    /// The palette that suits these samples.
    pub fn new(samples: &[[u8; 4]], background: Background) -> Self {
        // The quantizer needs many samples to settle, however few a small picture has.
        let samples = samples.repeat(SAMPLES_PER_FRAME.div_ceil(samples.len().max(1)));
        Self { colours: NeuQuant::new(1, BACKGROUND_INDEX.into(), samples.as_flattened()), background }
    }

    /// The frame in this palette, compressed.
    pub fn still(&self, frame: &Frame) -> Still {
        let mut indices = Vec::with_capacity(frame.pixels().len());
        for run in frame.pixels().chunk_by(|a, b| a == b) {
            let colour = model_colour(run[0], self.background);
            let index = colour.map_or(BACKGROUND_INDEX, |colour| self.colours.index_of(&colour) as u8);
            indices.resize(indices.len() + run.len(), index);
        }
        let transparent = (self.background == Background::Transparent).then_some(BACKGROUND_INDEX);
        let mut still = Still::from_indexed_pixels(frame.width() as u16, frame.height() as u16, indices, transparent);
        // Otherwise earlier frames would show through the transparent pixels.
        still.dispose = DisposalMethod::Background;
        still.make_lzw_pre_encoded();
        still
    }

    /// A file that shows `stills`, of which there is at least one, in a loop that takes about `seconds`.
    pub fn animation(&self, stills: Vec<Still>, seconds: f64) -> Result<Vec<u8>> {
        let mut palette = self.colours.color_map_rgb();
        palette.extend(if let Background::Colour(colour) = self.background { colour } else { [0; 3] });
        let mut encoder = Encoder::new(Vec::new(), stills[0].width, stills[0].height, &palette)?;
        encoder.set_repeat(Repeat::Infinite)?;
        let delay = (seconds * 100.0 / stills.len() as f64).round().max(LEAST_DELAY_CENTISECONDS) as u16;
        for still in stills {
            encoder.write_lzw_pre_encoded_frame(&Still { delay, ..still })?;
        }
        Ok(encoder.into_inner()?)
    }
}
