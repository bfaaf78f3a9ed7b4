//! The outputs that `render`'s options ask for: what each holds, and what it is called.

use std::ffi::OsStr;
use std::path::{self, Path};

use super::Options;
use super::template::Template;
use crate::cli::Usage;
use crate::cli::picture::Format;

/// What an output holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Picture(Format),
    /// All of a model's frames in one file.
    Gif,
    DepthNpy,
    DepthPng,
    NormalsNpy,
    NormalsPng,
    Mask,
    Camera,
}

#[derive(Debug)]
pub struct Output {
    pub content: Content,
    /// Its name, or `None` for standard output.
    pub template: Option<Template>,
}

/// Extensions, and what each means. The first is for an option that names a folder or standard output.
type Extensions = &'static [(&'static str, Content)];

const PICTURE: Extensions = &[
    ("png", Content::Picture(Format::Png)),
    ("jpg", Content::Picture(Format::Jpeg)),
    ("jpeg", Content::Picture(Format::Jpeg)),
    ("gif", Content::Gif),
];
const DEPTH: Extensions = &[("npy", Content::DepthNpy), ("png", Content::DepthPng)];
const NORMALS: Extensions = &[("npy", Content::NormalsNpy), ("png", Content::NormalsPng)];
const MASK: Extensions = &[("png", Content::Mask)];
const CAMERA: Extensions = &[("json", Content::Camera)];

/// The outputs of a command with this many frames. There is at least one.
pub fn requested(options: &Options, frames: usize) -> Result<Vec<Output>, Usage> {
    let mut outputs = Vec::from_iter(options.output.as_ref().map(|path| picture(options, path, frames)).transpose()?);
    let data = [
        (&options.depth, "depth.", DEPTH),
        (&options.normals, "normals.", NORMALS),
        (&options.mask, "mask.", MASK),
        (&options.camera_out, "camera.", CAMERA),
    ];
    for (path, label, extensions) in data {
        outputs.extend(path.as_ref().map(|path| named(path, label, extensions, None, frames)).transpose()?);
    }
    if outputs.is_empty() {
        return Err(Usage("nothing to write: give -o OUT, or --depth, --normals, --mask or --camera-out".into()));
    }
    Ok(outputs)
}

/// The output of `-o`.
fn picture(options: &Options, path: &Path, frames: usize) -> Result<Output, Usage> {
    let format = options.format.as_deref();
    let output = if path.as_os_str() == "-" {
        Output { content: content_of(PICTURE, format).unwrap_or(PICTURE[0].1), template: None }
    } else {
        named(path, "", PICTURE, format, frames)?
    };
    if let Content::Picture(format) = output.content {
        format.holding(options.view.background)?;
    }
    Ok(output)
}

/// An output to files. In a folder, `label` keeps them apart from other outputs'. `format` overrides the extension.
fn named(
    path: &Path,
    label: &str,
    extensions: Extensions,
    format: Option<&str>,
    frames: usize,
) -> Result<Output, Usage> {
    let refuse = |reason: &str| Err(Usage(format!("{}: {reason}", path.display())));
    let extension = |path: &Path| content_of(extensions, path.extension().and_then(OsStr::to_str));
    let is_folder = path.to_string_lossy().ends_with(path::is_separator) || path.is_dir() && extension(path).is_none();
    let ending = format!("{label}{}", format.unwrap_or(extensions[0].0));
    let template = if is_folder { Template::in_folder(path, frames > 1, &ending) } else { Template(path.into()) };
    match content_of(extensions, format).or(extension(&template.0)) {
        None => {
            let endings: Vec<_> = extensions.iter().map(|(extension, _)| format!(".{extension}")).collect();
            refuse(&format!("the name must end in {}, or in / for a folder", endings.join(", ")))
        }
        Some(Content::Gif) if template.is_numbered() => refuse("a .gif holds all the frames, so it takes no {frame}"),
        Some(content) if content != Content::Gif && frames > 1 && !template.is_numbered() => {
            refuse("every frame would have the same name; put {frame} in it")
        }
        Some(content) => Ok(Output { content, template: Some(template) }),
    }
}

fn content_of(extensions: Extensions, extension: Option<&str>) -> Option<Content> {
    let extension = extension?;
    extensions.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|&(_, content)| content)
}
