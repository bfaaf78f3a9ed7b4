//! What the pipeline gives back: a picture, or the depth and normals behind one.

use glam::Vec3;

/// Pixels in a cache line. Rows that start on one keep neighbouring tiles' threads out of each other's way.
const LINE_PIXELS: usize = 16;

/// A picture. Drawing into the same frame again reuses its memory.
#[derive(Debug, Clone, Default)]
pub struct Frame {
    width: u32,
    height: u32,
    storage: Vec<u32>,
    start: usize,
}

impl Frame {
    /// A picture of transparent black.
    pub fn new(width: u32, height: u32) -> Self {
        let storage = vec![0_u32; width as usize * height as usize + LINE_PIXELS];
        let start = storage.as_ptr().align_offset(LINE_PIXELS * size_of::<u32>()).min(LINE_PIXELS);
        Self { width, height, storage, start }
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Pixels as `0xAARRGGBB`, in sRGB with straight alpha, row by row from the top left.
    pub fn pixels(&self) -> &[u32] {
        &self.storage[self.start..][..self.width as usize * self.height as usize]
    }

    /// The same pixels, to draw on.
    pub fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.storage[self.start..][..self.width as usize * self.height as usize]
    }

    /// The red, green, blue and alpha of one pixel.
    ///
    /// # Panics
    /// If the pixel is outside the picture.
    pub fn rgba(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.width && y < self.height, "pixel ({x}, {y}) is outside the frame");
        rgba_bytes(self.pixels()[y as usize * self.width as usize + x as usize])
    }

    /// Red, green, blue and alpha bytes for each pixel, as image encoders take them.
    pub fn to_rgba(&self) -> Vec<u8> {
        self.pixels().iter().map(|&pixel| rgba_bytes(pixel)).collect::<Vec<_>>().into_flattened()
    }
}

fn rgba_bytes(pixel: u32) -> [u8; 4] {
    pixel.rotate_left(8).to_be_bytes()
}

/// The nearest surface whose alpha is at least 0.5, at each pixel's centre, row by row from the top left.
#[derive(Debug, Clone, Default)]
pub struct Surface {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Distance along the view axis in the file's units, or 0 where nothing is.
    pub depth: Vec<f32>,
    /// Unit normals in view space (x right, y up, z toward the camera), or zero where nothing is.
    pub normals: Vec<Vec3>,
}
