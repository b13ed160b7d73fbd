//! Quicksort's workgroup and block size, and the longest range that a driver can finish.

use crate::device::{Parameters, ensure};
use crate::{Device, Error, Limits, ProfileEntry, Result};

/// The stack, and the counters of `quicksort.glsl`.
const FIXED_SHARED_BYTES: u64 = 32 * 16 + 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub workgroup: u32,
    /// Ranges up to this long are sorted in shared memory.
    pub short: u32,
}

impl Tuning {
    pub fn new(device: &Device, item_bytes: u64, entry: Option<&ProfileEntry>) -> Result<Self> {
        let (limits, given) =
            (device.limits(), Parameters::new(device, entry, &["workgroup", "short"])?);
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
        Ok(Self { workgroup, short })
    }

    /// Refuses ranges of `len` items if the worst input would pass the driver's cap on loops.
    pub fn check_loops(&self, device: &Device, len: u32) -> Result<()> {
        let Some(budget) = device.limits().loop_budget else { return Ok(()) };
        let fits = |len: u32| self.worst_rounds(device.limits(), len) <= budget.into();
        let most = || (1..).map(|blocks| blocks * self.short).take_while(|&len| fits(len)).last();
        ensure!(
            fits(len),
            LimitExceeded,
            "quicksort of {len} keys in one range (any segment may be as long as max_len) could pass the {budget} loop rounds after which {} \
             silently stops; sort at most {}, or use radix sort or a newer driver",
            device.info().driver,
            most().unwrap_or(0)
        );
        Ok(())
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
