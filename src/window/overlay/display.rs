//! The small display along the window's edges, and messages: notices, progress and errors.

use softview::glam::IVec2;
use softview::{Axis, Msaa, Projection, Show};

use super::State;
use super::canvas::Canvas;
use super::panel::{ACCENT, ALARM, Area, DIM, Panel, TEXT};
use crate::cli::number;

use crate::window::files::Loaded;
use crate::window::meter::Reading;
use crate::window::viewer::{Viewer, section};

const SEPARATOR: &str = " · ";
/// The longest line of a message.
const MESSAGE_COLUMNS: i32 = 76;
const PROGRESS_COLUMNS: usize = 30;

/// Draws the file and the speed at the top of `area`, and the modes at its bottom.
pub fn edges(canvas: &mut Canvas, area: &mut Area, state: &State, reading: Reading) {
    let mut room = area.cells(canvas).x;
    let help = Panel::of("H help", DIM);
    let modes = flow(&modes(&state.viewer), room - help.cells().x - 3);
    help.draw(canvas, *area, [1.0, 1.0]);
    area.stack_bottom(canvas, &modes, 0.0);

    if let Some(rig) = &state.viewer.rig {
        let speed = speed(&rig.model, reading);
        speed.draw(canvas, *area, [1.0, 0.0]);
        room -= speed.cells().x + 3;
    }
    let (number, count) = state.file.place;
    let place = if count > 1 { format!(" {number}/{count}") } else { String::new() };
    let mut name = Panel::of(&shortened(&state.file.name, room - place.len() as i32), TEXT);
    area.stack_top(canvas, name.write(&place, DIM), 0.0);
}

fn speed(model: &Loaded, reading: Reading) -> Panel {
    let summary = &model.summary;
    let counts = [(summary.triangles, "triangle"), (summary.lines, "line"), (summary.points, "point")];
    let (count, noun) = counts.into_iter().find(|&(count, _)| count > 0).unwrap_or(counts[0]);
    let mut panel = Panel::default();
    match reading.fps {
        Some(fps) => panel.write(&format!("{fps:3.0}"), TEXT).write(" fps", DIM),
        None => panel.write("idle", DIM),
    };
    panel
        .write(SEPARATOR, DIM)
        .write(&format!("{:.1}", reading.frame_time.as_secs_f64() * 1e3), TEXT)
        .write(" ms", DIM);
    panel.write(SEPARATOR, DIM).write(&number::count(count), TEXT);
    panel.write(&format!(" {noun}{}", if count == 1 { "" } else { "s" }), DIM);
    panel
}

/// The modes that are on, in words.
fn modes(viewer: &Viewer) -> Vec<String> {
    let settings = viewer.settings();
    let mut modes = vec![match settings.show {
        Show::Depth => "depth: white is near".into(),
        show => show.to_string(),
    }];
    modes.push(match settings.msaa {
        Msaa::Off => "MSAA off".into(),
        Msaa::Grid2x2 => "MSAA 2×2".into(),
        msaa => format!("MSAA {msaa}×"),
    });
    modes.extend(settings.lowpass.then(|| "low-pass".into()));
    modes.extend(settings.edges.then(|| "edges".into()));
    if let Some(rig) = &viewer.rig {
        let (scene, bounds) = (&rig.model.scene, rig.model.scene.bounds());
        modes.extend((rig.orbit.projection == Projection::Orthographic).then(|| "orthographic".into()));
        modes.push(format!("{} up", rig.orbit.up));
        modes.extend(settings.grid.map(|_| format!("grid spacing {}", number::measure(scene.grid_spacing()))));
        modes.extend(settings.section.map(|cut| {
            let position = number::measure_beside(cut.position, bounds.radius());
            let percent = 100.0 * section::fraction(cut, &bounds);
            format!("section {}={position} ({percent:.0}%)", Axis::ALL[cut.axis.index()])
        }));
    }
    modes.extend((!viewer.rotating).then(|| "paused".into()));
    modes
}

/// Items one after another, on as many lines of `columns` as they need.
fn flow(items: &[String], columns: i32) -> Panel {
    let mut panel = Panel::default();
    for item in items {
        if panel.column() + (SEPARATOR.chars().count() + item.chars().count()) as i32 > columns {
            panel.new_line();
        } else if panel.column() > 0 {
            panel.write(SEPARATOR, DIM);
        }
        panel.write(item, TEXT);
    }
    panel
}

/// A name in at most `columns` characters. It loses its middle, since files in a series differ at the end.
fn shortened(name: &str, columns: i32) -> String {
    let (characters, columns): (Vec<char>, _) = (name.chars().collect(), columns.max(1) as usize);
    if characters.len() <= columns {
        return name.into();
    }
    let (start, end) = (&characters[..(columns - 1) / 2], &characters[characters.len() - columns / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

/// Draws the notice at the bottom of `area`. Progress or an error goes at its top, or in the middle of an empty window.
pub fn messages(canvas: &mut Canvas, area: &mut Area, state: &State) {
    let columns = area.cells(canvas).x.min(MESSAGE_COLUMNS);
    if let Some(notice) = &state.notice {
        area.stack_bottom(canvas, Panel::default().paragraph(notice, columns, ACCENT), 0.5);
    }

    let (file, is_empty) = (&state.file, state.viewer.rig.is_none());
    let mut panel = Panel::default();
    if let Some(percent) = file.percent {
        let text = if percent < 100 { format!("Loading {percent}%") } else { "Preparing to draw".into() };
        panel.write(&format!("{text:^PROGRESS_COLUMNS$}"), TEXT).new_line();
    } else if let Some(problem) = &file.problem {
        panel.paragraph(problem, columns, ALARM);
        if is_empty {
            let others = if file.place.1 > 1 { "PageDown goes to the next model. " } else { "" };
            panel.paragraph(&format!("{others}Ctrl+O opens another file."), columns, DIM);
        }
    } else {
        return;
    }
    let corner = if is_empty { panel.draw(canvas, *area, [0.5, 0.5]) } else { area.stack_top(canvas, &panel, 0.5) };
    if let Some(percent) = file.percent {
        let corner = corner + panel.padding(canvas) + IVec2::Y * canvas.cell.y * 4 / 3;
        let track = IVec2::new(PROGRESS_COLUMNS as i32 * canvas.cell.x, canvas.cell.y / 3);
        canvas.rectangle(corner, track, DIM, 80);
        canvas.rectangle(corner, track.with_x(track.x * i32::from(percent) / 100), ACCENT, u8::MAX);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_its_ends() {
        let names = [20, 11, 1, -5].map(|columns| shortened("скан-северной-07.ply", columns));
        assert_eq!(names, ["скан-северной-07.ply", "скан-…7.ply", "…", "…"]);
    }
}
