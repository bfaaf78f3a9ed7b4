//! The values that options take, read from their text. A refusal says what was expected.

use std::num::NonZeroUsize;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use softview::glam::DVec3;
use softview::{Axis, Background, Bounds, Camera, Section, Settings};
use strum::VariantNames;

/// More threads than any machine has cores. Far more would take minutes to start.
const MAX_THREADS: usize = 1024;
/// At a frame every hundredth of a degree, a turntable has stopped gaining anything.
const MAX_FRAMES: u32 = 36_000;

/// A picture's size in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// A section plane, before the model's bounds are known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cut {
    /// At a coordinate.
    At(Section),
    /// This part of the way through the bounds.
    Fraction(Axis, f64),
}

impl Cut {
    /// The plane, for a model with these bounds.
    pub fn section(self, bounds: &Bounds) -> Section {
        match self {
            Self::At(section) => section,
            Self::Fraction(axis, fraction) => Section::at_fraction(axis, fraction, bounds),
        }
    }
}

/// Takes the name of one of a type's values. The help and the completions list them.
pub fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

pub fn number(text: &str) -> Result<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).context("expected a number")
}

pub fn positive(text: &str) -> Result<f64> {
    number(text).ok().filter(|&number| number > 0.0).context("expected a number above 0")
}

pub fn threads(text: &str) -> Result<NonZeroUsize> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MAX_THREADS);
    count.with_context(|| format!("expected a whole number from 1 to {MAX_THREADS}"))
}

pub fn frames(text: &str) -> Result<u32> {
    let count = text.parse().ok().filter(|count| (1..=MAX_FRAMES).contains(count));
    count.with_context(|| format!("expected a whole number from 1 to {MAX_FRAMES}"))
}

pub fn field_of_view(text: &str) -> Result<f64> {
    let fov_degrees = number(text)?;
    Camera { fov_degrees, ..Camera::look_at(DVec3::Z, DVec3::ZERO, DVec3::Y) }.validate()?;
    Ok(fov_degrees)
}

pub fn point(text: &str) -> Result<DVec3> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| number(part).ok()).collect();
    let numbers = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok());
    numbers.map(DVec3::from).context("expected three numbers, such as -3,1,2.5")
}

pub fn size(text: &str) -> Result<Size> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let sides = width.parse().ok().zip(height.parse().ok());
    let (width, height) = sides.context("expected pixels as WxH, or N for a square")?;
    Settings { width, height, ..Settings::default() }.validate()?;
    Ok(Size { width, height })
}

pub fn background(text: &str) -> Result<Background> {
    if text == "transparent" {
        return Ok(Background::Transparent);
    }
    // A shell takes an unquoted # for the start of a comment, so it may be left out.
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_colour = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    ensure!(is_colour, "expected '#rrggbb' or 'transparent'");
    let [_, r, g, b] = u32::from_str_radix(digits, 16)?.to_be_bytes();
    Ok(Background::Colour([r, g, b]))
}

pub fn cut(text: &str) -> Result<Cut> {
    let parsed = text.split_once('=').and_then(|(axis, place)| {
        let axis = axis.parse().ok()?;
        Some(match place.strip_suffix('%') {
            Some(percentage) => Cut::Fraction(axis, number(percentage).ok()? / 100.0),
            None => Cut::At(Section { axis, position: number(place).ok()? }),
        })
    });
    parsed.context("expected an axis and a place, such as x=1.5 or z=40%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_a_square_or_two_sides_within_the_limit() {
        assert_eq!(size("256").unwrap(), Size { width: 256, height: 256 });
        assert_eq!(size("16384x1").unwrap(), Size { width: 16384, height: 1 });
        assert!(["0", "5x0", "16385", "x", "1x2x3", "-4", "1.5", ""].iter().all(|text| size(text).is_err()));
    }

    #[test]
    fn malformed_values_are_refused() {
        assert!(["1,2", "1,2,3,4", "1,2,nan", "inf,0,0", "a,b,c"].iter().all(|text| point(text).is_err()));
        assert!(["#fff", "#+12345", "#ééé", "red"].iter().all(|text| background(text).is_err()));
        assert!(["x", "w=1", "x=", "x=nan", "x=%"].iter().all(|text| cut(text).is_err()));
        assert!(["0", "180", "-5"].iter().all(|text| field_of_view(text).is_err()));
    }
}
