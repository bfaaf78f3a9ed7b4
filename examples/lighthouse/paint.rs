//! The model's materials.

use glam::{DVec3, dvec3};

#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    pub name: &'static str,
    /// In sRGB, as `0xrrggbb`.
    pub colour: u32,
    /// Likewise.
    pub emission: u32,
}

const fn matt(name: &'static str, colour: u32) -> Paint {
    Paint { name, colour, emission: 0 }
}

pub const BRASS: Paint = matt("brass", 0xf0b848);
pub const FOAM: Paint = matt("foam", 0xeafcff);
pub const GRASS: Paint = matt("grass", 0x8fcc58);
pub const IRON: Paint = matt("iron", 0x465672);
pub const LAMP: Paint = Paint { name: "lamp", colour: 0x907020, emission: 0xffd470 };
pub const PINE: Paint = matt("pine", 0x3fa873);
pub const RED: Paint = matt("red", 0xea4a3c);
pub const ROCK: Paint = matt("rock", 0xc4a890);
pub const SEA: Paint = matt("sea", 0x58dcec);
pub const SLATE: Paint = matt("slate", 0x3f7fb8);
pub const STONE: Paint = matt("stone", 0xddd2bf);
pub const WHITE: Paint = matt("white", 0xfff9ee);
pub const WOOD: Paint = matt("wood", 0xc98a50);

/// A tint for what lies in light shade, which the sky makes a little blue.
pub const SHADE: DVec3 = dvec3(0.8, 0.82, 0.9);
/// A tint for what the sky hardly reaches.
pub const DEEP_SHADE: DVec3 = dvec3(0.52, 0.57, 0.7);
/// No tint.
pub const SUN: DVec3 = DVec3::ONE;
