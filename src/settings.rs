//! How a frame is drawn: everything but the model and the camera.

use strum::{Display, EnumString, VariantNames};

use crate::{Axis, Bounds, Error, MAX_SIDE};

/// How a frame is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// Pixels across, from 1 to [`MAX_SIDE`].
    pub width: u32,
    /// Pixels down, from 1 to [`MAX_SIDE`].
    pub height: u32,
    /// Where coverage and depth are sampled in each pixel.
    pub msaa: Msaa,
    /// Blurs the finished frame with the kernel (1 2 1)ᵀ(1 2 1)/16, in linear light.
    pub lowpass: bool,
    /// What the picture shows of the surface.
    pub show: Show,
    /// Draws the edges of polygons over the surface.
    pub edges: bool,
    /// Draws a ground grid with axes under the model, taking this direction as up.
    pub grid: Option<Axis>,
    /// What lies behind the model.
    pub background: Background,
    /// Cuts the model open.
    pub section: Option<Section>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            width: 1280,
            height: 720,
            msaa: Msaa::default(),
            lowpass: false,
            show: Show::default(),
            edges: false,
            grid: None,
            background: Background::default(),
            section: None,
        }
    }
}

impl Settings {
    /// Checks that a frame of this size can be drawn.
    pub fn validate(&self) -> Result<(), Error> {
        let fits = [self.width, self.height].iter().all(|side| (1..=MAX_SIDE).contains(side));
        if fits { Ok(()) } else { Err(Error::Size(self.width, self.height)) }
    }

    /// Width over height.
    pub fn aspect(&self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }
}

/// A pattern of samples in a pixel. As text it is `1`, `2`, `4`, `8` or `2x2`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Msaa {
    /// One sample, at the centre.
    #[strum(serialize = "1")]
    Off,
    /// Two samples on a diagonal.
    #[strum(serialize = "2")]
    X2,
    /// Four samples on a rotated grid.
    #[default]
    #[strum(serialize = "4")]
    X4,
    /// Eight samples, no two in a row or column.
    #[strum(serialize = "8")]
    X8,
    /// Four samples on the textbook grid, at 0.25 and 0.75.
    #[strum(serialize = "2x2")]
    Grid2x2,
}

impl Msaa {
    /// Every pattern.
    pub const ALL: [Self; 5] = [Self::Off, Self::X2, Self::X4, Self::X8, Self::Grid2x2];

    /// Where the samples lie, in sixteenths of a pixel from its centre, with y down.
    pub const fn positions(self) -> &'static [[i32; 2]] {
        match self {
            Self::Off => &[[0, 0]],
            Self::X2 => &[[4, 4], [-4, -4]],
            Self::X4 => &[[-2, -6], [6, -2], [-6, 2], [2, 6]],
            Self::X8 => &[[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]],
            Self::Grid2x2 => &[[-4, -4], [4, -4], [-4, 4], [4, 4]],
        }
    }
}

/// What a picture shows of the surface. As text it is its name in lower case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Show {
    /// The surface under the studio lights.
    #[default]
    Shaded,
    /// Its albedo alone.
    Unlit,
    /// Its linear depth over the range in the frame: white is nearest, on a black background.
    Depth,
    /// Its view-space normal `n`, as the colour `n / 2 + 0.5`.
    Normals,
    /// The edges of its polygons, with hidden lines removed.
    Wireframe,
}

/// What lies behind the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Background {
    /// An sRGB colour.
    Colour([u8; 3]),
    /// Nothing: the frame gets straight alpha.
    Transparent,
}

impl Default for Background {
    fn default() -> Self {
        Self::Colour([0x20, 0x24, 0x2c])
    }
}

/// A plane that hides everything beyond it. Closed solids get a flat cap where it cuts them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Section {
    /// The plane's normal, which points to the hidden side.
    pub axis: Axis,
    /// The plane's coordinate on that axis, in the file's units.
    pub position: f64,
}

impl Section {
    /// The plane that lies `fraction` of the way from the minimum of `bounds` to its maximum.
    pub fn at_fraction(axis: Axis, fraction: f64, bounds: &Bounds) -> Self {
        let (min, max) = (bounds.min[axis.index()], bounds.max[axis.index()]);
        Self { axis, position: min * (1.0 - fraction) + max * fraction }
    }
}
