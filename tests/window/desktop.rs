//! An X server and a folder for one test, with softview running in them.
//!
//! Nothing here sleeps for a set time and hopes: each step waits for its own result, so a busy machine is only slower.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use image::{GenericImageView, Rgb, RgbImage};
use softview::glam::DVec3;
use softview::{Camera, Orbit};

use crate::common::Folder;

const PROGRAM: &str = env!("CARGO_BIN_EXE_softview");
const PATIENCE: Duration = Duration::from_secs(60);
pub const WIDTH: u32 = 640;
pub const HEIGHT: u32 = 480;
pub const BACKGROUND: Rgb<u8> = Rgb([0x20, 0x24, 0x2c]);

/// An OBJ file of a box from the origin to `corner`.
pub fn box_obj(corner: [u32; 3]) -> String {
    let vertex = |i: u32| format!("v {} {} {}\n", (i & 1) * corner[0], (i >> 1 & 1) * corner[1], (i >> 2) * corner[2]);
    (0..8).map(vertex).collect::<String>() + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
}

/// The part of a picture that the display, notices and axes leave alone.
pub fn middle(picture: &RgbImage) -> RgbImage {
    picture.view(90, 32, picture.width() - 90, picture.height() - 32 - 90).to_image()
}

/// How many pixels have this colour.
pub fn count(picture: &RgbImage, colour: Rgb<u8>) -> usize {
    picture.pixels().filter(|&&pixel| pixel == colour).count()
}

pub struct Desktop {
    folder: Folder,
    server: Child,
    display: String,
    viewer: Option<Child>,
    window: String,
}

impl Desktop {
    /// An empty screen, as large as the window will be, and a folder that holds `cube.obj`, of side 20.
    pub fn new() -> Self {
        let folder = Folder::new();
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0"])
            .arg(format!("{WIDTH}x{HEIGHT}x24"))
            .arg("-fbdir")
            .arg(folder.path("Xvfb_screen0").parent().unwrap())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb must be installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().expect("Xvfb must start").unwrap();
        let desktop = Self { folder, server, display: format!(":{number}"), viewer: None, window: String::new() };
        desktop.write("cube.obj", box_obj([20; 3]));
        desktop
    }

    /// The cube, paused and on screen.
    pub fn with_cube() -> Self {
        let desktop = Self::new().open("cube.obj --still");
        desktop.expect_render("cube.obj");
        desktop
    }

    /// Starts the viewer with these arguments, and gives its window the keyboard.
    pub fn open(mut self, arguments: &str) -> Self {
        let mut command = self.command(PROGRAM);
        command.args(arguments.split_whitespace()).args(["--size", &format!("{WIDTH}x{HEIGHT}")]);
        command.stdout(File::create(self.path("stdout")).unwrap()).stderr(File::create(self.path("stderr")).unwrap());
        self.viewer = Some(command.spawn().unwrap());
        self.window = self.wait_for("the window", || self.try_xdotool("search --onlyvisible --name softview"));
        self.xdotool(&format!("windowfocus --sync {}", self.window));
        self
    }

