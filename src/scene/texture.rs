//! An image and its mipmaps, laid out for bilinear filtering.

use std::sync::LazyLock;

use rayon::prelude::*;

use crate::{Image, srgb};

/// Texels that are not worth handing to another thread.
const GRAIN: usize = 1 << 16;

/// Every level of a texture, in one array. Each level has half the sides of the one before, rounded down.
///
/// A level is framed by a border one texel wide that repeats its opposite side. The four texels around any point
/// are then two pairs of neighbours in memory, with no wrapping between them.
pub struct Texture {
    pub width: u32,
    pub height: u32,
    /// The inverses of those.
    pub texel_size: [f32; 2],
    /// sRGB and alpha, and then two spare texels, as room to fetch four texels from anywhere.
    pub texels: Vec<[u8; 4]>,
    /// Where each level's border starts. Places past the last level repeat it.
    pub level_starts: [i32; 16],
    pub last_level: u32,
    /// Every texel has full alpha.
    pub opaque: bool,
}

impl Texture {
    pub fn new(image: Image) -> Self {
        let Image { width, height, mut texels } = image;
        let opaque = texels.iter().fold(u8::MAX, |all, texel| all & texel[3]) == u8::MAX;
        let last_level = width.max(height).ilog2();
        let size = |level: u32| [width, height].map(|side| (side >> level).max(1) as usize);
        let area = |level: u32| size(level).map(|side| side + 2).iter().product::<usize>();

        // Growing the image where it lies spares a second copy of the largest level.
        let total = (0..=last_level).map(area).sum::<usize>() + 2;
        texels.reserve_exact(total - texels.len());
        texels.resize(total, [0; 4]);
        let [columns, rows] = size(0);
        for y in (0..rows).rev() {
            texels.copy_within(y * columns..(y + 1) * columns, (y + 1) * (columns + 2) + 1);
        }
        add_border(&mut texels[..area(0)], columns);

        let (mut level_starts, mut start) = ([0; 16], 0);
        for level in 1..=last_level {
            let (finer, rest) = texels[start..].split_at_mut(area(level - 1));
            let coarser = &mut rest[..area(level)];
            halve(finer, size(level - 1), coarser, size(level));
            add_border(coarser, size(level)[0]);
            start += finer.len();
            level_starts[level as usize..].fill(start as i32);
        }

        Self {
            width,
            height,
            texel_size: [width, height].map(|side| 1.0 / side as f32),
            texels,
            level_starts,
            last_level,
            opaque,
        }
    }
}

fn add_border(level: &mut [[u8; 4]], columns: usize) {
    let (stride, len) = (columns + 2, level.len());
    for row in level.chunks_exact_mut(stride) {
        (row[0], row[columns + 1]) = (row[columns], row[1]);
    }
    level.copy_within(len - 2 * stride..len - stride, 0);
    level.copy_within(stride..2 * stride, len - stride);
}

/// Averages, in linear light, the four texels of `finer` around the centre of each texel of `coarser`.
fn halve(finer: &[[u8; 4]], finer_size: [usize; 2], coarser: &mut [[u8; 4]], size: [usize; 2]) {
    // Scaling the place, instead of doubling it, keeps a level of odd size from drifting toward the top left.
    let source = |i: usize, axis: usize| 1 + ((2 * i + 1) * finer_size[axis] - size[axis]) / (2 * size[axis]);
    let columns: Vec<usize> = (0..size[0]).map(|x| source(x, 0)).collect();
    let (stride, Tables { linear, encoded }) = (finer_size[0] + 2, &*TABLES);

    let rows = coarser.par_chunks_exact_mut(size[0] + 2).skip(1).take(size[1]).with_min_len(GRAIN / size[0]);
    rows.enumerate().for_each(|(y, row)| {
        let (upper, lower) = finer[source(y, 1) * stride..][..2 * stride].split_at(stride);
        for (texel, &x) in row[1..].iter_mut().zip(&columns) {
            let four = [upper[x], upper[x + 1], lower[x], lower[x + 1]];
            let mean = |channel: usize| {
                let sum: u16 = four.iter().map(|texel| linear[usize::from(texel[channel])]).sum();
                encoded[usize::from(sum / 4)]
            };
            let alpha: u16 = four.iter().map(|texel| u16::from(texel[3])).sum();
            *texel = [mean(0), mean(1), mean(2), ((alpha + 2) / 4) as u8];
        }
    });
}

/// Linear light in 14 bits, which tells all sRGB bytes apart and lets four values add up in 16.
const LINEAR_STEPS: usize = 1 << 14;

struct Tables {
    linear: [u16; 256],
    encoded: [u8; LINEAR_STEPS],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let white = (LINEAR_STEPS - 1) as f32;
    Tables {
        linear: std::array::from_fn(|byte| (srgb::decode_byte(byte as u8) * white).round() as u16),
        encoded: std::array::from_fn(|light| srgb::encode_byte(light as f32 / white)),
    }
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mipmaps_are_averaged_in_linear_light() {
        let texture = Texture::new(Image { width: 2, height: 1, texels: vec![[0; 4], [255; 4]] });
        let smallest = &texture.texels[texture.level_starts[1] as usize..];
        assert_eq!(smallest[..9], [[188, 188, 188, 128]; 9]);
        assert!(!texture.opaque);
    }

    #[test]
    fn a_flat_colour_stays_the_same_at_every_level_of_any_size() {
        for (byte, (width, height)) in (0..=255).zip([(1, 1), (7, 3), (1, 9), (33, 2)].into_iter().cycle()) {
            let texel = [byte, 255 - byte, 9, 255];
            let texture = Texture::new(Image { width, height, texels: vec![texel; (width * height) as usize] });
            assert!(texture.opaque && texture.texels.iter().rev().skip(2).all(|&found| found == texel), "{byte}");
        }
    }
}
