//! Between pixels in sRGB and vectors of linear light.
//!
//! The curve's power is replaced by minimax polynomials. Their errors add up to less than half a step of eight bits,
//! so a colour that is decoded and encoded again comes back the same.

use crate::simd::*;
use crate::{Background, srgb};

/// Red, green and blue in linear light.
pub type Rgb<S> = [F32<S>; 3];

/// Linear light from sRGB values from 0 to 255. Off by at most 0.29 of a step.
#[inline(always)]
pub fn decode<S: Simd>(value: F32<S>) -> F32<S> {
    const STEP: f32 = 1.0 / 255.0;
    const CURVE: [f32; 4] =
        [0.330_616_3 * STEP * STEP * STEP, 0.656_169_7 * STEP * STEP, 0.014_220_33 * STEP, 0.001_546_878];
    let curve = value.mul_add(CURVE[0], CURVE[1]).mul_add(value, CURVE[2]).mul_add(value, CURVE[3]);
    value.simd_le(0.04045 * 255.0).select(value * (STEP / 12.92), curve)
}

/// The byte at bit `shift` of each lane, from 0 to 255.
#[inline(always)]
fn byte<S: Simd>(word: I32<S>, shift: u32) -> F32<S> {
    ((word >> shift) & 0xff).to_float()
}

/// Bytes of sRGB from linear light between 0 and 1. The polynomial is in √light, and off by at most 0.19 of a step.
#[inline(always)]
fn encode<S: Simd>(light: F32<S>) -> I32<S> {
    const CURVE: [f32; 5] = [-78.946_12, 214.927_43, -240.954_18, 369.219_3, -9.436_663 + 0.5];
    let odd = light.mul_add(CURVE[1], CURVE[3]);
    let curve = rough_sqrt(light).mul_add(odd, light.mul_add(CURVE[0], CURVE[2]).mul_add(light, CURVE[4]));
    light.simd_le(0.003_130_8).select(light.mul_add(12.92 * 255.0, 0.5), curve).to_int()
}

/// What lies behind the model, ready to finish pixels with.
#[derive(Debug, Clone, Copy)]
pub struct Backdrop {
    /// The pixel where nothing is drawn.
    pub pixel: u32,
    /// Its linear light, unless it is transparent.
    pub light: Option<[f32; 3]>,
}

impl Backdrop {
    pub fn new(background: Background) -> Self {
        match background {
            Background::Colour([r, g, b]) => {
                Self { pixel: u32::from_be_bytes([0xff, r, g, b]), light: Some([r, g, b].map(srgb::decode_byte)) }
            }
            Background::Transparent => Self { pixel: 0, light: None },
        }
    }

    /// Pixels from colours that are premultiplied by `alpha`. With nothing behind them they get straight alpha.
    #[inline(always)]
    pub fn finish<S: Simd>(&self, colour: Rgb<S>, alpha: F32<S>) -> I32<S> {
        match self.light {
            Some(light) => opaque(each!(|i| (1.0 - alpha).mul_add(light[i], colour[i]))),
            None => {
                let inverse = 1.0 / alpha.max(1e-10);
                pixels(each!(|i| saturate(colour[i] * inverse)), alpha.mul_add(255.0, 0.5).to_int())
            }
        }
    }
}

/// Pixels from colours between 0 and 1 that hide all that is behind them.
#[inline(always)]
pub fn opaque<S: Simd>(colour: Rgb<S>) -> I32<S> {
    pixels(colour, I32::splat(colour[0].simd, 0xff))
}

#[inline(always)]
fn pixels<S: Simd>([red, green, blue]: Rgb<S>, alpha_byte: I32<S>) -> I32<S> {
    (alpha_byte << 24) | (encode(red) << 16) | (encode(green) << 8) | encode(blue)
}

/// The premultiplied colour and the alpha of pixels: the reverse of finishing them with nothing behind.
#[inline(always)]
pub fn premultiplied<S: Simd>(pixels: I32<S>) -> (Rgb<S>, F32<S>) {
    let alpha = byte(pixels, 24) * (1.0 / 255.0);
    (each!(|i| decode(byte(pixels, 16 - 8 * i as u32)) * alpha), alpha)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[simd]
    fn round_trip<S: Simd>(simd: S, value: u8) -> [i32; 2] {
        let exact = F32::splat(simd, srgb::decode_byte(value));
        [encode(exact)[0], encode(decode(F32::splat(simd, value.into())))[0]]
    }

    #[test]
    fn every_byte_survives_decoding_and_encoding() {
        for (level, value) in SimdLevel::available().into_iter().flat_map(|level| (0..=255).map(move |v| (level, v))) {
            assert_eq!(
                dispatch!(level.level, simd => round_trip(simd, value)),
                [i32::from(value); 2],
                "{}",
                level.name()
            );
        }
    }
}
