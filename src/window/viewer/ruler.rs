//! The two points of a measurement.

use softview::glam::DVec3;

use crate::cli::number;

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
        let (length, [x, y, z]) = Self::reading(from, point);
        Some(format!("Distance {length} (x {x}, y {y}, z {z})"))
    }

    /// The distance between two points, and its parts along x, y and z.
    pub fn reading(from: DVec3, to: DVec3) -> (String, [String; 3]) {
        let length = from.distance(to);
        (number::measure(length), (to - from).abs().to_array().map(|part| number::measure_beside(part, length)))
    }
}
