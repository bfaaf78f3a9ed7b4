//! The view options that the window, `render` and `bench` share.
//!
//! They give the settings and the starting orbit for a scene, and [`arguments`] goes the other way.

use clap::Args;
use softview::glam::DVec3;
use softview::{Axis, Background, Camera, Error, Framing, Msaa, Orbit, Projection, Scene, Settings, Show, Side};

use super::Usage;
use super::resources::Resources;
use super::values::{self, Cut, Size};

/// What the help and the manual call them.
pub const HEADING: &str = "View options";

/// How a model is drawn, and from where.
#[derive(Debug, Clone, Args)]
#[command(next_help_heading = HEADING)]
pub struct ViewOptions {
    /// The picture's size in pixels: WxH, or N for a square
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: Size,
    /// Samples in each pixel; 2x2 is the textbook grid
    #[arg(long, value_name = "SAMPLES", default_value = "4", value_parser = values::named::<Msaa>())]
    pub msaa: Msaa,
    /// Blur the finished frame with a 3x3 kernel
    #[arg(long)]
    pub lowpass: bool,
    /// What to show of the surface
    #[arg(long, value_name = "MODE", default_value = "shaded", value_parser = values::named::<Show>())]
    pub show: Show,
    /// Draw the edges of polygons over the surface
    #[arg(long)]
    pub edges: bool,
    /// Draw a ground grid with axes
    #[arg(long)]
    pub grid: bool,
    /// '#rrggbb', or 'transparent' for files
    #[arg(long, value_name = "COLOUR", default_value = "#20242c", value_parser = values::background)]
    pub background: Background,
    /// The direction that is up [default: z for STL, else y]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = values::named::<Axis>())]
    pub up: Option<Axis>,
    /// Look straight at one side
    #[arg(long, value_name = "SIDE", value_parser = values::named::<Side>())]
    pub view: Option<Side>,
    /// The turn about the up axis: 0 is the front, 90 the right [default: 35]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = values::number)]
    pub azimuth: Option<f64>,
    /// The height above the horizon: 90 is the top [default: 20]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = values::number)]
    pub elevation: Option<f64>,
    /// How far the eye is from the target [default: the model fills the frame]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true, value_parser = values::positive)]
    pub distance: Option<f64>,
    /// Where the camera is, in the file's coordinates
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::point)]
    #[arg(conflicts_with_all = ["view", "azimuth", "elevation", "distance"])]
    pub eye: Option<DVec3>,
    /// What the camera looks at [default: the middle of the model]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::point)]
    pub target: Option<DVec3>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = values::field_of_view)]
    #[arg(default_value_t = Camera::DEFAULT_FOV_DEGREES)]
    pub fov: f64,
    /// Orthographic, as high as the perspective view is at the target
    #[arg(long)]
    pub ortho: bool,
    /// Hide what lies beyond a plane, such as x=1.5 or z=40%; -x=1.5 hides the other side
    #[arg(long, value_name = "AXIS=PLACE", allow_hyphen_values = true, value_parser = values::cut)]
    pub section: Option<Cut>,
    #[command(flatten)]
    pub resources: Resources,
}

impl ViewOptions {
    /// Refuses a view that is wrong whatever the model is, then [starts the resources](Resources::start).
    pub fn start(&self) -> anyhow::Result<()> {
        if let Some((eye, target)) = self.eye.zip(self.target) {
            let camera = Orbit { target, ..Orbit::default() }.with_eye(eye).camera();
            camera.validate().map_err(|error| Usage(error.to_string()))?;
        }
        self.resources.start()
    }

    /// The settings that do not depend on a model: all but the grid and the section.
    pub fn base_settings(&self) -> Settings {
        let Self { size: Size { width, height }, msaa, lowpass, show, edges, background, .. } = *self;
        Settings { width, height, msaa, lowpass, show, edges, background, grid: None, section: None }
    }

    /// How to draw this scene.
    pub fn settings(&self, scene: &Scene) -> Settings {
        Settings {
            grid: self.grid.then(|| self.up.unwrap_or(scene.up())),
            section: self.section.map(|cut| cut.section(&scene.bounds())),
            ..self.base_settings()
        }
    }

    /// The starting orbit, but for its eye and distance.
    pub fn unfitted_orbit(&self, scene: &Scene) -> Orbit {
        let orbit = Orbit::around(scene);
        let orbit = self.view.map_or(orbit, |side| orbit.seen_from(side));
        Orbit {
            target: self.target.unwrap_or(orbit.target),
            azimuth_degrees: self.azimuth.unwrap_or(orbit.azimuth_degrees),
            elevation_degrees: self.elevation.unwrap_or(orbit.elevation_degrees),
            up: self.up.unwrap_or(orbit.up),
            fov_degrees: self.fov,
            projection: if self.ortho { Projection::Orthographic } else { Projection::Perspective },
            ..orbit
        }
    }

    /// Where the camera starts for this scene. Without `--eye` or `--distance`, it is fitted to a frame of this aspect.
    pub fn orbit(&self, scene: &Scene, aspect: f64, framing: Framing) -> Result<Orbit, Error> {
        let orbit = self.unfitted_orbit(scene);
        let orbit = match (self.eye, self.distance) {
            (Some(eye), _) => orbit.with_eye(eye),
            (None, Some(distance)) => Orbit { distance, ..orbit },
            (None, None) => orbit.fit(scene, aspect, framing),
        };
        orbit.camera().validate().map(|()| orbit)
    }
}

