//! What is settled before anything is drawn: the cameras, every output's name, and the files that must be spared.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;
use softview::Model;

use super::Options;
use super::batch;
use super::output::{self, Content, Output};
use super::progress::Bar;
use crate::cli::Usage;
use crate::cli::cameras::Views;
use crate::cli::guard::{self, Protected};
use crate::cli::input::Input;

/// A checked `render` command.
pub struct Plan<'a> {
    pub options: &'a Options,
    pub views: Views,
    outputs: Vec<Output>,
    /// The cameras and the models, and all that a batch's models refer to if any file is to be replaced.
    protected: Protected,
}

/// One thing to write.
#[derive(Debug)]
pub struct Target {
    pub content: Content,
    /// Where it goes, or `None` for standard output.
    pub path: Option<PathBuf>,
}

impl<'a> Plan<'a> {
    pub fn new(options: &'a Options, inputs: &[Input]) -> Result<Self> {
        let views = Views::new(options.cameras.as_deref(), options.turntable)?;
        let outputs = output::requested(options, views.count())?;
        let protected = inputs.iter().flat_map(|input| &input.path).chain(&options.cameras).collect();
        let mut plan = Self { options, views, outputs, protected };
        plan.check_standard_output(inputs.len())?;
        plan.check_names_differ(inputs)?;
        if inputs.len() > 1 && inputs.iter().any(|input| plan.paths(input).any(|path| guard::exists(&path))) {
            plan.protect_references(inputs);
        }
        Ok(plan)
    }

    /// What is still to be written for one frame of a model. An animation counts as part of the first frame.
    pub fn targets(&self, input: &Input, frame: usize) -> impl Iterator<Item = Target> {
        let is_skipped =
            |target: &Target| self.options.skip_existing && target.path.as_deref().is_some_and(guard::exists);
        self.all_targets(input, frame).filter(move |target| !is_skipped(target))
    }

    /// Whether nothing is left to write for this model, so that it need not be loaded.
    pub fn is_done(&self, input: &Input) -> bool {
        (0..self.views.count()).all(|frame| self.targets(input, frame).next().is_none())
    }

    /// Fails if any of this model's outputs would replace an input.
    pub fn check_inputs_are_spared(&self, input: &Input, model: &Model) -> Result<()> {
        let own = Protected::from_iter(&model.files);
        self.paths(input).try_for_each(|path| own.check(&path).and_then(|()| self.protected.check(&path)))
    }

    fn all_targets(&self, input: &Input, frame: usize) -> impl Iterator<Item = Target> {
        let outputs = self.outputs.iter().filter(move |output| output.content != Content::Gif || frame == 0);
        outputs.map(move |Output { content, template }| Target {
            content: *content,
            path: template.as_ref().map(|template| template.path(&input.name, frame)),
        })
    }

    /// The files that are still to be written for a model.
    fn paths(&self, input: &Input) -> impl Iterator<Item = PathBuf> {
        (0..self.views.count()).flat_map(move |frame| self.targets(input, frame)).filter_map(|target| target.path)
    }

    fn check_standard_output(&self, models: usize) -> Result<(), Usage> {
        let is_used = self.outputs.iter().any(|output| output.template.is_none());
        if is_used && models * self.views.count() > 1 {
            Err(Usage("-o - takes one picture, but there are several; name files with {name} and {frame}".into()))
        } else if is_used && io::stdout().is_terminal() {
            Err(Usage("-o - would write a PNG to the terminal; send it to a file or a pipe".into()))
        } else {
            Ok(())
        }
    }

    fn check_names_differ(&self, inputs: &[Input]) -> Result<(), Usage> {
        let frames = || inputs.iter().flat_map(|input| (0..self.views.count()).map(move |frame| (input, frame)));
        let files = || {
            frames()
                .flat_map(|(input, frame)| self.all_targets(input, frame).filter_map(move |to| Some((input, to.path?))))
        };
        let mut places = Places::default();
        // A dataset can have millions of files, so only hashes are kept, and a repeat is then looked up.
        let (hasher, mut hashes) = (RandomState::new(), HashSet::new());
        for (index, (input, path)) in files().enumerate() {
            let place = places.of(&path);
            if !hashes.insert(hasher.hash_one(&place))
                && let Some((first, _)) = files().take(index).find(|(_, earlier)| places.of(earlier) == place)
            {
                let path = path.display();
                return Err(Usage(if std::ptr::eq(first, input) {
                    format!("two outputs have the same name, {path}")
                } else {
                    format!("{first} and {input} would have the same output, {path}; each needs its own {{name}}")
                }));
            }
        }
        Ok(())
    }

    /// One model's output may be another's texture, and only reading all of them tells.
    fn protect_references(&mut self, inputs: &[Input]) {
        let progress = Bar::new("checking what the models refer to", inputs.len());
        let files = batch::each_model(&inputs.iter().collect::<Vec<_>>(), self.options, |_, loaded| {
            progress.share(1).advance();
            loaded.map_or_else(|error| error.files, |model| model.files)
        });
        self.protected.extend(files.into_iter().flatten());
    }
}

/// Gives paths that are equal whenever two outputs would be one file. It resolves each folder once.
#[derive(Default)]
struct Places(HashMap<PathBuf, PathBuf>);

impl Places {
    fn of(&mut self, output: &Path) -> PathBuf {
        let folder = output.parent().unwrap_or(output).to_owned();
        let resolved = self.0.entry(folder).or_insert_with(|| guard::destination(output));
        let place = resolved.with_file_name(output.file_name().unwrap_or_default());
        if cfg!(any(windows, target_os = "macos")) { place.to_string_lossy().to_lowercase().into() } else { place }
    }
}
