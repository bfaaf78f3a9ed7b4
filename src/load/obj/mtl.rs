//! Reads a material library through tobj.
//!
//! tobj drops a whole library for one small fault, so it is given only statements that are known to be sound, in its
//! own spelling. Names are percent-encoded on the way, since it takes only UTF-8.

use std::fmt::Write;
use std::path::Path;

use glam::{Affine2, DVec3, Vec2, Vec3};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

use super::statement::{self, Statement, first_word};
use crate::Wrap;
use crate::load::{Context, Fault, text};

const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

/// A material as its library defines it. Colours are sRGB.
pub struct Definition {
    pub name: Vec<u8>,
    pub diffuse: Option<Vec3>,
    pub emission: Option<Vec3>,
    pub opacity: f32,
    /// `map_Kd`, `map_d` and `map_Ke`.
    pub maps: [Option<MapStatement>; 3],
}

/// A texture's file and options.
pub struct MapStatement {
    pub file: Vec<u8>,
    pub image_from_uv: Affine2,
    pub wrap: Wrap,
}

pub struct Library {
    pub definitions: Vec<Definition>,
    /// The file of every map, of whatever kind.
    pub files: Vec<Vec<u8>>,
}

pub fn read(context: &Context, path: &Path, bytes: &[u8]) -> Result<Library, Fault> {
    let (mut repaired, mut files) = (String::new(), Vec::new());
    statement::for_each(bytes, |statement| {
        if is_map(statement) {
            files.push(MapStatement::parse(statement.arguments).file);
        }
        match repair(statement) {
            Ok(line) => repaired.extend(line.map(|line| line + "\n")),
            Err(Fault { cause, .. }) => {
                let name = path.file_name().unwrap_or_default().display();
                context.warn(format_args!("{name}, line {} is left out: {cause}", statement.line));
            }
        }
        Ok(())
    })?;
    let (materials, _) = tobj::load_mtl_buf(&mut repaired.as_bytes()).map_err(Fault::malformed)?;
    Ok(Library { definitions: materials.iter().filter_map(Definition::new).collect(), files })
}

fn is_map(statement: Statement) -> bool {
    statement.keyword.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"map_"))
        || ["bump", "disp", "decal", "refl", "norm"].iter().any(|keyword| statement.is(keyword))
}

/// The statement as tobj needs it, or `None` if it has no bearing on the picture.
fn repair(statement: Statement) -> Result<Option<String>, Fault> {
    let keywords = ["newmtl", "Kd", "Ke", "d", "Tr", "map_Kd", "map_d", "map_Ke"];
    let Some(keyword) = keywords.into_iter().find(|keyword| statement.is(keyword)) else { return Ok(None) };
    let escaped = percent_encode(statement.arguments, ESCAPED);
    let mut line = keyword.to_owned();
    match keyword {
        // The colon keeps an empty name from being refused.
        "newmtl" => _ = write!(line, " :{escaped}"),
        _ if statement.values().next().is_none() && !statement.arguments.contains(&b'.') => return Ok(None),
        "map_Kd" | "map_d" | "map_Ke" => _ = write!(line, " {escaped}"),
        _ => {
            let words = statement.values().filter(|word| word != b"-halo").take(3);
            let values = words.map(|word| Ok(text::number(word)?.0)).collect::<Result<Vec<_>, Fault>>()?;
            let values = match values[..] {
                [grey] => DVec3::splat(grey),
                [red, green, blue] => DVec3::new(red, green, blue),
                _ => DVec3::NAN,
            };
            if !values.as_vec3().is_finite() {
                return Err(Fault::malformed(format!("{} needs one or three finite numbers", text::quote(keyword))));
            }
            _ = write!(line, " {:e} {:e} {:e}", values.x, values.y, values.z);
        }
    }
    Ok(Some(line))
}

impl Definition {
    /// `None` for the nameless material in which tobj keeps what comes before any `newmtl`.
    fn new(material: &tobj::Material) -> Option<Self> {
        let unescape = |text: &str| percent_decode_str(text).collect::<Vec<u8>>();
        let colour = |rgb: [f64; 3]| DVec3::from(rgb).as_vec3().max(Vec3::ZERO);
        let transparency =
            material.unknown_param.get("Tr").and_then(|text| text.split(' ').next()?.parse::<f64>().ok());
        let maps = [
            material.diffuse_texture.as_ref(),
            material.dissolve_texture.as_ref(),
            material.unknown_param.get("map_Ke"),
        ];
        Some(Self {
            name: unescape(material.name.strip_prefix(':')?),
            diffuse: material.diffuse.map(colour),
            emission: material.emissive.map(colour),
            opacity: material.dissolve.unwrap_or(1.0 - transparency.unwrap_or(0.0)).clamp(0.0, 1.0) as f32,
            maps: maps.map(|map| Some(MapStatement::parse(&unescape(map?)))),
        })
    }
}

impl MapStatement {
    /// Options come first, and all that follows is the file's name, spaces included.
    fn parse(mut text: &[u8]) -> Self {
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        loop {
            let (option, mut rest) = first_word(text);
            match &option.to_ascii_lowercase()[..] {
                b"-s" => scale = take_numbers(&mut rest, 3, Vec2::ONE),
                b"-o" => offset = take_numbers(&mut rest, 3, Vec2::ZERO),
                b"-t" => _ = take_numbers(&mut rest, 3, Vec2::ZERO),
                b"-mm" => _ = take_numbers(&mut rest, 2, Vec2::ZERO),
                b"-clamp" => {
                    let (value, after) = first_word(rest);
                    (wrap, rest) = (if value.eq_ignore_ascii_case(b"on") { Wrap::Clamp } else { Wrap::Repeat }, after);
                }
                b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-colorspace" | b"-imfchan" | b"-texres"
                | b"-type" => rest = first_word(rest).1,
                _ => break,
            }
            text = rest;
        }
        // OBJ's v = 0 is the bottom row.
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        Self {
            file: text.to_vec(),
            image_from_uv: flip * Affine2::from_scale_angle_translation(scale, 0.0, offset),
            wrap,
        }
    }
}

/// Takes up to `most` numbers off the front of `text`, and gives the first two. The last word is always the file's.
fn take_numbers(text: &mut &[u8], most: usize, default: Vec2) -> Vec2 {
    let mut values = default.extend(0.0);
    for i in 0..most {
        let (word, rest) = first_word(text);
        match text::number(word) {
            Ok((value, _)) if !rest.is_empty() && (value as f32).is_finite() => {
                (values[i], *text) = (value as f32, rest)
            }
            _ => break,
        }
    }
    values.truncate()
}
