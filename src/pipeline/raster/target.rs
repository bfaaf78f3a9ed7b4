//! Where the rasterizer's samples go: into the depth buffer, or aside until their alpha is known.

use crate::pipeline::visibility::{Block, Visibility};
use crate::simd::*;

/// Where covered samples go.
pub trait Target {
    fn visibility(&self) -> &Visibility;

    /// Offers the samples of `inside` in one block, and says which of them pass the depth test.
    fn offer<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: F32<S>, id: i32) -> Mask<S>;
}

/// Opaque samples go straight into the depth buffer.
impl Target for Visibility {
    #[inline(always)]
    fn visibility(&self) -> &Visibility {
        self
    }

    #[inline(always)]
    fn offer<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: F32<S>, id: i32) -> Mask<S> {
        self.blocks[block].depth_test(inside, closeness, I32::splat(closeness.simd, id))
    }
}

/// Samples of one primitive in one block that pass the depth test, but whose alpha is still to be looked at.
#[derive(Debug, Clone, Copy, Default)]
pub struct Candidate {
    /// 0 in the other lanes.
    pub closeness: [f32; LANES],
    pub block: u32,
    pub id: i32,
}

/// Collects candidates, and leaves the depth buffer as it is.
pub struct Candidates<'a> {
    pub visibility: &'a Visibility,
    /// The first `len` count.
    pub list: &'a mut Vec<Candidate>,
    pub len: usize,
}

impl Target for Candidates<'_> {
    #[inline(always)]
    fn visibility(&self) -> &Visibility {
        self.visibility
    }

    #[inline(always)]
    fn offer<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: F32<S>, id: i32) -> Mask<S> {
        let (simd, Block { closeness: stored, .. }) = (closeness.simd, &self.visibility.blocks[block]);
        let passes = inside & closeness.simd_gt(stored.load(simd));
        if self.len == self.list.len() {
            self.list.resize(2 * self.len + 1, Candidate::default());
        }
        // Whether any passes cannot be guessed, so it is always written, and only then kept or not.
        let closeness = passes.select(closeness, F32::splat(simd, 0.0)).to_array();
        self.list[self.len] = Candidate { closeness, block: block as u32, id };
        self.len += usize::from(passes.any_true());
        passes
    }
}
