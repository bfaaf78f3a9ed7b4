//! The measuring line, its ends and its length.

use softview::glam::{DVec2, DVec3, IVec2};

use super::canvas::Canvas;
use super::panel::{ACCENT, DIM, PLATE, Panel, TEXT};
use crate::window::Pixel;
use crate::window::viewer::{Probe, Ruler, depth_of};

/// Draws the ends so far and the point that a click would take. It returns the result, or what to do next.
pub fn draw(canvas: &mut Canvas, probe: &mut Probe, ruler: Ruler, pointer: Pixel) -> Panel {
    let hover = probe.spot(pointer);
    let ends = ruler.from.zip(ruler.to.or(hover.map(|spot| spot.position)));
    let line = ends.and_then(|(from, to)| visible_part(probe, from, to));
    let stroke = canvas.stroke();
    if let Some([from, to]) = line {
        canvas.line(from, to, 4.0 * stroke, PLATE);
        canvas.line(from, to, 2.0 * stroke, ACCENT);
    }

    // The point under the pointer swells when it snaps to a vertex.
    let hover = hover.map(|spot| (spot.position, if spot.is_vertex { 4.0 } else { 2.0 }, TEXT));
    let dots = [ruler.from, ruler.to].into_iter().flatten().map(|end| (end, 3.5, ACCENT));
    for (point, radius, colour) in hover.into_iter().chain(dots) {
        if let Some(centre) = project(probe, point) {
            canvas.discs(centre, [((radius + 1.0) * stroke, PLATE), (radius * stroke, colour)]);
        }
    }

    let Some((from, to)) = ends.filter(|(from, to)| from != to) else {
        return Panel::of(
            if ruler.from.is_some() { "Click the second point" } else { "Click a point to measure from" },
            ACCENT,
        );
    };
    let (length, parts) = Ruler::reading(from, to);
    if let Some(line) = line {
        label(canvas, line, &length);
    }
    let mut result = Panel::of("Distance ", DIM);
    result.write(&length, ACCENT);
    for (name, part) in ["x", "y", "z"].into_iter().zip(parts) {
        result.write(&format!("   Δ{name} "), DIM).write(&part, TEXT);
    }
    result
}

/// Writes the length beside the middle of the line, where it hides neither end however short the line is.
fn label(canvas: &mut Canvas, [from, to]: [DVec2; 2], length: &str) {
    let panel = Panel::of(length, ACCENT);
    let half = panel.size(canvas).as_dvec2() / 2.0;
    let across = (to - from).perp().normalize_or(DVec2::Y);
    let upward = if across.y > 0.0 { -across } else { across };
    let centre = from.midpoint(to) + upward * (half.dot(upward.abs()) + f64::from(canvas.cell.x));
    let corner = (centre - half).min(canvas.size.as_dvec2() - 2.0 * half).as_ivec2().max(IVec2::ZERO);
    panel.draw_at(canvas, corner);
}

/// The ends, in pixels, of the part of a line that is in front of the eye.
fn visible_part(probe: &Probe, from: DVec3, to: DVec3) -> Option<[DVec2; 2]> {
    let near = probe.camera.distance() * 1e-3;
    let end = |end: DVec3, other: DVec3| {
        project(probe, end).or_else(|| {
            let [behind, ahead] = [end, other].map(|point| depth_of(&probe.camera, point) - near);
            project(probe, end.lerp(other, behind / (behind - ahead))).filter(|_| ahead > 0.0)
        })
    };
    Some([end(from, to)?, end(to, from)?])
}

fn project(probe: &Probe, point: DVec3) -> Option<DVec2> {
    probe.camera.project(point, probe.settings.width, probe.settings.height)
}
