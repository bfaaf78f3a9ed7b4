//! What the rows of one column share: its size, the ordinary model as a scene and as files, and views to draw.

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, fs};

use anyhow::Result;
use softview::{Camera, Frame, Mesh, Orbit, Renderer, Scene, Settings};
use tempfile::TempDir;

use crate::formats::Format;
use crate::{clock, torus};

/// The eye's distance from the torus, in radii of its bounds, at which it just fills the frame's height.
const TORUS_DISTANCE: f64 = 2.2;
const AZIMUTHS_DEGREES: [f64; 3] = [-20.0, 5.0, 30.0];

/// A column of the table.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Size {
    Small,
    Large,
}

impl Size {
    pub fn choose<T>(self, small: T, large: T) -> T {
        match self {
            Self::Small => small,
            Self::Large => large,
        }
    }

    /// How many triangles, lines or points the ordinary model has.
    pub fn primitives(self) -> u32 {
        self.choose(40_000, 1_000_000)
    }

    pub fn settings(self) -> Settings {
        let (width, height) = self.choose((640, 360), (1920, 1080));
        Settings { width, height, ..Settings::default() }
    }

    /// The frame's size, as `--size` takes it.
    pub fn frame(self) -> String {
        let Settings { width, height, .. } = self.settings();
        format!("{width}x{height}")
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {} triangles, {}", self.choose("Small", "Large"), self.primitives(), self.frame())
    }
}

pub struct Fixture {
    pub size: Size,
    pub folder: TempDir,
    scene: OnceCell<Scene>,
    pictures: Option<PathBuf>,
    last_frame: RefCell<Option<Frame>>,
}

impl Fixture {
    pub fn new(size: Size, pictures: Option<PathBuf>) -> Result<Self> {
        // The system's temporary folder may be in memory, which the huge files would fill.
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        Ok(Self { size, folder, scene: OnceCell::new(), pictures, last_frame: RefCell::default() })
    }

    /// The ordinary model.
    pub fn mesh(&self) -> Mesh {
        torus::mesh(self.size.primitives())
    }

    /// The ordinary model, prepared once.
    pub fn scene(&self) -> &Scene {
        self.scene.get_or_init(|| Scene::new(self.mesh().into()).expect("the torus is a valid model"))
    }

    /// A file of a torus with about this many triangles, written once.
    pub fn file(&self, format: Format, triangles: u32) -> Result<PathBuf> {
        let path = self.folder.path().join(format!("{triangles} {}.{}", format.name, format.extension));
        if !path.exists() {
            format.save(&torus::with_normals(torus::mesh(triangles)).into(), &path)?;
        }
        Ok(path)
    }

    /// The time of a frame of a torus.
    pub fn time_frames(&self, scene: &Scene, settings: Settings) -> Result<Duration> {
        self.time_frames_from(scene, TORUS_DISTANCE, || settings)
    }

    /// The time of a frame from `distance` radii away, with settings that may change from one frame to the next.
    pub fn time_frames_from(
        &self,
        scene: &Scene,
        distance: f64,
        mut settings: impl FnMut() -> Settings,
    ) -> Result<Duration> {
        let mut frame = Frame::default();
        let draw = |renderer: &mut Renderer, camera: &Camera| {
            Ok(renderer.render_into(scene, camera, &settings(), &mut frame)?)
        };
        let time = time_views(scene, distance, draw)?;
        self.last_frame.replace(Some(frame));
        Ok(time)
    }

    /// The time of a frame of the ordinary model, with settings that may change from one frame to the next.
    pub fn time_ordinary_frames(&self, settings: impl FnMut() -> Settings) -> Result<Duration> {
        self.time_frames_from(self.scene(), TORUS_DISTANCE, settings)
    }

    /// The time of any other call on a view of the ordinary model.
    pub fn time_ordinary_views<T>(&self, call: impl FnMut(&mut Renderer, &Camera) -> Result<T>) -> Result<Duration> {
        time_views(self.scene(), TORUS_DISTANCE, call)
    }

    /// Saves the frame that a row has just drawn, if it drew any and pictures are wanted.
    pub fn save_picture(&self, row: &str) -> Result<()> {
        if let Some((folder, frame)) = self.pictures.as_ref().zip(self.last_frame.take()) {
            let words: Vec<_> = row.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
            let path = folder.join(format!("{}-{}.png", words.join("-"), self.size.frame()));
            fs::create_dir_all(folder)?;
            image::save_buffer(path, &frame.to_rgba(), frame.width(), frame.height(), image::ColorType::Rgba8)?;
        }
        Ok(())
    }
}

/// The mean time of a call over a few views of a scene's front.
fn time_views<T>(
    scene: &Scene,
    distance: f64,
    mut call: impl FnMut(&mut Renderer, &Camera) -> Result<T>,
) -> Result<Duration> {
    let orbit = Orbit { distance: distance * scene.bounds().radius(), ..Orbit::around(scene) };
    let cameras = AZIMUTHS_DEGREES.map(|azimuth_degrees| Orbit { azimuth_degrees, ..orbit }.camera());
    let mut renderer = Renderer::new();
    let round = || cameras.iter().try_for_each(|camera| call(&mut renderer, camera).map(drop));
    Ok(clock::time(round)? / cameras.len() as u32)
}
