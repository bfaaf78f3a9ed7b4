//! The outputs that `render`'s options ask for: what each holds, and what it is called.

use std::path::{self, Path, PathBuf};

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

/// One of the options that name an output.
struct Kind {
    option: &'static str,
    value: fn(&Options) -> &Option<PathBuf>,
    /// What follows the model's name when the option names a folder.
    ending: &'static str,
    /// What each extension means.
    extensions: &'static [(&'static str, Content)],
}

const KINDS: [Kind; 5] = [
    Kind {
        option: "-o",
        value: |options| &options.output,
        ending: "png",
        extensions: &[
            ("png", Content::Picture(Format::Png)),
            ("jpg", Content::Picture(Format::Jpeg)),
            ("jpeg", Content::Picture(Format::Jpeg)),
            ("gif", Content::Gif),
        ],
    },
    Kind {
        option: "--depth",
        value: |options| &options.depth,
        ending: "depth.npy",
        extensions: &[("npy", Content::DepthNpy), ("png", Content::DepthPng)],
    },
    Kind {
        option: "--normals",
        value: |options| &options.normals,
        ending: "normals.npy",
        extensions: &[("npy", Content::NormalsNpy), ("png", Content::NormalsPng)],
    },
    Kind {
        option: "--mask",
        value: |options| &options.mask,
        ending: "mask.png",
        extensions: &[("png", Content::Mask)],
    },
    Kind {
        option: "--camera-out",
        value: |options| &options.camera_out,
        ending: "camera.json",
        extensions: &[("json", Content::Camera)],
    },
];

/// The outputs of a command with this many frames. There is at least one.
pub fn requested(options: &Options, frames: usize) -> Result<Vec<Output>, Usage> {
    let named = KINDS.iter().filter_map(|kind| Some(kind.output((kind.value)(options).as_ref()?, frames)));
    let outputs = named.collect::<Result<Vec<_>, _>>()?;
    for output in &outputs {
        if let Content::Picture(format) = output.content {
            format.holding(options.view.background)?;
        }
    }
    if outputs.is_empty() {
        return Err(Usage("nothing to write: give -o OUT, or --depth, --normals, --mask or --camera-out".into()));
    }
    Ok(outputs)
}

impl Kind {
    fn output(&self, path: &Path, frames: usize) -> Result<Output, Usage> {
        if self.option == "-o" && path.as_os_str() == "-" {
            return Ok(Output { content: Content::Picture(Format::Png), template: None });
        }
        let refuse = |reason: &str| Usage(format!("{} {}: {reason}", self.option, path.display()));
        let is_folder =
            path.to_string_lossy().ends_with(path::is_separator) || path.is_dir() && self.content(path).is_none();
        let template =
            if is_folder { Template::in_folder(path, frames > 1, self.ending) } else { Template(path.into()) };
        let Some(content) = self.content(&template.0) else {
            let extensions: Vec<_> = self.extensions.iter().map(|(extension, _)| format!(".{extension}")).collect();
            return Err(refuse(&format!("the name must end in {}, or in / for a folder", extensions.join(", "))));
        };
        match (content, template.is_numbered()) {
            (Content::Gif, true) => Err(refuse("a .gif holds all the frames, so its name cannot have {frame}")),
            (Content::Gif, false) | (_, true) => Ok(Output { content, template: Some(template) }),
            (_, false) if frames > 1 => Err(refuse("every frame would have this same name; put {frame} in it")),
            (_, false) => Ok(Output { content, template: Some(template) }),
        }
    }

    fn content(&self, path: &Path) -> Option<Content> {
        let extension = path.extension()?;
        self.extensions.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|&(_, content)| content)
    }
}
