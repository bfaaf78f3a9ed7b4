//! Draws text and simple shapes over a frame. Each is clipped to the frame, and touches only its own pixels.

use std::ops::Range;

use softview::Frame;
use softview::glam::{DVec2, IVec2};

use super::font::{self, Font};

/// An sRGB colour, as `0xRRGGBB`.
pub type Colour = u32;

/// A frame to draw on.
pub struct Canvas<'a> {
    pixels: &'a mut [u32],
    font: &'a mut Font,
    /// The frame's width and height.
    pub size: IVec2,
    /// The width and height of one character.
    pub cell: IVec2,
}

impl<'a> Canvas<'a> {
    /// Scales `font` to suit the frame.
    pub fn new(frame: &'a mut Frame, font: &'a mut Font) -> Self {
        let size = IVec2::new(frame.width() as i32, frame.height() as i32);
        let cell = font::cell_for(size);
        font.set_cell(cell);
        Self { pixels: frame.pixels_mut(), font, size, cell }
    }

    /// The width of a thin line, which grows with the text.
    pub fn stroke(&self) -> f64 {
        f64::from(self.cell.x) / 7.0
    }

    /// The colour of a pixel, if it is in the frame.
    pub fn colour_at(&self, pixel: IVec2) -> Option<Colour> {
        index(self.size, pixel).map(|index| self.pixels[index] & 0xff_ffff)
    }

    /// Covers a rectangle, with an opacity out of 255.
    pub fn rectangle(&mut self, corner: IVec2, size: IVec2, colour: Colour, opacity: u8) {
        let (min, max) = (corner.clamp(IVec2::ZERO, self.size), (corner + size).clamp(IVec2::ZERO, self.size));
        for y in min.y..max.y {
            let row = &mut self.pixels[(y * self.size.x) as usize..][min.x as usize..max.x as usize];
            if opacity == u8::MAX {
                row.fill(OPAQUE | colour);
            } else {
                row.iter_mut().for_each(|pixel| *pixel = mix(*pixel, colour, opacity));
            }
        }
    }

    /// Draws a border just outside a rectangle.
    pub fn border(&mut self, corner: IVec2, size: IVec2, width: i32, colour: Colour) {
        let (across, down) = (IVec2::new(size.x + 2 * width, width), IVec2::new(width, size.y + 2 * width));
        let sides = [
            (IVec2::ZERO, across),
            (IVec2::ZERO, down),
            (IVec2::Y * (size.y + width), across),
            (IVec2::X * (size.x + width), down),
        ];
        for (offset, side) in sides {
            self.rectangle(corner - width + offset, side, colour, u8::MAX);
        }
    }

    /// Writes one line, from the top left corner of its first cell.
    pub fn text(&mut self, corner: IVec2, text: &str, colour: Colour) {
        for (column, character) in (0..).zip(text.chars()) {
            let cell = corner + IVec2::X * column * self.cell.x;
            for &(offset, coverage) in &self.font.glyph(character).coverage {
                if let Some(index) = index(self.size, cell + offset) {
                    self.pixels[index] = mix(self.pixels[index], colour, coverage);
                }
            }
        }
    }

    /// Draws smooth discs around one centre, each a radius and a colour, the largest first.
    pub fn discs<const N: usize>(&mut self, centre: DVec2, discs: [(f64, Colour); N]) {
        let reach = discs[0].0 + 0.5;
        for y in span(centre.y, centre.y, reach, self.size.y) {
            for x in span(centre.x, centre.x, reach, self.size.x) {
                let distance = centre.distance(IVec2::new(x, y).as_dvec2() + 0.5);
                let pixel = &mut self.pixels[(y * self.size.x + x) as usize];
                *pixel = discs.iter().fold(*pixel, |under, &(radius, colour)| cover(under, colour, radius - distance));
            }
        }
    }

