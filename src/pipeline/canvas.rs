//! A whole image that several threads write tiles into.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use super::pattern::TILE;
use super::rect::Rect;

/// Lends out each tile of an image once.
pub struct Canvas<'a, T> {
    pixels: *mut T,
    size: [usize; 2],
    lent: Vec<AtomicBool>,
    image: PhantomData<&'a mut [T]>,
}

// SAFETY: threads that share a canvas only ever get at different pixels, as they would through `split_at_mut`.
unsafe impl<T: Send> Sync for Canvas<'_, T> {}

impl<'a, T> Canvas<'a, T> {
    pub fn new(image: &'a mut [T], size: [usize; 2]) -> Self {
        assert_eq!(image.len(), size[0] * size[1]);
        let lent = (0..size[0].div_ceil(TILE) * size[1].div_ceil(TILE)).map(|_| AtomicBool::new(false)).collect();
        Self { pixels: image.as_mut_ptr(), size, lent, image: PhantomData }
    }

    /// The rows of the tile that starts at `rect`'s corner.
    ///
    /// # Panics
    /// If the image has no such tile, or it has been lent before.
    pub fn rows(&self, rect: &Rect) -> impl Iterator<Item = &'a mut [T]> {
        let ([column, row], [width, height]) = (rect.min.map(|pixel| pixel / TILE), self.size);
        let (left, top, pixels) = (column * TILE, row * TILE, self.pixels);
        assert!(left < width && !self.lent[row * width.div_ceil(TILE) + column].swap(true, Ordering::Relaxed));
        // SAFETY: each row lies inside the image and inside this tile, which nobody else has been or will be given.
        (top..height.min(top + TILE)).map(move |y| unsafe {
            std::slice::from_raw_parts_mut(pixels.add(y * width + left), TILE.min(width - left))
        })
    }
}
