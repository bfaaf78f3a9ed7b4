//! The piecewise sRGB curve of IEC 61966-2-1, between stored values and linear light.

use std::sync::LazyLock;

/// Linear light from an sRGB value, both from 0 to 1.
pub fn decode(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// An sRGB value from linear light, both from 0 to 1.
pub fn encode(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Linear light from an 8-bit sRGB value.
pub fn decode_byte(value: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| decode(byte as f32 / 255.0)));
    TABLE[usize::from(value)]
}

/// The nearest 8-bit sRGB value to linear light.
pub fn encode_byte(light: f32) -> u8 {
    (encode(light) * 255.0).round() as u8
}
