//! Lines of coloured text on a dark plate, which keeps them readable over any model.

use softview::glam::{DVec2, IVec2};
use unicode_normalization::UnicodeNormalization;

use super::canvas::{Canvas, Colour};

pub const PLATE: Colour = 0x0e1015;
pub const TEXT: Colour = 0xe8eaee;
pub const DIM: Colour = 0xa0a8b6;
pub const ACCENT: Colour = 0xffc857;
pub const HEADING: Colour = 0x7fc4ff;
pub const ALARM: Colour = 0xff8a7a;
const PLATE_OPACITY: u8 = 228;

/// Text in a grid of character cells.
#[derive(Default)]
pub struct Panel {
    spans: Vec<Span>,
    /// The cell where the next text goes.
    cursor: IVec2,
    /// The columns and rows in use.
    cells: IVec2,
}

struct Span {
    cell: IVec2,
    text: String,
    colour: Colour,
}

impl Panel {
    /// A panel that starts with this text.
    pub fn of(text: &str, colour: Colour) -> Self {
        let mut panel = Self::default();
        panel.write(text, colour);
        panel
    }

    /// Adds text to the current line.
    pub fn write(&mut self, text: &str, colour: Colour) -> &mut Self {
        // A Mac stores é in a file name as e and an accent, which would take two cells.
        let text: String = text.nfc().collect();
        let cell = self.cursor;
        self.cursor.x += text.chars().count() as i32;
        self.spans.push(Span { cell, text, colour });
        self.move_to(self.cursor)
    }

    /// Adds text on lines of its own, of at most `columns` characters.
    pub fn paragraph(&mut self, text: &str, columns: i32, colour: Colour) -> &mut Self {
        for line in textwrap::wrap(text, columns.max(1) as usize) {
            self.new_line().write(&line, colour);
        }
        self
    }

    /// Goes to the start of the line below all text so far.
    pub fn new_line(&mut self) -> &mut Self {
        self.move_to(IVec2::new(0, self.cells.y))
    }

    /// Goes to a column and row, which the panel grows to hold.
    pub fn move_to(&mut self, cell: IVec2) -> &mut Self {
        self.cursor = cell;
        self.cells = self.cells.max(cell + IVec2::Y);
        self
    }

    /// The column where the next text goes.
    pub fn column(&self) -> i32 {
        self.cursor.x
    }

    /// The columns and rows in use.
    pub fn cells(&self) -> IVec2 {
        self.cells
    }

    /// Its size in pixels.
    pub fn size(&self, canvas: &Canvas) -> IVec2 {
        self.cells * canvas.cell + 2 * self.padding(canvas)
    }

    /// The pixels between the plate's corner and the first cell.
    pub fn padding(&self, canvas: &Canvas) -> IVec2 {
        IVec2::new(canvas.cell.x, if self.cells.y > 1 { canvas.cell.x } else { canvas.cell.x / 3 })
    }

    /// Draws it with its top left corner at a pixel.
    pub fn draw_at(&self, canvas: &mut Canvas, corner: IVec2) {
        canvas.rectangle(corner, self.size(canvas), PLATE, PLATE_OPACITY);
        for span in &self.spans {
            canvas.text(corner + self.padding(canvas) + span.cell * canvas.cell, &span.text, span.colour);
        }
    }

    /// Draws it in `area`, and gives its top left corner. `align` runs from 0, at the left and top, to 1.
    pub fn draw(&self, canvas: &mut Canvas, area: Area, align: [f64; 2]) -> IVec2 {
        let slack = (area.size() - self.size(canvas)).max(IVec2::ZERO);
        let corner = area.min + (slack.as_dvec2() * DVec2::from(align)).as_ivec2();
        self.draw_at(canvas, corner);
        corner
    }
}

/// A part of the frame that panels are placed in.
#[derive(Debug, Clone, Copy)]
pub struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    /// The frame, less a margin.
    pub fn whole(canvas: &Canvas) -> Self {
        let margin = IVec2::splat(gap(canvas));
        Self { min: margin, max: canvas.size - margin }
    }

    /// Its width and height.
    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    /// The most columns and rows that a panel in it can have.
    pub fn cells(self, canvas: &Canvas) -> IVec2 {
        ((self.size() - 2 * canvas.cell.x) / canvas.cell).max(IVec2::ONE)
    }

    /// Draws a panel at the top, gives up the rows that it takes, and returns its top left corner.
    pub fn stack_top(&mut self, canvas: &mut Canvas, panel: &Panel, align_x: f64) -> IVec2 {
        let corner = panel.draw(canvas, *self, [align_x, 0.0]);
        self.min.y += panel.size(canvas).y + gap(canvas);
        corner
    }

    /// Draws a panel at the bottom, and gives up the rows that it takes.
    pub fn stack_bottom(&mut self, canvas: &mut Canvas, panel: &Panel, align_x: f64) {
        panel.draw(canvas, *self, [align_x, 1.0]);
        self.max.y -= panel.size(canvas).y + gap(canvas);
    }
}

/// The pixels between panels.
fn gap(canvas: &Canvas) -> i32 {
    canvas.cell.x * 2 / 3
}
