//! The loupe: a few pixels enlarged, with the samples that the pipeline computed for them.
//!
//! A square has its pixel's final colour. A dot in it is a sample, at its place and in the colour that its triangle
//! gave it. The ring around the dot tells triangles apart, since neighbours are often shaded alike.

use softview::Sample;
use softview::glam::{DVec2, IVec2};

use super::canvas::{Canvas, Colour};
use super::panel::{ACCENT, Area, DIM, PLATE, Panel, TEXT};
use crate::cli::number;
use crate::window::Pixel;
use crate::window::viewer::Probe;

/// The columns and rows on each side of the pixel under the pointer.
const REACH: IVec2 = IVec2::new(2, 2);
/// The side of an enlarged pixel, in columns of text.
const SQUARE_COLUMNS: i32 = 7;
const RINGS: [Colour; 8] = [0xff6b6b, 0x4dabf7, 0xffd43b, 0x51cf66, 0xcc5de8, 0xff922b, 0x3bc9db, 0xf783ac];
const GRID: Colour = 0x4a5160;
const NO_TRIANGLE: Colour = 0x6b7280;

/// The pixels around the pointer.
pub struct Patch {
    pointer: Pixel,
    /// The final colour of each pixel.
    pixels: Vec<(Pixel, Colour)>,
    samples: Vec<Sample>,
    /// The triangles seen, nearest to the pointer first, so that those in the table never share a ring.
    triangles: Vec<u64>,
    /// The depth at the centre of the pixel under the pointer.
    view_depth: Option<f64>,
}

impl Patch {
    /// Reads the pixels from the frame, and asks the pipeline for their samples.
    pub fn new(canvas: &Canvas, probe: &mut Probe, pointer: Pixel) -> Self {
        let mut samples = probe.samples(pointer, REACH);
        samples.sort_by_key(|sample| pixel_of(sample).distance_squared(pointer));
        let mut pixels: Vec<_> =
            samples.iter().map(pixel_of).filter_map(|at| Some((at, canvas.colour_at(at)?))).collect();
        pixels.dedup();
        let mut triangles = Vec::new();
        for triangle in samples.iter().filter_map(|sample| sample.primitive) {
            if !triangles.contains(&triangle) {
                triangles.push(triangle);
            }
        }
        Self { pointer, pixels, samples, triangles, view_depth: probe.surface(pointer).map(|hit| hit.view_depth) }
    }

    /// Draws it at the right of `area`, or at the left if it would hide the pointer.
    pub fn draw(&self, canvas: &mut Canvas, area: Area) {
        let Some(&(_, colour)) = self.pixels.first() else {
            Panel::of("Loupe: point at a pixel", ACCENT).draw(canvas, area, [1.0, 0.0]);
            return;
        };
        let (square, side) = (SQUARE_COLUMNS * canvas.cell.x, 2 * REACH + 1);
        let grid_rows = (side.y * square + canvas.cell.y * 5 / 4) / canvas.cell.y;
        let panel = self.table(IVec2::new(side.x * SQUARE_COLUMNS, grid_rows), colour);
        let stroke = canvas.stroke().round() as i32;
        canvas.border(self.pointer - REACH, side, 2 * stroke, PLATE);
        canvas.border(self.pointer - REACH, side, stroke, ACCENT);

        let extent = panel.size(canvas) + 2 * canvas.cell.x;
        let is_in_the_way = self.pointer.x > area.max.x - extent.x && self.pointer.y < area.min.y + extent.y;
        let origin = panel.draw(canvas, area, [if is_in_the_way { 0.0 } else { 1.0 }, 0.0]) + panel.padding(canvas);
        let corner_of = |pixel: Pixel| origin + (pixel - self.pointer + REACH) * square;
        canvas.rectangle(origin - 1, side * square + 1, GRID, u8::MAX);
        for &(pixel, colour) in &self.pixels {
            canvas.rectangle(corner_of(pixel), IVec2::splat(square - 1), colour, u8::MAX);
        }
        canvas.border(corner_of(self.pointer), IVec2::splat(square - 1), 2 * stroke, ACCENT);
        for sample in &self.samples {
            let within = (IVec2::from(sample.offset).as_dvec2() / 16.0 + 0.5) * f64::from(square);
            self.dot(canvas, corner_of(pixel_of(sample)).as_dvec2() + within - 0.5, sample);
        }
        for (row, sample) in (grid_rows + 2..).zip(self.under_pointer()) {
            let cell = IVec2::new(0, row).as_dvec2() + DVec2::new(0.8, 0.5);
            self.dot(canvas, origin.as_dvec2() + cell * canvas.cell.as_dvec2(), sample);
        }
    }

    /// The pixel under the pointer and its samples in words, below an empty space of `grid` cells.
    fn table(&self, grid: IVec2, colour: Colour) -> Panel {
        let mut panel = Panel::default();
        panel.move_to(grid - IVec2::Y).new_line();
        panel.write("pixel ", DIM).write(&format!("{}, {}  #{colour:06x}", self.pointer.x, self.pointer.y), TEXT);
        panel.new_line().write("   place  triangle id  depth", DIM);
        for sample in self.under_pointer() {
            let [x, y] = sample.offset;
            panel.new_line().write(&format!("   {x:+} {y:+}"), TEXT);
            match sample.primitive {
                Some(triangle) => panel
                    .write(&format!("{triangle:>13}"), self.ring(sample))
                    .write(&format!("  {}", number::measure(sample.view_depth)), TEXT),
                None => panel.write(&format!("{:>13}", "none"), DIM),
            };
        }
        let depth = self.view_depth.map_or("none".into(), number::measure);
        panel.new_line().write(&format!("{:23}", "depth at the centre"), DIM).write(&depth, TEXT);
        panel
    }

    fn under_pointer(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().take_while(|sample| pixel_of(sample) == self.pointer)
    }

    fn dot(&self, canvas: &mut Canvas, centre: DVec2, sample: &Sample) {
        let ([r, g, b], stroke) = (sample.colour, canvas.stroke());
        let fill = u32::from_be_bytes([0, r, g, b]);
        canvas.discs(centre, [(5.3 * stroke, PLATE), (4.7 * stroke, self.ring(sample)), (3.4 * stroke, fill)]);
    }

    fn ring(&self, sample: &Sample) -> Colour {
        let rank = self.triangles.iter().position(|&triangle| Some(triangle) == sample.primitive);
        rank.map_or(NO_TRIANGLE, |rank| RINGS[rank % RINGS.len()])
    }
}

fn pixel_of(sample: &Sample) -> Pixel {
    Pixel::from(sample.pixel.map(|coordinate| coordinate as i32))
}
