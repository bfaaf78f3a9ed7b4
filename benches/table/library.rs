//! The rows that call the library on the ordinary model: loading, preparing, frames, and questions about a frame.

use anyhow::{Context, ensure};
use fastrand::Rng;
use softview::glam::DVec3;
use softview::{AlphaMode, Axis, Background, Camera, Material, Model, Msaa, Scene, Section, Settings, Show};

use crate::formats::{self, Format};
use crate::row::Row;
use crate::{clock, torus};

/// The most pixels across that the window's loupe asks for.
const LOUPE_PIXELS: u32 = 41;

pub fn rows() -> Vec<Row> {
    let loads = formats::ALL.map(load).into();
    [loads, preparing(), modes(), patterns(), sections(), kinds_of_model(), queries()].into_iter().flatten().collect()
}

fn load(format: Format) -> Row {
    Row::new(format!("load: {}", format.name), move |fixture| {
        let path = fixture.file(format, fixture.size.primitives())?;
        clock::time(|| Ok(Model::load(&path)?))
    })
}

fn preparing() -> Vec<Row> {
    let prepare = |name: &str, model: fn(u32) -> Model| {
        Row::new(format!("prepare: {name}"), move |fixture| {
            let model = model(fixture.size.primitives());
            clock::time_with(|| model.clone(), |model| Ok(Scene::new(model)?))
        })
    };
    vec![
        prepare("with normals", |count| torus::with_normals(torus::mesh(count)).into()),
        prepare("without normals", |count| torus::mesh(count).into()),
        prepare("points", |count| torus::points(count).into()),
        Row::new("summary: area and volume", |fixture| {
            let model = Model::from(fixture.mesh());
            clock::time(|| model.summary().volume.context("the torus is not closed"))
        }),
    ]
}

/// A row of frames of the ordinary model, with a change to the settings.
fn frames(name: &str, change: impl Fn(&mut Settings) + 'static) -> Row {
    Row::new(name, move |fixture| {
        let mut settings = fixture.size.settings();
        change(&mut settings);
        fixture.time_frames(fixture.scene(), settings)
    })
}

fn modes() -> Vec<Row> {
    vec![
        frames("mode: shaded", |settings| settings.show = Show::Shaded),
        frames("mode: unlit", |settings| settings.show = Show::Unlit),
        frames("mode: depth", |settings| settings.show = Show::Depth),
        frames("mode: normals", |settings| settings.show = Show::Normals),
        frames("mode: wireframe", |settings| settings.show = Show::Wireframe),
        frames("mode: low-pass", |settings| settings.lowpass = true),
        frames("mode: transparent background", |settings| settings.background = Background::Transparent),
        frames("overlay: edges", |settings| settings.edges = true),
        frames("overlay: grid", |settings| settings.grid = Some(Axis::Y)),
    ]
}

fn patterns() -> Vec<Row> {
    let row = |msaa: Msaa| {
        let name = if msaa == Msaa::Grid2x2 { "2x2".into() } else { msaa.positions().len().to_string() };
        frames(&format!("samples: {name}"), move |settings| settings.msaa = msaa)
    };
    Msaa::ALL.map(row).into()
}

fn sections() -> Vec<Row> {
    let at = |position| Some(Section { axis: Axis::Z, position });
    vec![
        frames("section: still", move |settings| settings.section = at(0.1)),
        Row::new("section: moving", move |fixture| {
            let mut random = Rng::with_seed(4);
            fixture.time_ordinary_frames(|| Settings { section: at(0.2 * random.f64()), ..fixture.size.settings() })
        }),
    ]
}

/// Each has as many primitives as the ordinary model, so that it compares with "mode: shaded".
fn kinds_of_model() -> Vec<Row> {
    let row = |name: &str, model: fn(u32) -> Model| {
        Row::new(format!("model: {name}"), move |fixture| {
            fixture.time_frames(&Scene::new(model(fixture.size.primitives()))?, fixture.size.settings())
        })
    };
    vec![
        row("textured", |count| torus::textured(torus::mesh(count))),
        row("vertex colours", |count| torus::with_colours(torus::mesh(count)).into()),
        row("blended", |count| {
            let glass = Material { opacity: 0.5, alpha_mode: AlphaMode::Blend, ..Material::default() };
            torus::with_material(torus::mesh(count), glass)
        }),
        row("lines", |count| torus::lines(count).into()),
        row("bare points", |count| torus::points(count).into()),
        row("coloured points", |count| torus::with_colours(torus::points(count)).into()),
        row("as many triangles as points", |count| torus::mesh(count).into()),
    ]
}

fn queries() -> Vec<Row> {
    vec![
        Row::new("query: pick", |fixture| {
            let (scene, settings) = (fixture.scene(), fixture.size.settings());
            fixture.time_ordinary_views(|renderer, camera| {
                renderer.pick(scene, camera, &settings, on_the_tube(camera, &settings))?.context("nothing was picked")
            })
        }),
        Row::new("query: the loupe's samples", |fixture| {
            let (scene, settings) = (fixture.scene(), fixture.size.settings());
            fixture.time_ordinary_views(|renderer, camera| {
                let [columns, rows] = on_the_tube(camera, &settings).map(|at| at..at + LOUPE_PIXELS);
                let samples = renderer.inspect(scene, camera, &settings, columns, rows)?;
                ensure!(samples.iter().any(|sample| sample.primitive.is_some()), "the loupe saw nothing");
                Ok(())
            })
        }),
        Row::new("data: depth", |fixture| {
            let (scene, settings, mut depth) = (fixture.scene(), fixture.size.settings(), Vec::new());
            fixture
                .time_ordinary_views(|renderer, camera| Ok(renderer.depth_into(scene, camera, &settings, &mut depth)?))
        }),
        Row::new("data: depth and normals", |fixture| {
            let (scene, settings) = (fixture.scene(), fixture.size.settings());
            fixture.time_ordinary_views(|renderer, camera| Ok(renderer.surface(scene, camera, &settings)?))
        }),
    ]
}

/// A pixel that the torus covers.
fn on_the_tube(camera: &Camera, settings: &Settings) -> [u32; 2] {
    camera.project(DVec3::X, settings.width, settings.height).expect("the eye is outside the torus").as_uvec2().into()
}