    /// A program that sees this desktop alone, and finds the test's own programs and softview first.
    pub fn command(&self, program: &str) -> Command {
        let system = env::var_os("PATH").unwrap_or_default();
        let own = [self.path("bin"), Path::new(PROGRAM).parent().unwrap().into()];
        let mut command = Command::new(program);
        command
            .current_dir(self.path("stdout").parent().unwrap())
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY");
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.path("no-bus").display()));
        command.env("PATH", env::join_paths(own.into_iter().chain(env::split_paths(&system))).unwrap());
        command
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.folder.write(name, contents);
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// Tries until there is a result. If none comes, it leaves a screenshot to look at.
    pub fn wait_for<T>(&self, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if let Some(result) = attempt() {
                return result;
            }
            thread::sleep(Duration::from_millis(30));
        }
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.png", thread::current().name().unwrap()));
        self.screenshot().save(&path).unwrap();
        panic!("gave up waiting for {what}; see {}\n{}", path.display(), self.read("stderr"));
    }

    fn try_xdotool(&self, arguments: &str) -> Option<String> {
        let output = self.command("xdotool").args(arguments.split(' ')).output().expect("xdotool must be installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        self.try_xdotool(&arguments.replace("WINDOW", &self.window)).expect(arguments)
    }

    /// Taps keys, each as briefly as can be.
    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key --delay 0 {keys}"));
    }

    /// Does things with the mouse. Its buttons are polled, so each waits until the viewer has seen the one before.
    pub fn mouse(&self, steps: &[&str]) {
        for step in steps {
            self.xdotool(step);
            self.view();
        }
    }

    /// Presses C. The answer also proves that the viewer has taken all earlier input.
    pub fn view(&self) -> View {
        let before = self.read("stdout").len();
        self.keys("c");
        View(self.wait_for("C's command", || Some(self.read("stdout")[before..].strip_suffix('\n')?.to_owned())))
    }

    /// What is on the screen, from the XWD file in which Xvfb keeps it.
    pub fn screenshot(&self) -> RgbImage {
        let file = fs::read(self.path("Xvfb_screen0")).unwrap();
        let (pixels, _) = file[file.len() - (WIDTH * HEIGHT * 4) as usize..].as_chunks();
        let channels =
            pixels.iter().flat_map(|&pixel| [16, 8, 0].map(|shift| (u32::from_ne_bytes(pixel) >> shift) as u8));
        RgbImage::from_vec(WIDTH, HEIGHT, channels.collect()).unwrap()
    }

    /// Waits for a screenshot that passes a test, and that is not half of one frame and half of the next.
    pub fn expect_screen(&self, what: &str, test: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.wait_for(what, || Some(self.screenshot()).filter(|shot| test(shot) && *shot == self.screenshot()))
    }

    /// Waits until the window shows what `softview render` draws with these arguments.
    pub fn expect_render(&self, arguments: &str) -> RgbImage {
        self.expect_command(&format!("softview render {arguments} --size {WIDTH}x{HEIGHT} -o expected.png"))
    }

    /// Waits until the window shows what a shell command draws, and returns that picture.
    pub fn expect_command(&self, command: &str) -> RgbImage {
        let output = self.command("sh").args(["-c", command]).output().unwrap();
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        let picture = self.picture(command.rsplit(' ').next().unwrap().trim_matches('\''));
        let expected = middle(&picture);
        assert!(count(&expected, expected[(0, 0)]) < expected.pixels().len(), "{command} draws nothing");
        self.expect_screen(command, |shot| {
            middle(&shot.view(0, 0, picture.width(), picture.height()).to_image()) == expected
        });
        picture
    }

    pub fn expect_stderr(&self, text: &str) {
        self.wait_for(text, || self.read("stderr").contains(text).then_some(()));
    }

    pub fn expect_title(&self, name: &str) {
        self.wait_for(name, || (self.xdotool("getwindowname WINDOW") == format!("{name} - softview")).then_some(()));
    }

    /// Waits for the viewer to end.
    pub fn exit_code(mut self) -> Option<i32> {
        let mut viewer = self.viewer.take().unwrap();
        self.wait_for("the viewer to end", || viewer.try_wait().unwrap()).code()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if let Some(viewer) = &mut self.viewer {
            viewer.kill().and_then(|()| viewer.wait()).ok();
        }
        // Asked rather than killed, Xvfb removes its socket.
        Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status().ok();
        self.server.wait().ok();
    }
}

/// The command that C printed.
#[derive(Debug, PartialEq)]
pub struct View(pub String);

impl View {
    /// Its orbit, for a model with Y up.
    pub fn orbit(&self) -> Orbit {
        let numbers = |option: &str| -> Vec<f64> {
            let value = self.0.split(' ').skip_while(|&word| word != option).nth(1).expect(option);
            value.split(',').map(|number| number.parse().unwrap()).collect()
        };
        Orbit {
            target: DVec3::from_slice(&numbers("--target")),
            distance: numbers("--distance")[0],
            azimuth_degrees: numbers("--azimuth")[0],
            elevation_degrees: numbers("--elevation")[0],
            ..Orbit::default()
        }
    }

    /// The pixel on which a point lands.
    pub fn pixel_of(&self, point: DVec3) -> [i32; 2] {
        Camera::project(&self.orbit().camera(), point, WIDTH, HEIGHT).unwrap().floor().as_ivec2().into()
    }

    /// The step that moves the pointer to a point.
    pub fn move_to(&self, point: DVec3) -> String {
        let [x, y] = self.pixel_of(point);
        format!("mousemove {x} {y}")
    }
}