/// The view options that give exactly this orbit and these settings, one word an element and not quoted.
#[cfg(any(feature = "window", test))]
pub fn arguments(orbit: &Orbit, settings: &Settings) -> Vec<String> {
    fn unless<T: PartialEq>(value: T, default: T) -> Option<T> {
        (value != default).then_some(value)
    }
    let default = Settings::default();
    let background = |background| match background {
        Background::Colour([r, g, b]) => format!("#{r:02x}{g:02x}{b:02x}"),
        Background::Transparent => "transparent".into(),
    };
    // Rust prints the shortest decimal that reads back as the same number.
    let options = [
        ("--size", Some(format!("{}x{}", settings.width, settings.height))),
        ("--up", Some(orbit.up.to_string())),
        ("--target", Some(format!("{},{},{}", orbit.target.x, orbit.target.y, orbit.target.z))),
        ("--distance", Some(orbit.distance.to_string())),
        ("--azimuth", Some(orbit.azimuth_degrees.to_string())),
        ("--elevation", Some(orbit.elevation_degrees.to_string())),
        ("--fov", unless(orbit.fov_degrees, Camera::DEFAULT_FOV_DEGREES).map(|fov| fov.to_string())),
        ("--msaa", unless(settings.msaa, default.msaa).map(|msaa| msaa.to_string())),
        ("--show", unless(settings.show, default.show).map(|show| show.to_string())),
        ("--background", unless(settings.background, default.background).map(background)),
        ("--section", settings.section.map(|section| format!("{}={}", section.axis, section.position))),
    ];
    let flags = [
        ("--ortho", orbit.projection == Projection::Orthographic),
        ("--lowpass", settings.lowpass),
        ("--edges", settings.edges),
        ("--grid", settings.grid.is_some()),
    ];
    let options = options.into_iter().filter_map(|(name, value)| Some([name.into(), value?])).flatten();
    options.chain(flags.into_iter().filter(|&(_, on)| on).map(|(name, _)| name.into())).collect()
}

#[cfg(test)]
impl ViewOptions {
    /// The options that these words give on a command line.
    pub fn parse<S: AsRef<str>>(words: &[S]) -> Result<Self, clap::Error> {
        let command = Self::augment_args(clap::Command::new("softview").no_binary_name(true));
        clap::FromArgMatches::from_arg_matches(&command.try_get_matches_from(words.iter().map(S::as_ref))?)
    }
}

#[cfg(test)]
mod tests {
    use softview::glam::Vec3;
    use softview::{Mesh, Section};

    use super::*;

    fn scene() -> Scene {
        Scene::new(Mesh::from_triangles(vec![Vec3::X, Vec3::Y * 2.0, Vec3::Z * 4.0], vec![[0, 1, 2]]).into()).unwrap()
    }

    #[test]
    fn the_defaults_are_the_library_s() {
        let (options, scene) = (ViewOptions::parse::<&str>(&[]).unwrap(), scene());
        assert_eq!(options.settings(&scene), Settings::default());
        let orbit = options.orbit(&scene, Settings::default().aspect(), Framing::Still).unwrap();
        assert_eq!(orbit.camera(), Camera::fit(&scene, &Settings::default()));
    }

    #[test]
    fn arguments_give_back_exactly_the_same_view() {
        let orbit = Orbit {
            target: DVec3::new(-0.1, 1e-9, 6e7 / 7.0),
            distance: 1.0 / 3.0,
            azimuth_degrees: -400.0 / 3.0,
            elevation_degrees: -90.0,
            up: Axis::NegZ,
            fov_degrees: 12.5,
            projection: Projection::Orthographic,
        };
        let changed = Settings {
            width: 31,
            height: 17,
            msaa: Msaa::Grid2x2,
            lowpass: true,
            show: Show::Normals,
            edges: true,
            grid: Some(orbit.up),
            background: Background::Colour([0, 1, 254]),
            section: Some(Section { axis: Axis::NegX, position: -2.0 / 3.0 }),
        };
        for (orbit, settings) in [(orbit, changed), (Orbit::default(), Settings::default())] {
            let options = ViewOptions::parse(&arguments(&orbit, &settings)).unwrap();
            assert_eq!(options.orbit(&scene(), 1.0, Framing::Turning), Ok(orbit));
            assert_eq!(options.settings(&scene()), settings);
        }
    }

    #[test]
    fn a_percentage_runs_from_the_minimum_of_the_bounds() {
        let options = ViewOptions::parse(&["--section", "z=25%"]).unwrap();
        assert_eq!(options.settings(&scene()).section, Some(Section { axis: Axis::Z, position: 1.0 }));
    }

    #[test]
    fn negative_values_need_no_equals_sign() {
        let options = ViewOptions::parse(&["--eye", "-3,1,2", "--target", "-.5, 0, 0", "--up", "-y"]).unwrap();
        let expected = (Some(DVec3::new(-3.0, 1.0, 2.0)), Some(DVec3::NEG_X / 2.0), Some(Axis::NegY));
        assert_eq!((options.eye, options.target, options.up), expected);
    }
}
