//! The panel of a model's size, area, volume and warnings.

use softview::glam::DVec3;
use softview::printable;

use super::canvas::Canvas;
use super::panel::{ACCENT, Area, DIM, Panel, TEXT};
use crate::cli::number;
use crate::window::files::Loaded;

const WARNING_COLUMNS: i32 = 52;

/// Draws it at the top left of `area`.
pub fn draw(canvas: &mut Canvas, area: Area, model: &Loaded) {
    let (summary, bounds) = (&model.summary, model.scene.bounds());
    let words = |vector: DVec3| vector.to_array().map(|part| number::measure_beside(part, bounds.size().max_element()));
    let mut rows = vec![
        ("Size", words(bounds.size()).join(" × ")),
        ("Minimum", words(bounds.min).join(", ")),
        ("Maximum", words(bounds.max).join(", ")),
    ];
    if summary.triangles > 0 {
        rows.push(("Area", number::measure(summary.area)));
        rows.push(("Volume", summary.volume.map_or("none: the surface is open".into(), number::measure)));
    }
    let counts = [
        ("Triangles", summary.triangles),
        ("Lines", summary.lines),
        ("Points", summary.points),
        ("Materials", summary.materials as u64),
        ("Textures", summary.textures as u64),
    ];
    rows.extend(counts.into_iter().filter(|&(_, count)| count > 0).map(|(name, count)| (name, number::count(count))));
    rows.push(("Warnings", if model.warnings.is_empty() { "none".into() } else { model.warnings.len().to_string() }));

    let mut panel = Panel::default();
    for (name, value) in rows {
        panel.new_line().write(&format!("{name:11}"), DIM).write(&value, TEXT);
    }
    let room = area.cells(canvas);
    let columns = room.x.min(WARNING_COLUMNS);
    for warning in &model.warnings {
        let text = format!("• {}", printable(warning));
        if panel.cells().y + Panel::default().paragraph(&text, columns, ACCENT).cells().y >= room.y {
            panel.new_line().write("The rest are on standard error.", DIM);
            break;
        }
        panel.paragraph(&text, columns, ACCENT);
    }
    panel.draw(canvas, area, [0.0, 0.0]);
}
