//! Orders primitives along a Hilbert curve, so that any run of them is compact in space.
//!
//! The curve is built as a state machine. It passes through a cube's octants in Gray-code order, and runs through
//! each one as a copy of itself that is reflected and has its axes rotated. A state is that reflection and rotation.

use std::sync::LazyLock;

use glam::{UVec3, Vec3A};
use rayon::prelude::*;

use crate::sort::sort_in_parallel;

/// The curve passes through a grid of 2¹⁰ cells a side, so that a place on it fits in 30 bits.
const LEVELS: u32 = 10;
/// More primitives than this in one cell are ordered again on a grid of their own, so that one stray vertex or one
/// huge triangle does not leave all the others unordered.
const CROWD: usize = 96;
/// Fewer primitives than this are not worth handing to another thread.
const GRAIN: usize = 4096;

/// A primitive's place on the curve, above its index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stop(u64);

impl Stop {
    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }

    fn place(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// The primitives `0..count` in the order of their centres. Those whose centre is not finite are left out.
pub fn order(count: usize, centre: impl Fn(usize) -> Vec3A + Sync) -> Vec<Stop> {
    let mut stops: Vec<Stop> = (0..count).into_par_iter().with_min_len(GRAIN).map(|i| Stop(i as u64)).collect();
    sort(&mut stops, &centre);
    stops.truncate(stops.partition_point(|stop| stop.place() != u32::MAX));
    stops
}

fn sort(stops: &mut [Stop], centre: &(impl Fn(usize) -> Vec3A + Sync)) {
    let (empty, union) =
        ((Vec3A::MAX, Vec3A::MIN), |a: (Vec3A, Vec3A), b: (Vec3A, Vec3A)| (a.0.min(b.0), a.1.max(b.1)));
    let (min, max) = (stops.par_chunks(GRAIN))
        .map(|stops| {
            let centres = stops.iter().map(|stop| centre(stop.index()));
            centres.filter(|centre| centre.is_finite()).map(|centre| (centre, centre)).fold(empty, union)
        })
        .reduce(|| empty, union);
    let last_cell = (1 << LEVELS) - 1;
    let scale = last_cell as f32 / (max - min).max_element();

    let steps = &*STEPS;
    stops.par_chunks_mut(GRAIN).for_each(|stops| {
        for stop in stops {
            let centre = centre(stop.index());
            let cell = ((centre - min) * scale).as_uvec3().min(UVec3::splat(last_cell));
            let place = if centre.is_finite() { place(steps, cell) } else { u32::MAX };
            *stop = Stop(u64::from(place) << 32 | stop.index() as u64);
        }
    });
    sort_in_parallel(stops);

    let count = stops.len();
    let cells = stops.chunk_by_mut(|a, b| a.place() == b.place());
    let crowds: Vec<_> = cells.filter(|cell| cell.len() > CROWD && cell.len() < count).collect();
    crowds.into_par_iter().for_each(|crowd| sort(crowd, centre));
}

/// For each state, and two bits each of x, y and z: the next state above six bits of the place.
type Steps = [[u16; 64]; 24];

static STEPS: LazyLock<Steps> = LazyLock::new(|| {
    std::array::from_fn(|state| {
        std::array::from_fn(|bits| {
            let octant = |level: usize| (0..3).map(|axis| (bits >> (2 * axis + level) & 1) << axis).sum();
            let (state, high) = step(state, octant(1));
            let (state, low) = step(state, octant(0));
            (state << 6 | high << 3 | low) as u16
        })
    })
});

/// Descends into one octant. Gives the state there, and how many octants the curve passes before it.
fn step(state: usize, octant: usize) -> (usize, usize) {
    // For each octant in turn: the corner at which the curve enters it, and the axis along which it leaves.
    const ENTRY: [usize; 8] = [0, 0, 0, 3, 3, 6, 6, 5];
    const AXIS: [usize; 8] = [0, 1, 1, 2, 2, 1, 1, 0];
    let rotate_left = |bits: usize, by: usize| (bits << by | bits >> (3 - by)) & 7;

    let (reflection, rotation) = (state % 8, state / 8);
    let gray = rotate_left(octant ^ reflection, 3 - rotation);
    let rank = gray ^ gray >> 1 ^ gray >> 2;
    ((reflection ^ rotate_left(ENTRY[rank], rotation)) + (rotation + AXIS[rank] + 1) % 3 * 8, rank)
}

#[inline(always)]
fn place(steps: &Steps, cell: UVec3) -> u32 {
    let (mut state, mut place) = (0, 0);
    for pair in (0..LEVELS / 2).rev() {
        let bits = cell >> (2 * pair) & 3;
        let entry = steps[state][(bits.x | bits.y << 2 | bits.z << 4) as usize];
        (state, place) = (usize::from(entry >> 6), place << 6 | u32::from(entry & 63));
    }
    place
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lattice(i: usize) -> Vec3A {
        Vec3A::new((i % 16) as f32, (i / 16 % 16) as f32, (i / 256) as f32)
    }

    fn is_unbroken(stops: &[Stop]) -> bool {
        stops.windows(2).all(|pair| lattice(pair[0].index()).distance(lattice(pair[1].index())) == 1.0)
    }

    #[test]
    fn the_curve_steps_from_each_cell_to_a_neighbour() {
        let stops = order(4096, lattice);
        assert!(stops.len() == 4096 && is_unbroken(&stops));
    }

    #[test]
    fn strays_do_not_disturb_the_rest() {
        let stops = order(4098, |i| [lattice(i), Vec3A::splat(1e9), Vec3A::NAN][i.saturating_sub(4095)]);
        assert!(stops.len() == 4097 && is_unbroken(&stops[..4096]));
    }
}
