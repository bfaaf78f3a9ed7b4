//! The colour of a vertex.

use glam::Vec4;

use crate::srgb;

/// Red, green and blue in linear light, then alpha. Sixteen bits keep every 8-bit sRGB value apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct VertexColour(pub [u16; 4]);

impl VertexColour {
    /// Opaque white, which leaves a material's colour as it is.
    pub const WHITE: Self = Self([u16::MAX; 4]);

    /// From linear light and alpha, each clamped to 0–1.
    pub fn from_linear(rgba: [f32; 4]) -> Self {
        Self(rgba.map(|value| (value * 65535.0 + 0.5) as u16))
    }

    /// From sRGB and alpha, each from 0 to 1.
    pub fn from_srgb([r, g, b, a]: [f32; 4]) -> Self {
        Self::from_linear([srgb::decode(r), srgb::decode(g), srgb::decode(b), a])
    }

    /// From 8-bit sRGB and alpha.
    pub fn from_srgb_bytes([r, g, b, a]: [u8; 4]) -> Self {
        Self::from_linear([srgb::decode_byte(r), srgb::decode_byte(g), srgb::decode_byte(b), f32::from(a) / 255.0])
    }

    /// Linear light and alpha, from 0 to 1.
    pub fn linear(self) -> Vec4 {
        Vec4::from(self.0.map(f32::from)) / 65535.0
    }
}
