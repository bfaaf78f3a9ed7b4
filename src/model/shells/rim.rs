//! Tells whether a surface is closed, in one pass that keeps no table.

use std::iter::Sum;
use std::ops::Add;

use glam::Vec3;

use crate::model::weld::{Hasher, position_key};

/// A checksum of a surface's edges, in which an edge cancels another between the same positions.
#[derive(Clone, Copy, Default)]
pub struct Rim {
    /// Zero if every edge is matched by one that runs the other way: closed, and wound consistently.
    directed: u64,
    /// Zero if every edge is matched.
    undirected: u64,
}

impl Rim {
    #[inline(always)]
    pub fn of_triangle([a, b, c]: [Vec3; 3]) -> Self {
        let hasher = Hasher::new();
        let edge = |from: u64, to: u64| Self {
            directed: from.wrapping_mul(to.rotate_left(32)).wrapping_sub(to.wrapping_mul(from.rotate_left(32))),
            undirected: if from == to { 0 } else { from.wrapping_mul(to) },
        };
        let (a, b, c) = (hasher.hash(position_key(a)), hasher.hash(position_key(b)), hasher.hash(position_key(c)));
        edge(a, b) + edge(b, c) + edge(c, a)
    }

    pub fn is_closed(self) -> bool {
        self.is_wound_alike() || self.undirected == 0
    }

    pub fn is_wound_alike(self) -> bool {
        self.directed == 0
    }
}

impl Add for Rim {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "undirected edges add modulo 2")]
    fn add(self, other: Self) -> Self {
        Self { directed: self.directed.wrapping_add(other.directed), undirected: self.undirected ^ other.undirected }
    }
}

impl Sum for Rim {
    fn sum<I: Iterator<Item = Self>>(rims: I) -> Self {
        rims.fold(Self::default(), Self::add)
    }
}
