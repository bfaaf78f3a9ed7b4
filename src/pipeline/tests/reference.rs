//! The textbook rasterizer, one sample at a time. The pipeline must cover exactly the samples that this does.
//!
//! It shares only the camera's matrix and the clipper with the pipeline.

use glam::{DVec4, Vec3, Vec4};

use crate::pipeline::raster::{ScreenVertex, clip_triangle};
use crate::pipeline::view::{GUARD_BAND, NEAR, Transform};
use crate::{Frame, Msaa};

/// A point on the screen, in 1/256 of a pixel.
type Point = [i64; 2];

/// What one sample holds.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// 1 / depth in perspective, so greater is nearer.
    pub closeness: f64,
    pub triangle: Option<usize>,
}

pub struct Reference {
    width: usize,
    height: usize,
    msaa: Msaa,
    /// Each pixel's samples, row by row.
    pub samples: Vec<Sample>,
}

impl Reference {
    /// Every sample starts as background, infinitely far away.
    pub fn clear(width: usize, height: usize, msaa: Msaa) -> Self {
        let samples = vec![Sample { closeness: 0.0, triangle: None }; width * height * msaa.positions().len()];
        Self { width, height, msaa, samples }
    }

    /// Transforms a triangle, clips it, and rasterizes the fan that is left.
    pub fn draw(&mut self, transform: &Transform, corners: [Vec3; 3], triangle: usize) {
        let corners = corners.map(|corner| {
            let p = corner - transform.anchor;
            let clip =
                Vec4::from(transform.clip_from_mesh.map(|row| (p.x * row.x + p.y * row.y) + (p.z * row.z + row.w)));
            (DVec4::from(clip), self.viewport(clip))
        });
        let (mut room, origin) = (Default::default(), [self.width, self.height].map(|side| side as i32 * -128));
        let polygon = clip_triangle(corners, origin, &mut room);
        for i in 2..polygon.len() {
            self.rasterize([polygon[0], polygon[i - 1], polygon[i]], triangle);
        }
    }

    /// Divides by w, snaps to the subpixel grid, and moves the origin from the picture's centre to its corner.
    fn viewport(&self, clip: Vec4) -> Option<ScreenVertex> {
        let [x, y, w, z] = clip.to_array();
        let inverse_w = 1.0 / w;
        let snap = |at: f32, side: usize| (at * inverse_w).round_ties_even() as i32 + side as i32 * 128;
        (w >= NEAR && x.abs().max(y.abs()) <= w * GUARD_BAND).then(|| ScreenVertex {
            x: snap(x, self.width),
            y: snap(y, self.height),
            closeness: z * inverse_w,
            inverse_w,
        })
    }

    fn rasterize(&mut self, mut vertices: [ScreenVertex; 3], triangle: usize) {
        let points = |vertices: [ScreenVertex; 3]| vertices.map(|vertex| [vertex.x.into(), vertex.y.into()]);
        let [a, b, c] = points(vertices);
        if cross(a, b, c) < 0 {
            vertices.swap(1, 2);
        }
        let (corners, positions) = (points(vertices), self.msaa.positions());
        let [columns, rows] = self.bounding_box(corners);
        for y in rows {
            for x in columns.clone() {
                for (index, [dx, dy]) in positions.iter().enumerate() {
                    let sample = [x as i64 * 256 + 128 + *dx as i64 * 16, y as i64 * 256 + 128 + *dy as i64 * 16];
                    if let Some(weights) = inside(corners, sample) {
                        let closeness = (0..3).map(|k| weights[k] * f64::from(vertices[k].closeness)).sum();
                        self.depth_test((y * self.width + x) * positions.len() + index, closeness, triangle);
                    }
                }
            }
        }
    }

    /// The columns and the rows of the picture that a triangle can touch.
    fn bounding_box(&self, [a, b, c]: [Point; 3]) -> [std::ops::Range<usize>; 2] {
        [(0, self.width), (1, self.height)].map(|(axis, side)| {
            let pixel = |at: i64| (at >> 8).clamp(0, side as i64) as usize;
            pixel(a[axis].min(b[axis]).min(c[axis]))..pixel(a[axis].max(b[axis]).max(c[axis]) + 256)
        })
    }

    /// The z-buffer: a sample keeps the nearest triangle that covers it.
    fn depth_test(&mut self, index: usize, closeness: f64, triangle: usize) {
        if closeness > self.samples[index].closeness {
            self.samples[index] = Sample { closeness, triangle: Some(triangle) };
        }
    }

    /// MSAA: each pixel is the mean of its samples' colours, in linear light.
    pub fn resolve(&self, colour: impl Fn(Option<usize>) -> Vec3) -> Vec<Vec3> {
        let mean = |samples: &[Sample]| samples.iter().map(|s| colour(s.triangle)).sum::<Vec3>() / samples.len() as f32;
        self.samples.chunks(self.msaa.positions().len()).map(mean).collect()
    }

    /// Blurs with (1 2 1)ᵀ(1 2 1)/16. Beyond the picture, its outermost pixels repeat.
    pub fn low_pass(&self, light: &[Vec3]) -> Vec<Vec3> {
        let taps = |at: usize, side: usize| [(at.saturating_sub(1), 0.25), (at, 0.5), ((at + 1).min(side - 1), 0.25)];
        let blur = |x: usize, y: usize| {
            let row = |y: usize| {
                taps(x, self.width).map(|(x, weight)| light[y * self.width + x] * weight).iter().sum::<Vec3>()
            };
            taps(y, self.height).map(|(y, weight)| row(y) * weight).iter().sum()
        };
        (0..light.len()).map(|index| blur(index % self.width, index / self.width)).collect()
    }

    /// Encodes linear light as the sRGB pixels that a window shows.
    pub fn blit(&self, light: &[Vec3]) -> Frame {
        let mut frame = Frame::new(self.width as u32, self.height as u32);
        for (pixel, light) in frame.pixels_mut().iter_mut().zip(light) {
            let [r, g, b] = light.to_array().map(crate::srgb::encode_byte);
            *pixel = u32::from_be_bytes([0xff, r, g, b]);
        }
        frame
    }
}

/// Twice the area of the triangle a, b, p. It is positive if they turn clockwise on the screen.
fn cross(a: Point, b: Point, p: Point) -> i64 {
    (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
}

/// The barycentric weights of a sample, if it is inside a clockwise triangle. A sample right on an edge is inside
/// only if that is a top edge (level, and running to the right) or a left edge (running up).
fn inside([a, b, c]: [Point; 3], sample: Point) -> Option<[f64; 3]> {
    let edges = [(b, c), (c, a), (a, b)];
    let top_left = |(from, to): (Point, Point)| to[1] < from[1] || (to[1] == from[1] && to[0] > from[0]);
    let areas = edges.map(|(from, to)| cross(from, to, sample));
    let covered = (0..3).all(|k| areas[k] > 0 || (areas[k] == 0 && top_left(edges[k])));
    (covered && cross(a, b, c) > 0).then(|| areas.map(|area| area as f64 / cross(a, b, c) as f64))
}
