//! The models that a command is given: from paths on the command line to loaded models, and what went wrong.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use softview::{Access, LoadError, LoadOptions, Model, Scene};

use super::resources::Resources;
use super::{discover, terminal};

/// One model to work on.
#[derive(Debug, Clone)]
pub struct Input {
    /// Its file, or `None` for the built-in model.
    pub path: Option<PathBuf>,
    /// What `{name}` stands for: the file's name, under its subfolder if it was found in a folder. It is never
    /// absolute and never holds `..`, so it cannot lead out of an output folder.
    pub name: PathBuf,
}

impl Input {
    /// The model in this file, or else the built-in one.
    pub fn new(path: Option<&Path>) -> Self {
        let name = path.map_or("built-in".as_ref(), |path| path.file_name().unwrap_or("model".as_ref()));
        Self { path: path.map(Path::to_owned), name: name.into() }
    }

    /// The models that `paths` name or hold, and a failure for each folder that is unreadable or has none.
    pub fn all(paths: &[PathBuf]) -> (Vec<Self>, Vec<anyhow::Error>) {
        let (mut inputs, mut failures) = (Vec::new(), Vec::new());
        if paths.is_empty() {
            inputs.push(Self::new(None));
        }
        for path in paths {
            if !path.is_dir() {
                inputs.push(Self::new(Some(path)));
                continue;
            }
            let mut found = discover::models_in(path, usize::MAX).peekable();
            if found.peek().is_none() {
                failures.push(anyhow!("{}: no model files in this folder", path.display()));
            }
            for file in found {
                match file.and_then(|file| Ok(Self { name: file.strip_prefix(path)?.into(), path: Some(file) })) {
                    Ok(input) => inputs.push(input),
                    Err(error) => failures.push(error),
                }
            }
        }
        (inputs, failures)
    }

    /// Reads the model. It may refer only to its own surroundings and to the allowed folders.
    pub fn load(&self, resources: &Resources) -> Result<Model, LoadError> {
        self.load_within(resources, None)
    }

    /// The same, but it gives up once the model's files and images have passed `budget_bytes`.
    pub fn load_within(&self, resources: &Resources, budget_bytes: Option<u64>) -> Result<Model, LoadError> {
        let options = LoadOptions { access: Access::Confined(resources.allow.clone()), budget_bytes, progress: None };
        self.path.as_ref().map_or_else(|| Ok(Model::builtin()), |path| Model::load_with(path, &options))
    }

    /// Prints the model's warnings.
    pub fn warn(&self, model: &Model) {
        model.warnings.iter().for_each(|warning| terminal::say(format_args!("warning: {self}: {warning}")));
    }

    /// Makes the model ready to draw.
    pub fn prepare(&self, model: Model) -> Result<Scene> {
        Scene::new(model).with_context(|| self.to_string())
    }
}

impl Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.as_ref().unwrap_or(&self.name).display().fmt(formatter)
    }
}

/// Ends a command that went on past its failures, out of `total` tries: lists them, and fails if there are any.
pub fn conclude(mut failures: Vec<anyhow::Error>, total: usize) -> Result<()> {
    if total == 1 || failures.is_empty() {
        return failures.pop().map_or(Ok(()), Err);
    }
    failures.iter().for_each(terminal::error);
    bail!("{} of {total} failed", failures.len())
}
