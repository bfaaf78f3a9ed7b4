//! Takes the view out of the window: as a picture, or as the `render` command that draws it.

use std::ffi::OsString;
use std::path::{self, Path};

use anyhow::{Context, Result};
use softview::{Access, Renderer};

use super::shell::quoted;
use super::viewer::{Rig, Viewer};
use crate::cli::{atomic, picture, terminal, view};

/// Leaves room for a number within the 255 bytes that a name may have.
const LONGEST_STEM: usize = 50;

/// Saves the view, without overlays, under a new name in the current folder, and says so.
pub fn save_picture(viewer: &Viewer, renderer: &mut Renderer) -> Result<String> {
    let rig = viewer.rig.as_ref().context("there is no model to save a picture of")?;
    let frame = renderer.render(&rig.model.scene, &rig.orbit.camera(), &viewer.settings())?;
    let name = atomic::write_new(numbered(stem(rig.model.path())), &picture::png(&frame)?)?;
    Ok(format!("Saved {}", path::absolute(name)?.display()))
}

/// Prints the command on standard output, and says so.
pub fn print_command(viewer: &Viewer) -> Result<String> {
    let rig = viewer.rig.as_ref().context("there is no model to print a command for")?;
    let words: Vec<_> = command(rig, viewer)?.iter().map(|word| quoted(word)).collect();
    terminal::print(words.join(" ") + "\n")?;
    Ok("Printed the render command for this view on standard output".into())
}

fn command(rig: &Rig, viewer: &Viewer) -> Result<Vec<OsString>> {
    let mut words: Vec<OsString> = vec!["softview".into(), "render".into()];
    // An absolute path works from any folder, and cannot be taken for an option.
    words.extend(rig.model.path().map(path::absolute).transpose()?.map(OsString::from));
    for folder in Access::needed_for(&rig.model.files) {
        words.extend(["--allow".into(), folder.into()]);
    }
    words.extend(view::arguments(&rig.orbit, &viewer.settings()).into_iter().map(OsString::from));
    let free = numbered(stem(rig.model.path()) + "-render").find(|name| Path::new(name).symlink_metadata().is_err());
    words.extend(["-o".into(), free.context("every name for the picture is taken")?.into()]);
    Ok(words)
}

/// The model's name, in characters that mean nothing to a shell or to `render -o`.
fn stem(model: Option<&Path>) -> String {
    let name = model.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "softview".into() } else { words.join("-").chars().take(LONGEST_STEM).collect() }
}

fn numbered(stem: String) -> impl Iterator<Item = String> {
    (1..=u32::MAX).map(move |number| format!("{stem}-{number:03}.png"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pictures_name_is_no_option_template_or_hidden_file() {
        let stems = ["a/my_part v2.stl", "-{frame}.obj", "...obj", "куб.ply"].map(|name| stem(Some(Path::new(name))));
        assert_eq!(stems, ["my_part-v2", "frame", "softview", "куб"]);
    }
}
