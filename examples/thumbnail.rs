//! Draws a model file to a PNG with a transparent background.
//!
//! `cargo run --release --example thumbnail -- MODEL OUT.png`

use std::env;
use std::error::Error;

use softview::{Background, Camera, Model, Renderer, Scene, Settings};

fn main() -> Result<(), Box<dyn Error>> {
    let (path, output) = env::args_os().nth(1).zip(env::args_os().nth(2)).ok_or("usage: thumbnail MODEL OUT.png")?;
    let scene = Scene::new(Model::load(path)?)?;
    let settings = Settings { width: 256, height: 256, background: Background::Transparent, ..Settings::default() };
    let frame = Renderer::new().render(&scene, &Camera::fit(&scene, &settings), &settings)?;
    image::save_buffer(output, &frame.to_rgba(), frame.width(), frame.height(), image::ColorType::Rgba8)?;
    Ok(())
}
