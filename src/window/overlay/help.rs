//! The help: the table of bindings, in as many columns as it needs and the window has room for.

use softview::glam::IVec2;

use super::canvas::Canvas;
use super::panel::{ACCENT, Area, HEADING, Panel, TEXT};
use crate::window::input::bindings::BINDINGS;

/// Draws it in the middle of `area`.
pub fn draw(canvas: &mut Canvas, area: Area) {
    layout(area.cells(canvas)).draw(canvas, area, [0.5, 0.5]);
}

/// The bindings side by side in two columns, or in one where `room` is too narrow for that.
fn layout(room: IVec2) -> Panel {
    let side_by_side = in_columns(2);
    if side_by_side.cells().x <= room.x { side_by_side } else { in_columns(1) }
}

fn in_columns(columns: usize) -> Panel {
    let mut panel = Panel::default();
    for (index, groups) in BINDINGS.chunks(BINDINGS.len().div_ceil(columns)).enumerate() {
        let mut cell = IVec2::new(if index == 0 { 0 } else { panel.cells().x + 3 }, 0);
        let width = groups.iter().flat_map(|(_, group)| *group).map(|binding| binding.input.len()).max().unwrap_or(0);
        for (heading, group) in groups {
            panel.move_to(cell).write(heading, HEADING);
            for binding in *group {
                cell.y += 1;
                panel.move_to(cell).write(&format!("{:width$}  ", binding.input), ACCENT).write(binding.does, TEXT);
            }
            cell.y += 2;
        }
    }
    panel
}

#[cfg(test)]
mod tests {
    use softview::Frame;

    use super::*;
    use crate::window::overlay::font::Font;

    #[test]
    fn all_of_it_fits_in_ordinary_windows() {
        for (width, height) in [(640, 480), (700, 700), (500, 900), (1280, 720), (1920, 1080), (2560, 1440)] {
            let (mut frame, mut font) = (Frame::new(width, height), Font::default());
            let canvas = Canvas::new(&mut frame, &mut font);
            let room = Area::whole(&canvas).cells(&canvas);
            assert!(layout(room).cells().cmple(room).all(), "{width}x{height}");
        }
    }
}
