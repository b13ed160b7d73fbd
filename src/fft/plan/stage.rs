//! One stage of a pass.

/// One set of butterflies, and the exchange that leads to it. See `glsl/fft/stage.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub radix: u64,
    /// Butterflies of one line.
    pub butterflies: u64,
    /// The length of the sub-transforms that earlier stages have finished.
    pub done: u64,
    pub across: bool,
    pub block_pad: u64,
    pub line_pad: u64,
}

impl Stage {
    /// The kernel computes a butterfly as a grid with this many rows. Both they and the columns are
    /// lengths that it transforms directly: 1, 2, 4, a prime, or 8 columns.
    pub fn rows(&self) -> u64 {
        match self.radix {
            ..=5 | 8 => 1,
            24 => 3,
            radix => [4, 3, 5, 2].into_iter().find(|&rows| radix.is_multiple_of(rows)).unwrap_or(1),
        }
    }

    /// Bit r is set if a butterfly loads its twiddle's power r. It multiplies for each other one.
    /// A `step` takes the powers below it and its multiples, and 0 takes about one in four.
    pub fn loaded_powers(&self, step: u32) -> u32 {
        /// Each power and the least radix that loads it. No other choice of so few has much less
        /// error: about 6e-8 in f32, where a step of 4 has 4e-8.
        const FEWEST: [(u64, u64); 4] = [(1, 2), (3, 5), (7, 13), (15, 24)];
        // A step past half the radix would save no load.
        let is_loaded = |&power: &u64| match self.radix.div_ceil(2).min(step.into()) {
            0 => FEWEST.iter().any(|&(loaded, least)| power == loaded && self.radix >= least),
            step => power < step || power.is_multiple_of(step),
        };
        (1..self.radix).filter(is_loaded).map(|power| 1 << power).sum()
    }
}
