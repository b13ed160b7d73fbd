//! Overlap-save: a long axis of a convolution in blocks that fit one pass. `glsl/fft/blocks.glsl` says
//! how they lie.

use super::axis::Axis;
use super::chain::Route;
use super::link::Link;
use super::split::{Split, Splitter};
use super::target::Target;
use super::view::View;

/// A block's results start on a multiple of so many points, which is a sector of memory or more.
const ALIGNMENT: u64 = 8;
/// A shorter block cannot spare the points for that.
const SHORTEST_ALIGNED: u64 = 128;

#[derive(Clone, Debug)]
pub(super) struct Blocks {
    /// Its one factor is the length of a block.
    pub split: Split,
    /// The points that a block shares with the one before it.
    overlap: u64,
    /// A line takes two blocks of reals, or one of complex numbers.
    blocks_a_line: u64,
    lines: u64,
}

impl Blocks {
    /// Those that give `outputs` results of a kernel of `taps` at the least cost. None if the kernel
    /// fits no block, or if one block would do.
    pub fn cheapest(
        target: &Target,
        strided: bool,
        real: bool,
        taps: u64,
        outputs: u64,
    ) -> Option<Self> {
        let mut splitter = Splitter::new(target, strided, true);
        let blocks_a_line = if real { 2 } else { 1 };
        let of_len = |len: u64| {
            let overlap =
                (taps - 1).next_multiple_of(if len < SHORTEST_ALIGNED { 1 } else { ALIGNMENT });
            let hop = len.checked_sub(overlap).filter(|hop| (1..outputs).contains(hop))?;
            let lines = outputs.div_ceil(hop * blocks_a_line);
            Some(Self { split: splitter.priced(&[len])?, overlap, blocks_a_line, lines })
        };
        // Powers of two are the cheapest lengths, and three times those fill the gaps between them.
        let lens =
            (2..=target.longest_line().ilog2()).flat_map(|bits| [1 << bits, 3 << (bits - 1)]);
        lens.filter_map(of_len).min_by(|a, b| a.cost().total_cmp(&b.cost()))
    }

    /// In the units of [`Split::total_cost`].
    pub fn cost(&self) -> f32 {
        self.lines as f32 * self.split.total_cost()
    }

    /// The pass that convolves the source of `job` into its target.
    pub fn link(&self, job: &Axis, spectrum: View) -> Link {
        let len = self.split.len();
        let steps = [1, (len - self.overlap) * self.blocks_a_line, 0];
        let (source, target) = (job.source.steps(steps), job.target.steps(steps));
        let chain = job.chain(&self.split.factors, Route::RoundTrip(spectrum));
        Link {
            spectrum: Some(spectrum),
            overlap: Some(self.overlap),
            ..chain.link(len, [self.lines, 1], source, target)
        }
    }
}
