//! The two points of a measurement.

use softview::glam::DVec3;

use crate::window::number;

/// The ends that have been clicked so far.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Ruler {
    pub from: Option<DVec3>,
    pub to: Option<DVec3>,
}

impl Ruler {
    /// Sets the next end, or starts again after both. The second end gives the result in words.
    pub fn mark(&mut self, point: DVec3) -> Option<String> {
        let Self { from: Some(from), to: None } = *self else {
            *self = Self { from: Some(point), to: None };
            return None;
        };
        self.to = Some(point);
        let extent = (point - from).abs();
        let [x, y, z] = number::components(extent, extent);
        Some(format!("Distance {} (x {x}, y {y}, z {z})", number::measure(from.distance(point))))
    }
}
