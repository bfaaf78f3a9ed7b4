//! Disjoint sets of indices: union-find with path halving.

/// A partition of `0..count`.
#[derive(Default)]
pub(crate) struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    /// Each index alone.
    pub(crate) fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// Starts again with `count` indices, each alone.
    pub(crate) fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    /// The least index in the set of `index`.
    #[inline]
    pub(crate) fn root(&mut self, mut index: u32) -> u32 {
        while self.parents[index as usize] != index {
            let grandparent = self.parents[self.parents[index as usize] as usize];
            self.parents[index as usize] = grandparent;
            index = grandparent;
        }
        index
    }

    /// The root of every index.
    pub(crate) fn into_roots(mut self) -> Vec<u32> {
        // A parent is never greater than its child, so its root is already known.
        for index in 0..self.parents.len() {
            self.parents[index] = self.parents[self.parents[index] as usize];
        }
        self.parents
    }

    /// Makes one set of those of `a` and `b`.
    #[inline]
    pub(crate) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
