//! The header: how values are stored, and the elements and properties that they belong to.

use std::ops::ControlFlow;

use crate::load::polygon::{MAX_CORNERS, TooManyCorners};
use crate::load::scanner::Scanner;
use crate::load::{Context, Fault, text};

/// The names of a list of vertex indices.
pub(super) const INDICES: &[&str] = &["vertex_indices", "vertex_index"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// The type of a value. The 64-bit integers are not in the specification, but NumPy-based writers use them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn named(name: &str) -> Result<Self, Fault> {
        Ok(match name {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return Err(Fault::malformed(format!("{} is not a type of PLY", text::quote(name)))),
        })
    }

    #[inline]
    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

pub(super) struct Property {
    /// In lower case.
    pub name: String,
    /// The type of its value, or of each item if it is a list.
    pub value: Scalar,
    /// For a list, the type of its length.
    pub length: Option<Scalar>,
    is_polygon: bool,
}

impl Property {
    /// Checks the length of one of its lists, before any item is read.
    #[inline]
    pub fn list_length(&self, value: f64) -> Result<u32, Fault> {
        match value as u32 {
            length if f64::from(length) != value => Err(Fault::malformed(format!("a list's length is {value}"))),
            length if self.is_polygon && length as usize > MAX_CORNERS => {
                Err(Fault::limit(TooManyCorners(length as usize)))
            }
            length => Ok(length),
        }
    }
}

/// A table of records that have the same properties.
pub(super) struct Element {
    /// In lower case.
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
    /// Where it is declared.
    line: u64,
}

impl Element {
    /// The place of the single value that has the first of these names.
    pub fn scalar(&self, names: &[&str]) -> Option<usize> {
        self.find(names, |property| property.length.is_none())
    }

    /// The places of single values, if it has them all. Each entry lists the names that one may have.
    pub fn scalars<const N: usize>(&self, names: [&[&str]; N]) -> Option<[usize; N]> {
        Vec::from_iter(names.iter().filter_map(|names| self.scalar(names))).try_into().ok()
    }

    /// The place of the list that has the first of these names.
    pub fn list(&self, names: &[&str]) -> Option<usize> {
        self.find(names, |property| property.length.is_some())
    }

    fn find(&self, names: &[&str], fits: impl Fn(&Property) -> bool) -> Option<usize> {
        names.iter().find_map(|name| self.properties.iter().position(|found| found.name == *name && fits(found)))
    }

    /// The fault of an element that lacks what it needs.
    pub fn lacks(&self, properties: &str) -> Fault {
        Fault::malformed(format!("element {} has no {properties}", text::quote(&self.name))).at_line(self.line)
    }
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The names in `TextureFile` comments.
    pub textures: Vec<Vec<u8>>,
}

impl Header {
    /// Reads up to the first value, and checks that a file of `length` bytes can hold what is declared.
    pub fn read(context: &Context, scanner: &mut Scanner, length: u64) -> Result<Self, Fault> {
        if !scanner.has_more()? || !scanner.peek(3)?.get(..3).is_some_and(|magic| magic.eq_ignore_ascii_case(b"ply")) {
            return Err(Fault::malformed("this is not a PLY file: it does not start with `ply`").at_line(1));
        }
        scanner.rest_of_line()?;
        let ends_lines_with_cr = matches!(scanner.peek(2)?, [b'\r', next, ..] if !matches!(next, b'\n' | b'\r'));

        let mut header = Self { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new() };
        loop {
            scanner.has_more()?;
            let (line, declaration) = (scanner.line(), scanner.rest_of_line()?);
            if header.declare(context, declaration, line).map_err(|fault| fault.at_line(line))?.is_break() {
                break;
            }
        }
        if header.encoding != Encoding::Text {
            // The first value may itself look like a line ending, so exactly one is taken.
            let ending = if scanner.peek(2)?.starts_with(b"\r\n") && !ends_lines_with_cr { 2 } else { 1 };
            scanner.take(ending)?;
        }
        header.check_counts(length)?;
        Ok(header)
    }

    /// Takes in one line, and breaks at the last.
    fn declare(&mut self, context: &Context, declaration: &[u8], line: u64) -> Result<ControlFlow<()>, Fault> {
        const TEXTURE_FILE: &str = "texturefile";
        let lower = String::from_utf8_lossy(declaration).to_ascii_lowercase();
        let words = lower.split(|c: char| c.is_whitespace() || c == '\0').filter(|word| !word.is_empty());
        match Vec::from_iter(words)[..] {
            ["end_header", ..] => return Ok(ControlFlow::Break(())),
            ["format", "ascii", ..] => self.encoding = Encoding::Text,
            ["format", "binary_little_endian", ..] => self.encoding = Encoding::LittleEndian,
            ["format", "binary_big_endian", ..] => self.encoding = Encoding::BigEndian,
            ["element", name, count, ..] if let Ok(count) = count.parse() => {
                self.elements.push(Element { name: name.into(), count, properties: Vec::new(), line });
            }
            ["property", "list", length, value, name, ..] => self.add_property(name, value, Some(length))?,
            ["property", value, name, ..] => self.add_property(name, value, None)?,
            ["format" | "element" | "property", ..] => {
                return Err(Fault::malformed(format!("{} is not a valid declaration", text::quote(declaration))));
            }
            // The name keeps its own bytes, which need not be UTF-8.
            ["comment" | "obj_info", TEXTURE_FILE, _, ..] if let Some(at) = lower.find(TEXTURE_FILE) => {
                self.textures.push(declaration[at + TEXTURE_FILE.len()..].trim_ascii().into());
            }
            ["comment" | "obj_info", ..] => {}
            [word, ..] if word.starts_with('#') => {}
            // Some writers leave out the word `comment`.
            [word, ..] if word.parse::<f64>().is_err() => {
                context.warn(format!("the header's line {} is ignored", text::quote(declaration)));
            }
            [] if !declaration.is_empty() => {}
            _ => return Err(Fault::malformed("the header has no `end_header`")),
        }
        Ok(ControlFlow::Continue(()))
    }

    fn add_property(&mut self, name: &str, value: &str, length: Option<&str>) -> Result<(), Fault> {
        let element =
            self.elements.last_mut().ok_or_else(|| Fault::malformed("a property comes before any element"))?;
        let (value, length) = (Scalar::named(value)?, length.map(Scalar::named).transpose()?);
        let is_polygon = element.name == "face" && INDICES.contains(&name);
        element.properties.push(Property { name: name.into(), value, length, is_polygon });
        Ok(())
    }

    fn check_counts(&self, mut bytes_left: u64) -> Result<(), Fault> {
        // A digit and a space, or an empty list.
        let least_bytes = |property: &Property| match self.encoding {
            Encoding::Text => 2,
            _ => property.length.unwrap_or(property.value).bytes() as u64,
        };
        for Element { name, count, properties, line } in &self.elements {
            let bytes = count.saturating_mul(properties.iter().map(least_bytes).sum());
            bytes_left = bytes_left.checked_sub(bytes).ok_or_else(|| {
                let name = text::quote(name);
                let message = format!("element {name} declares {count} records, more than the file's length can hold");
                Fault::malformed(format!("{message}: it is cut short or damaged")).at_line(*line)
            })?;
        }
        Ok(())
    }
}
