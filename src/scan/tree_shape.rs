//! The shape of a tile, for the methods that scan by a tree.

use super::problem::{Problem, QUAD_BYTES};
use super::tuning::Tuning;
use crate::device::{Limits, Result, ensure};

/// A custom operator's leaf fills a sector of memory, with at most this many results.
const SECTOR_BYTES: u32 = 32;
const MOST_IN_LEAF: u32 = 4;

/// All three are powers of two. `tree_common.glsl` has them under the same names.
#[derive(Clone, Copy, Debug)]
pub(super) struct TreeShape {
    pub workgroup: u32,
    /// The leaves of an invocation.
    pub rows: u32,
    /// The elements of a leaf.
    pub run: u32,
}

impl TreeShape {
    /// The largest within `tuning` that fits shared memory. `other_bytes` gives what a workgroup
    /// keeps there besides its nodes' sums, from its invocations and its nodes.
    pub fn fitted(
        limits: &Limits,
        problem: &Problem,
        tuning: Tuning,
        other_bytes: impl Fn(u32, u32) -> u32,
    ) -> Result<Self> {
        // A custom operator's rows count elements, and a leaf has several.
        let (sum_bytes, run, rows) = match problem.custom {
            Some(_) => {
                let in_sector = SECTOR_BYTES / problem.output_bytes.max(1);
                let run = 1 << in_sector.clamp(1, MOST_IN_LEAF).ilog2();
                (problem.output_bytes, run, tuning.rows / run)
            }
            None => {
                let sum_bytes = problem.format.sum_bytes();
                (sum_bytes, QUAD_BYTES / sum_bytes, tuning.rows)
            }
        };
        let fits = |workgroup: u32, rows: u32| {
            // As SLOTS of tree_shared.glsl.
            let nodes = workgroup * rows + u32::BITS;
            let slots = nodes + nodes / 32;
            slots * sum_bytes + other_bytes(workgroup, slots) <= limits.shared_bytes
        };
        let (mut workgroup, mut rows) = (tuning.workgroup, 1 << rows.max(1).ilog2());
        while !fits(workgroup, rows) && workgroup > 1 {
            if rows > 1 { rows /= 2 } else { workgroup /= 2 }
        }
        ensure!(
            fits(workgroup, rows),
            LimitExceeded,
            "the device's {} bytes of shared memory are too few to scan rows or segments with a \
             result of {sum_bytes} bytes: use a smaller result type",
            limits.shared_bytes
        );
        Ok(Self { workgroup, rows, run })
    }

    pub fn tile(self) -> u32 {
        self.workgroup * self.rows * self.run
    }
}

/// The loads and stores of results in scratch, for a tree over `nodes` tiles and the tile after
/// them.
pub(super) fn node_accesses(nodes: u64) -> u64 {
    // Each round of the spine joins two levels, with three accesses for each pair of nodes.
    let pairs = (0..u32::BITS).step_by(2).map(|level| nodes >> (level + 1));
    let fetched = (0..=nodes).map(|tile| u64::from(tile.count_ones()));
    nodes + 3 * pairs.sum::<u64>() + fetched.sum::<u64>()
}
