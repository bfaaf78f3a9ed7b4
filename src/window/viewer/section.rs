//! What the keys do to the section plane.

use softview::{Axis, Bounds, Section};

use super::Rig;

/// The plane through the middle of the model on the next axis, or none after z. It hides the half that is nearer
/// to the camera, so that the cut is in view.
pub fn next(section: Option<Section>, rig: &Rig) -> Option<Section> {
    let axis = *[Axis::X, Axis::Y, Axis::Z].get(section.map_or(0, |section| section.axis.index() + 1))?;
    let section = Section::at_fraction(axis, 0.5, &rig.model.scene.bounds());
    let [_, _, toward_eye] = rig.orbit.view_axes();
    Some(if toward_eye.dot(axis.vector()) < 0.0 { flipped(section) } else { section })
}

/// The same plane, hiding its other side.
pub fn flipped(section: Section) -> Section {
    Section { axis: -section.axis, ..section }
}

/// The plane moved by a share of `bounds`, but not out of them.
pub fn moved(section: Section, share: f64, bounds: &Bounds) -> Section {
    Section::at_fraction(section.axis, (fraction(section, bounds) + share).clamp(0.0, 1.0), bounds)
}

/// Where the plane lies in `bounds`, from 0 at their minimum to 1.
pub fn fraction(section: Section, bounds: &Bounds) -> f64 {
    let (min, size) = (bounds.min[section.axis.index()], bounds.size()[section.axis.index()]);
    if size > 0.0 { (section.position - min) / size } else { 0.5 }
}
