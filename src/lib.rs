//! Draws 3D models on the CPU alone: no GPU, driver or display.
//!
//! ```
//! use softview::{Camera, Model, Renderer, Scene, Settings};
//!
//! let scene = Scene::new(Model::load("assets/triangles.obj")?)?;
//! let settings = Settings { width: 640, height: 480, ..Settings::default() };
//! let camera = Camera::fit(&scene, &settings);
//!
//! let mut renderer = Renderer::new();
//! let rgba = renderer.render(&scene, &camera, &settings)?.to_rgba();
//! let surface = renderer.surface(&scene, &camera, &settings)?; // depth and normals
//! assert_eq!((rgba.len(), surface.depth.len()), (640 * 480 * 4, 640 * 480));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Model`] is plain data, read from an OBJ, STL, PLY or glTF file or built from a [`Mesh`]'s arrays. A [`Scene`]
//! is a model made ready to draw. A [`Renderer`] draws it from a [`Camera`], which an [`Orbit`] can place, as the
//! [`Settings`] say, into a [`Frame`] of colours or a [`Surface`] of depth and normals.
//!
//! The default features, `cli` and `window`, are only for the `softview` binary. A library user leaves them out with
//! `default-features = false`.

#![warn(missing_docs)]

mod camera;
mod error;
mod frame;
mod load;
mod model;
mod pipeline;
mod scene;
mod settings;
mod simd;
mod sort;
pub mod srgb;

pub use glam;

pub use camera::{Camera, Framing, Orbit, Projection, Side};
pub use error::Error;
pub use frame::{Frame, Surface};

pub use load::{Access, Cause, LoadError, LoadOptions, Progress, printable};

pub use model::{
    AlphaMode, Axis, Bounds, Filter, Image, Instance, Map, Material, Mesh, Model, Primitives, Summary, UvSet,
    VertexColour, Wrap,
};

pub use pipeline::{Hit, Renderer, Sample};
pub use scene::Scene;
pub use settings::{Background, Msaa, Section, Settings, Show};
pub use simd::SimdLevel;

/// The longest side of a picture or texture, in pixels.
pub const MAX_SIDE: u32 = 16_384;
/// The most triangles, lines and points that a model may have, counting each instance.
pub const MAX_PRIMITIVES: u64 = 1_000_000_000;

/// Runs the examples in the library's guide as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryGuide;
