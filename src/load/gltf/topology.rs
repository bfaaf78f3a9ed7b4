//! Takes a primitive's mode and indices to plain triangles, lines or points, over only the vertices that they use.

use super::schema::Mode;
use crate::Primitives;
use crate::load::memory::regroup;

impl Mode {
    /// How many triangles, lines or points `corners` indices form.
    pub fn count(self, corners: usize) -> usize {
        match self {
            Self::Points => corners,
            Self::Lines => corners / 2,
            Self::LineLoop if corners > 1 => corners,
            Self::LineLoop | Self::LineStrip => corners.saturating_sub(1),
            Self::Triangles => corners / 3,
            Self::TriangleStrip | Self::TriangleFan => corners.saturating_sub(2),
        }
    }
}

/// The primitives, and for each vertex that they number, its place in the accessors.
pub fn assemble(mode: Mode, mut corners: Vec<u32>) -> (Primitives, Vec<u32>) {
    if mode == Mode::Points {
        return (Primitives::Points, corners);
    }
    let vertices = renumber(&mut corners);
    let each = 0..mode.count(corners.len());
    let primitives = match mode {
        Mode::Lines => Primitives::Lines(corners.as_chunks().0.to_vec()),
        Mode::LineLoop | Mode::LineStrip => {
            Primitives::Lines(each.map(|i| [corners[i], corners[(i + 1) % corners.len()]]).collect())
        }
        // Every other triangle of a strip is turned, so that all face one way.
        Mode::TriangleStrip => {
            Primitives::Triangles(each.map(|i| [i, i + 1 + i % 2, i + 2 - i % 2].map(|k| corners[k])).collect())
        }
        Mode::TriangleFan => Primitives::Triangles(each.map(|i| [i + 1, i + 2, 0].map(|k| corners[k])).collect()),
        Mode::Triangles | Mode::Points => {
            corners.truncate(each.end * 3);
            Primitives::Triangles(regroup(corners))
        }
    };
    (primitives, vertices)
}

/// Gives the distinct indices in order, and replaces each corner by its place among them.
///
/// Many primitives may share one large accessor, so the cost must follow the corners and not the accessor.
fn renumber(corners: &mut [u32]) -> Vec<u32> {
    /// Past this many slots a corner, sorting is cheaper than a table.
    const MAX_SLOTS_A_CORNER: usize = 16;

    let (least, greatest) = corners.iter().fold((u32::MAX, 0), |(min, max), &index| (min.min(index), max.max(index)));
    let slots = greatest.saturating_sub(least) as usize + 1;
    if slots > corners.len() * MAX_SLOTS_A_CORNER {
        let mut used = corners.to_vec();
        used.sort_unstable();
        used.dedup();
        corners.iter_mut().for_each(|corner| *corner = used.partition_point(|index| index < corner) as u32);
        return used;
    }

    let mut places = vec![0_u32; slots];
    corners.iter().for_each(|corner| places[(corner - least) as usize] = 1);
    let mut used = Vec::new();
    for (index, place) in (least..=greatest).zip(&mut places).filter(|(_, place)| **place == 1) {
        *place = used.len() as u32;
        used.push(index);
    }
    corners.iter_mut().for_each(|corner| *corner = places[(*corner - least) as usize]);
    used
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renumbering_keeps_each_corner_on_its_vertex_and_drops_the_unused() {
        let mut random = fastrand::Rng::with_seed(1);
        for spread in [1, 10, 1000, u32::MAX - 7] {
            for length in 0..40 {
                let before: Vec<u32> = (0..length).map(|_| 7 + random.u32(..spread)).collect();
                let mut after = before.clone();
                let used = renumber(&mut after);
                assert_eq!(after.iter().map(|&place| used[place as usize]).collect::<Vec<_>>(), before);
                assert!(used.is_sorted_by(|a, b| a < b) && used.iter().all(|index| before.contains(index)));
            }
        }
    }
}
