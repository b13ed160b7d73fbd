//! The shape of a merge's tiles, and the kernel that merges each.

use super::kernels::constants::job::JOB_WORDS;
use super::kernels::merge_tiles;
use crate::device::{Bytes, Device, Error, Parameters, Result};
use crate::record::{Grid, Kernel, Recorder};
use crate::tile::{CheckedExtent, Order};
use crate::types::Data;

pub(crate) const JOB_BYTES: u64 = 4 * JOB_WORDS;
/// An invocation holds keys of about this many words, and at most this many keys.
const HELD_WORDS: u32 = 14;
const USUAL_KEYS: u32 = 11;
const MOST_KEYS: u32 = 19;

#[derive(Clone, Copy, Debug)]
pub(crate) struct MergeShape {
    pub workgroup: u32,
    pub tile: u32,
    /// The words of a value.
    pub payload: u32,
}

impl MergeShape {
    pub fn new(device: &Device, order: &Order, payload: u32, max_len: u32) -> Result<Self> {
        let limits = device.limits();
        // A key and its origin for each element; a cut for each invocation, and one flag.
        let slot_bytes = 4 * (order.key_words + u32::from(payload > 0));
        let most_keys = |workgroup: u32| {
            ((limits.shared_bytes - 16) / workgroup).saturating_sub(4) / slot_bytes
        };
        device.tuned("merge", max_len.into(), |entry| {
            let parameters = Parameters::new(device, entry, &["workgroup", "keys"])?;
            let powers = (1..=limits.max_invocations.min(1024).ilog2()).map(|log2| 1 << log2);
            let widest =
                powers.rev().find(|&workgroup| most_keys(workgroup) > 0).ok_or_else(|| {
                    let bytes = order.key_bytes();
                    Error::LimitExceeded(format!(
                        "shared memory cannot hold two keys of {bytes} bytes"
                    ))
                })?;
            let workgroup = parameters.power_of_two("workgroup", 256, widest.min(16), widest)?;
            let most = most_keys(workgroup).min(MOST_KEYS);
            let usual = (HELD_WORDS / order.key_words).clamp(1, USUAL_KEYS).min(most);
            let keys = parameters.get("keys", (usual - 1) | 1, 1, most)?;
            Ok(Self { workgroup, tile: workgroup * keys, payload })
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct MergeTiles(Kernel<merge_tiles::Args>);

/// The kernel for one size of key.
#[derive(Clone, Copy)]
pub(crate) struct MergeKernel(merge_tiles::Linked);

impl MergeKernel {
    pub const fn new(key_words: u32) -> Self {
        Self(merge_tiles::link(merge_tiles::Variant { key_words }))
    }
}

/// What one dispatch merges.
pub(crate) struct Merging {
    pub inputs: [Data; 2],
    /// The elements that each input holds.
    pub input_lens: [u32; 2],
    pub to: Data,
    pub writes_keys: bool,
    pub jobs: Bytes,
    pub job_count: CheckedExtent,
}

impl MergeTiles {
    pub fn new(
        device: &Device,
        order: &Order,
        shape: MergeShape,
        MergeKernel(kernel): MergeKernel,
    ) -> Result<Self> {
        let MergeShape { workgroup, payload, .. } = shape;
        let spec = merge_tiles::Spec { tile: shape.tile, workgroup, payload };
        Ok(Self(order.kernel(device, kernel.shader(device, spec)?)?))
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        order: &Order,
        merging: Merging,
        grid: Grid,
    ) -> Result<()> {
        let Merging { inputs: [first, second], input_lens, to, writes_keys, jobs, job_count } =
            merging;
        let args = &merge_tiles::Args {
            order: order.words(),
            extent: job_count,
            first_keys: first.keys,
            first_values: first.values,
            second_keys: second.keys,
            second_values: second.values,
            target_keys: to.keys,
            target_values: to.values,
            jobs,
            writes_keys: writes_keys.into(),
            lasts: input_lens.map(|len| len.saturating_sub(1)),
        };
        rec.dispatch(&self.0, args, grid)
    }
}
