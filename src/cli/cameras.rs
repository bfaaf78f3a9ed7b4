//! The cameras of a command's frames: the one view, a turntable, or a list from a JSON file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use softview::glam::DVec3;
use softview::{Axis, Camera, Error, Framing, Orbit, Scene};

use super::terminal;

use super::view::ViewOptions;

/// The view options that a list of cameras replaces.
pub const REPLACED_OPTIONS: [&str; 6] = ["eye", "target", "view", "azimuth", "elevation", "distance"];

/// Where a command's frames are seen from, whatever the model.
#[derive(Debug)]
pub enum Views {
    /// The view that the options give.
    One,
    /// This many steps around the model, starting from that view.
    Turntable(u32),
    /// The cameras of a file.
    Listed(Vec<Entry>),
}

/// One camera of a file.
#[derive(Debug, Deserialize)]
#[serde(expecting = r#"a camera, such as {"eye": [0, 0, 5], "target": [0, 0, 0]}"#)]
pub struct Entry {
    eye: [f64; 3],
    target: [f64; 3],
    up: Option<[f64; 3]>,
    fov: Option<f64>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl Views {
    /// The cameras of `file` if there is one, else a turntable if it has a number of frames, else the one view.
    pub fn new(file: Option<&Path>, turntable: Option<u32>) -> Result<Self> {
        match file {
            Some(file) => read(file).map(Self::Listed).with_context(|| file.display().to_string()),
            None => Ok(turntable.map_or(Self::One, Self::Turntable)),
        }
    }

    /// How many frames there are.
    pub fn count(&self) -> usize {
        match self {
            Self::One => 1,
            Self::Turntable(frames) => *frames as usize,
            Self::Listed(entries) => entries.len(),
        }
    }

    /// A valid camera for each frame of this scene.
    pub fn cameras(&self, view: &ViewOptions, scene: &Scene) -> Result<Vec<Camera>, Error> {
        let orbit = |framing| view.orbit(scene, view.base_settings().aspect(), framing);
        match self {
            Self::One => Ok(vec![orbit(Framing::Still)?.camera()]),
            Self::Turntable(frames) => Ok(orbit(Framing::Turning)?.turntable(*frames).map(|at| at.camera()).collect()),
            Self::Listed(entries) => entries.iter().map(|entry| entry.camera(view.unfitted_orbit(scene))).collect(),
        }
    }
}

impl Entry {
    /// What the entry leaves out comes from `defaults`.
    fn camera(&self, defaults: Orbit) -> Result<Camera, Error> {
        let (eye, target) = (DVec3::from(self.eye), DVec3::from(self.target));
        let up = self.up.map_or(defaults.up.vector(), DVec3::from);
        let orbit = Orbit { target, fov_degrees: self.fov.unwrap_or(defaults.fov_degrees), ..defaults };
        // An orbit knows how to turn an eye that lies on its up axis.
        let is_up = |axis: &Axis| up.normalize_or_zero() == axis.vector();
        let up = Axis::ALL.into_iter().find(is_up).map_or(up, |up| Orbit { up, ..orbit }.with_eye(eye).camera().up);
        let camera = Camera { eye, up, ..orbit.camera() };
        camera.validate().map(|()| camera)
    }
}

fn read(file: &Path) -> Result<Vec<Entry>> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(file)?);
    let entries: Vec<Entry> = serde_json::from_reader(BufReader::new(text))?;
    ensure!(!entries.is_empty(), "the list of cameras is empty");
    for (index, entry) in entries.iter().enumerate() {
        entry.camera(Orbit::default()).with_context(|| format!("the camera at index {index}"))?;
    }
    for key in entries.iter().flat_map(|entry| entry.unknown.keys()).collect::<BTreeSet<_>>() {
        terminal::say(format_args!(
            "warning: {}: `{key}` is ignored: a camera has eye, target, up and fov",
            file.display()
        ));
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use softview::Side;

    use super::*;

    fn camera(json: &str) -> Result<Camera, Error> {
        serde_json::from_str::<Entry>(json).unwrap().camera(Orbit {
            up: Axis::Z,
            fov_degrees: 30.0,
            ..Orbit::default()
        })
    }

    #[test]
    fn up_and_fov_default_to_the_view_s() {
        let expected = Camera { fov_degrees: 30.0, ..Camera::look_at(DVec3::X, DVec3::ZERO, DVec3::Z) };
        assert_eq!(camera(r#"{"eye": [1, 0, 0], "target": [0, 0, 0]}"#), Ok(expected));
        let expected = Camera { up: DVec3::new(0.0, 1.0, 1.0), fov_degrees: 60.0, ..expected };
        assert_eq!(camera(r#"{"eye": [1, 0, 0], "target": [0, 0, 0], "up": [0, 1, 1], "fov": 60}"#), Ok(expected));
    }

    #[test]
    fn an_eye_on_its_up_axis_is_turned_as_the_top_view() {
        let top = Orbit::default().seen_from(Side::Top).camera();
        assert_eq!(camera(r#"{"eye": [0, 1, 0], "target": [0, 0, 0], "up": [0, 2, 0], "fov": 40}"#), Ok(top));
        assert!(camera(r#"{"eye": [0, 1, 0], "target": [0, 0, 0], "up": [0, 0, 0]}"#).is_err());
    }
}
