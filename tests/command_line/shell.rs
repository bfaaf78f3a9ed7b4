//! A scratch folder in which to run the binary.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use image::RgbaImage;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_softview");

pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// From 0 to 2 on each axis.
pub const CUBE: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0 0 2\nv 2 0 2\nv 2 2 2\nv 0 2 2\n\
                        f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

pub struct Shell(tempfile::TempDir);

impl Shell {
    /// A folder that holds these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| shell.write(name, text));
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// Every file under `folder`, hidden ones too, in order and with forward slashes.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|file| file.path().strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/")).collect()
    }

    /// `program` in this folder, with no display.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs softview with arguments that are parted by spaces.
    pub fn run(&self, arguments: &str) -> Output {
        self.command(BINARY).args(arguments.split(' ')).output().unwrap()
    }

    /// The standard output of a command that must succeed.
    pub fn succeed(&self, arguments: &str) -> Vec<u8> {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// The standard error of a command that must exit with `status`.
    pub fn fail(&self, status: i32, arguments: &str) -> String {
        let output = self.run(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {message}");
        message
    }
}
