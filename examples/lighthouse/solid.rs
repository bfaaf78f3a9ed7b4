//! Closed solids, all made by joining a series of outlines, and ways to place and tint them. Y is up.

use glam::{DAffine3, DQuat, DVec3, dvec3};

use crate::paint::Paint;

#[derive(Clone)]
pub struct Solid {
    pub paint: Paint,
    pub positions: Vec<DVec3>,
    /// For each position, an sRGB colour that multiplies the paint.
    pub tints: Vec<DVec3>,
    /// Counter-clockwise from outside.
    pub faces: Vec<Vec<usize>>,
    /// Whether each face is shaded flat, however shallow its edges are.
    pub faceted: bool,
}

/// The point at `radius` from the Y axis and at `height`. Angles are azimuths: 0° is +Z, and 90° is +X.
pub fn polar(radius: f64, degrees: f64, height: f64) -> DVec3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    dvec3(radius * sin, height, radius * cos)
}

/// `count` angles spread evenly over a turn, in degrees.
pub fn around(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |k| 360.0 * k as f64 / count as f64)
}

fn circles(profile: &[[f64; 2]], sides: usize) -> Vec<Vec<DVec3>> {
    profile.iter().map(|&[radius, height]| around(sides).map(|angle| polar(radius, angle, height)).collect()).collect()
}

impl Solid {
    /// Joins each outline to the next with quads, and closes the two ends. All outlines have as many corners.
    pub fn loft(paint: Paint, outlines: &[Vec<DVec3>]) -> Self {
        let (sides, count) = (outlines[0].len(), outlines.len());
        let ends = vec![(0..sides).rev().collect(), (sides * (count - 1)..sides * count).collect()];
        Self::joined(paint, outlines, count - 1, ends)
    }

    /// Turns a line of `[radius, height]` about the Y axis, and closes the two ends.
    pub fn lathe(paint: Paint, sides: usize, profile: &[[f64; 2]]) -> Self {
        Self::loft(paint, &circles(profile, sides))
    }

    /// Turns a loop of `[radius, height]` about the Y axis.
    pub fn ring(paint: Paint, sides: usize, profile: &[[f64; 2]]) -> Self {
        Self::joined(paint, &circles(profile, sides), profile.len(), Vec::new())
    }

    /// An outline of `[x, y]`, drawn out from `back` to `front` along Z.
    pub fn prism(paint: Paint, outline: &[[f64; 2]], [back, front]: [f64; 2]) -> Self {
        Self::loft(paint, &[back, front].map(|z| outline.iter().map(|&[x, y]| dvec3(x, y, z)).collect()))
    }

    /// A box between two values on each axis.
    pub fn block(paint: Paint, [left, right]: [f64; 2], [bottom, top]: [f64; 2], depth: [f64; 2]) -> Self {
        Self::prism(paint, &[[left, bottom], [right, bottom], [right, top], [left, top]], depth)
    }

    /// A bar of six sides between two points.
    pub fn rod(paint: Paint, radius: f64, from: DVec3, to: DVec3) -> Self {
        let rotation = DQuat::from_rotation_arc(DVec3::Y, (to - from).normalize());
        Self::lathe(paint, 6, &[[radius, 0.0], [radius, from.distance(to)]])
            .transformed(DAffine3::from_rotation_translation(rotation, from))
    }

    fn joined(paint: Paint, outlines: &[Vec<DVec3>], bands: usize, mut faces: Vec<Vec<usize>>) -> Self {
        let sides = outlines[0].len();
        let index = |outline: usize, corner: usize| outline % outlines.len() * sides + corner % sides;
        for band in 0..bands {
            let quad = |k| vec![index(band, k), index(band, k + 1), index(band + 1, k + 1), index(band + 1, k)];
            faces.extend((0..sides).map(quad));
        }
        let positions = outlines.concat();
        let mut solid = Self { paint, tints: vec![DVec3::ONE; positions.len()], positions, faces, faceted: false };
        let volume: f64 = solid.faces.iter().map(|face| solid.area(face).dot(solid.positions[face[0]]) / 3.0).sum();
        if volume < 0.0 {
            solid.faces.iter_mut().for_each(|face| face.reverse());
        }
        solid
    }

    /// A face's normal, as long as its area.
    pub fn area(&self, face: &[usize]) -> DVec3 {
        let corner = |k: usize| self.positions[face[k % face.len()]];
        (0..face.len()).map(|k| corner(k).cross(corner(k + 1)) / 2.0).sum()
    }

    /// Splits each quad in two and shades every face flat, for what is rough or rippled.
    pub fn faceted(self) -> Self {
        let split = |(index, face): (usize, &Vec<usize>)| match face[..] {
            [a, b, c, d] if index % 2 == 0 => vec![vec![a, b, c], vec![a, c, d]],
            [a, b, c, d] => vec![vec![a, b, d], vec![b, c, d]],
            _ => vec![face.clone()],
        };
        Self { faces: self.faces.iter().enumerate().flat_map(split).collect(), faceted: true, ..self }
    }

    /// Multiplies each vertex's tint by a function of its position.
    pub fn tinted(mut self, mut tint: impl FnMut(DVec3) -> DVec3) -> Self {
        self.tints.iter_mut().zip(&self.positions).for_each(|(old, position)| *old *= tint(*position));
        self
    }

    /// Tints it from `bottom` to `top`. The studio lights cast no shadows, so these are painted on.
    pub fn graded(self, bottom: DVec3, top: DVec3) -> Self {
        let heights = self.positions.iter().map(|position| position.y);
        let (low, high) = (heights.clone().fold(f64::MAX, f64::min), heights.fold(f64::MIN, f64::max));
        self.tinted(|position| bottom.lerp(top, (position.y - low) / (high - low)))
    }

    pub fn transformed(mut self, transform: DAffine3) -> Self {
        self.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        self
    }

    /// Turns its +Z side toward an azimuth, and then moves its origin to `place`.
    pub fn placed(self, place: DVec3, degrees: f64) -> Self {
        self.transformed(DAffine3::from_rotation_translation(DQuat::from_rotation_y(degrees.to_radians()), place))
    }
}

/// Scales several solids as one, and places them as [`Solid::placed`] does.
pub fn place(solids: Vec<Solid>, scale: f64, place: DVec3, degrees: f64) -> Vec<Solid> {
    let scale = DAffine3::from_scale(DVec3::splat(scale));
    solids.into_iter().map(|solid| solid.transformed(scale).placed(place, degrees)).collect()
}
