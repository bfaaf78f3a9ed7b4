//! A monospaced font at one size. It takes characters and gives their coverage, rasterizing each only once.

use std::collections::HashMap;

use ab_glyph::{Font as _, FontRef, PxScale, point};
use softview::glam::IVec2;

/// Where the baseline lies in a cell, as a share of its height from the top.
const BASELINE: f32 = 0.78;

/// The size of a character's cell in a window of this size. It is whole pixels, so that every copy of a letter is
/// equally sharp, and it is the unit of all layout.
pub fn cell_for(window: IVec2) -> IVec2 {
    let width = (2 + window.y.min(window.x * 3 / 4) / 120).max(7);
    IVec2::new(width, 2 * width + 1)
}

/// One character's shape.
#[derive(Default)]
pub struct Glyph {
    /// Each pixel that it touches, from the cell's top left corner, and how much of it is covered, out of 255.
    pub coverage: Vec<(IVec2, u8)>,
}

/// The font, and the glyphs drawn so far.
pub struct Font {
    face: FontRef<'static>,
    cell: IVec2,
    glyphs: HashMap<char, Glyph>,
}

impl Default for Font {
    fn default() -> Self {
        let face = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the embedded font is valid");
        Self { face, cell: IVec2::ZERO, glyphs: HashMap::new() }
    }
}

impl Font {
    /// Scales the font to fill cells of this size.
    pub fn set_cell(&mut self, cell: IVec2) {
        if std::mem::replace(&mut self.cell, cell) != cell {
            self.glyphs.clear();
        }
    }

    /// A character's shape. One that the font lacks is a box.
    pub fn glyph(&mut self, character: char) -> &Glyph {
        self.glyphs.entry(character).or_insert_with(|| rasterize(&self.face, self.cell, character))
    }
}

fn rasterize(face: &FontRef, cell: IVec2, character: char) -> Glyph {
    let scale = PxScale::from(cell.x as f32 * face.height_unscaled() / face.h_advance_unscaled(face.glyph_id('0')));
    let origin = point(0.0, (cell.y as f32 * BASELINE).round());
    let mut glyph = Glyph::default();
    if let Some(outline) = face.outline_glyph(face.glyph_id(character).with_scale_and_position(scale, origin)) {
        let corner = IVec2::new(outline.px_bounds().min.x as i32, outline.px_bounds().min.y as i32);
        outline.draw(|x, y, coverage| {
            // Overlays blend sRGB values, which would thin light strokes on a dark panel. The power makes up for it.
            let coverage = (coverage.clamp(0.0, 1.0).powf(0.75) * 255.0).round() as u8;
            if coverage > 0 {
                glyph.coverage.push((corner + IVec2::new(x as i32, y as i32), coverage));
            }
        });
    }
    glyph
}
