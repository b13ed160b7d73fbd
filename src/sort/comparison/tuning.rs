//! Quicksort's workgroup and block size, and the longest range that a driver can finish.

use crate::device::{Device, Error, Limits, Parameters, ProfileEntry, Result, ensure};
use crate::sort::problem::Problem;

/// The stack, and the counters of `quicksort.glsl`.
const FIXED_SHARED_BYTES: u64 = 32 * 16 + 16;
/// The blocks of the longest range that one workgroup takes by default.
const USUAL_BLOCKS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub workgroup: u32,
    /// Ranges up to this long are sorted in shared memory.
    pub short: u32,
    /// Longer segments are left to the merge sort, which has the whole device work on each.
    pub longest: u32,
}

impl Tuning {
    /// For ranges of up to `len`.
    pub fn of(device: &Device, problem: &Problem, len: u32) -> Result<Self> {
        let tune = |entry: Option<&_>| Self::new(device, item_bytes(problem), entry);
        device.tuned(&problem.class("quicksort"), len.into(), tune)
    }

    fn new(device: &Device, item_bytes: u64, entry: Option<&ProfileEntry>) -> Result<Self> {
        let (limits, given) =
            (device.limits(), Parameters::new(device, entry, &["workgroup", "short", "longest"])?);
        let widest = limits.max_invocations.min(256) / limits.max_lanes * limits.max_lanes;
        let workgroup = given.given_workgroup()?.unwrap_or(widest);
        let fits = |&short: &u32| {
            let (block, others) =
                (u64::from(short) * (item_bytes + 4), item_bytes + FIXED_SHARED_BYTES);
            block + others + u64::from(limits.subgroup_shared_bytes(workgroup))
                <= limits.shared_bytes.into()
        };
        let most = (1..=16).rev().map(|log2| 1 << log2).find(fits).ok_or_else(|| {
            Error::LimitExceeded(format!(
                "shared memory cannot hold two keys of {item_bytes} bytes"
            ))
        })?;
        let short = given.power_of_two("short", 1024, 2, most)?;
        let tuning = Self { workgroup, short, longest: short };
        let lengths = (1..=USUAL_BLOCKS).rev().map(|blocks| blocks * short);
        let usual =
            lengths.into_iter().find(|&len| tuning.fits_loops(limits, len)).unwrap_or(short);
        Ok(Self { longest: given.get("longest", usual, 1, 1 << 30)?, ..tuning })
    }

    /// Refuses ranges of `len` items if the worst input would pass the driver's cap on loops.
    pub fn check_loops(&self, device: &Device, len: u32) -> Result<()> {
        let Some(budget) = device.limits().loop_budget else { return Ok(()) };
        let fits = |len: u32| self.fits_loops(device.limits(), len);
        let most = || (1..).map(|blocks| blocks * self.short).take_while(|&len| fits(len)).last();
        ensure!(
            fits(len),
            LimitExceeded,
            "quicksort of {len} keys in one range could pass the {budget} loop rounds after which \
             {} silently stops; set quicksort's `longest` to at most {} in the profile",
            device.info().driver,
            most().unwrap_or(0)
        );
        Ok(())
    }

    fn fits_loops(&self, limits: &Limits, len: u32) -> bool {
        limits.loop_budget.is_none_or(|budget| self.worst_rounds(limits, len) <= budget.into())
    }

    /// A bound on one invocation's loop rounds, each loop's last test among them.
    fn worst_rounds(&self, limits: &Limits, len: u32) -> u64 {
        let (short, workgroup) = (u64::from(self.short), u64::from(self.workgroup));
        let (blocks, stages) =
            (u64::from(len).div_ceil(short).max(1), u64::from(self.short.ilog2()));
        let per_block = short.div_ceil(workgroup) + 1;
        let subgroup_sum =
            if limits.emulated_subgroups { u64::from(limits.min_lanes.ilog2()) + 1 } else { 0 };
        let scan = 2 * subgroup_sum + workgroup.div_ceil(u64::from(limits.min_lanes).pow(2)) + 1;
        let network = stages * (stages + 1) / 2 * (short.div_ceil(2 * workgroup) + 2) + 2 * stages;
        let block_sort = network + stages + 2 * per_block + 8;
        let partition = per_block * (3 + scan) + 2 * subgroup_sum + 4;
        // Each level partitions at most `blocks` ranges, each of which may split off a short one.
        // Ranges that reach the depth limit are longer than a block, so make under twice as many.
        let levels = if blocks > 1 { u64::from(blocks.ilog2()) + 1 } else { 0 };
        2 * levels * blocks * (partition + block_sort)
            + (levels + 1) * 2 * blocks * block_sort
            + 2 * blocks * per_block
    }
}

/// The most that a key and its index take. The index is padded to the key's alignment, which
/// divides its size.
pub(super) fn item_bytes(problem: &Problem) -> u64 {
    let key = 4 * u64::from(problem.order.key_words);
    key + (1 << key.trailing_zeros().min(5))
}