    /// Draws a smooth line with round ends.
    pub fn line(&mut self, from: DVec2, to: DVec2, width: f64, colour: Colour) {
        let (along, reach, size) = (to - from, width / 2.0 + 0.5, self.size);
        for y in span(from.y, to.y, reach, size.y) {
            let centre_y = f64::from(y) + 0.5;
            // Only the part of the line that comes within reach of this row can cover any of it.
            let x_at = |y: f64| from.x + along.x * ((y - from.y) / along.y).clamp(0.0, 1.0);
            let (left, right) =
                if along.y == 0.0 { (from.x, to.x) } else { (x_at(centre_y - reach), x_at(centre_y + reach)) };
            for x in span(left, right, reach, size.x) {
                let offset = DVec2::new(f64::from(x) + 0.5, centre_y) - from;
                let share = (offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
                let pixel = &mut self.pixels[(y * size.x + x) as usize];
                *pixel = cover(*pixel, colour, width / 2.0 - offset.distance(along * share));
            }
        }
    }
}

const OPAQUE: u32 = 0xff00_0000;

fn index(size: IVec2, pixel: IVec2) -> Option<usize> {
    (pixel.cmpge(IVec2::ZERO).all() && pixel.cmplt(size).all()).then(|| (pixel.y * size.x + pixel.x) as usize)
}

/// The columns or rows, up to `end`, that come within `reach` of the stretch between `a` and `b`.
fn span(a: f64, b: f64, reach: f64, end: i32) -> Range<i32> {
    (a.min(b) - reach).max(0.0) as i32..(a.max(b) + reach).ceil().min(end.into()) as i32
}

/// Lays a shape on a pixel whose centre is this many pixels inside its outline, which covers half of it at 0.
fn cover(under: u32, over: Colour, inside: f64) -> u32 {
    mix(under, over, ((inside + 0.5) * 255.0 + 0.5) as u8)
}

/// Lays `over` on a pixel. Red and blue are far enough apart to share one multiplication.
fn mix(under: u32, over: Colour, opacity: u8) -> u32 {
    let weight = u32::from(opacity) + u32::from(opacity >> 7);
    let channels = |mask: u32| (((under & mask) * (256 - weight) + (over & mask) * weight) >> 8) & mask;
    OPAQUE | channels(0xff00ff) | channels(0x00ff00)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(draw: impl FnOnce(&mut Canvas)) -> Frame {
        let mut frame = Frame::new(64, 48);
        draw(&mut Canvas::new(&mut frame, &mut Font::default()));
        frame
    }

    #[test]
    fn a_line_is_as_wide_at_every_slope() {
        for degrees in (0..360).step_by(15) {
            let (centre, half) = (DVec2::new(32.3, 24.1), DVec2::from_angle(f64::from(degrees).to_radians()) * 20.0);
            let frame = drawn(|canvas| canvas.line(centre - half, centre + half, 2.0, 0xff));
            let area: f64 = frame.pixels().iter().map(|pixel| f64::from(pixel & 0xff) / 255.0).sum();
            assert!((area / (80.0 + std::f64::consts::PI) - 1.0).abs() < 0.05, "{area} at {degrees} degrees");
        }
    }

    #[test]
    fn shapes_that_leave_the_frame_are_clipped() {
        let frame = drawn(|canvas| {
            canvas.text(IVec2::new(-3, 40), "clipped on both sides", 0xff);
            canvas.rectangle(IVec2::new(70, -9), IVec2::splat(30), 0xff, 9);
            canvas.line(DVec2::new(-1e12, 10.5), DVec2::new(1e12, 10.5), 1.0, 0xff);
        });
        assert!((0..64).all(|x| frame.rgba(x, 10)[2] == 255 && frame.rgba(x, 11)[2] == 0));
    }

    #[test]
    fn accented_and_cyrillic_letters_have_shapes_of_their_own() {
        let letters = ["e", "é", "ř", "Ж", "я", "\u{10ffff}"];
        let shapes = letters.map(|letter| drawn(|canvas| canvas.text(IVec2::ONE, letter, 0xff)).pixels().to_vec());
        assert_eq!(std::collections::HashSet::from(shapes).len(), letters.len());
    }
}
