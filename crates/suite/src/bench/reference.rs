//! The reference kernel: a fixed amount of work for the memory and for the cores.

use anyhow::Result;
use vkprim::{Commands, Gpu, Grid, Kernel};

use crate::kernels::reference;

const WORKGROUP: u32 = 128;
/// More than most GPUs' caches hold, and no more than any binding does.
const HARDWARE_BYTES: u64 = 128 << 20;
const SOFTWARE_BYTES: u64 = 64 << 10;
/// The arithmetic takes one word in this many through `ROUNDS`. A GPU has some twenty operations
/// for each word of bandwidth, so the two parts then take times of the same order.
const COMPUTED_SHARE: u32 = 16;
const ROUNDS: u32 = 256;
/// In one submission. Their median is its time.
const RUNS: usize = 5;

/// Commands that time a few runs of the reference.
pub(super) fn record(gpu: &Gpu) -> Result<Commands> {
    let device = gpu.device();
    let bytes = if device.info().software { SOFTWARE_BYTES } else { HARDWARE_BYTES };
    let words = gpu.buffer::<[u32; 4]>(bytes.min(device.limits().max_binding_bytes) / 16)?;
    let spec = reference::Spec { workgroup: WORKGROUP };
    // SAFETY: the kernel stays below `len`, which the buffer holds.
    let kernel =
        unsafe { Kernel::new(device, reference::shader(device, reference::Variant {}, spec)?) }?;
    let (len, words) = (words.slice().len() as u32, words.slice().bytes());
    let run = |job: &mut vkprim::Job| {
        for (len, rounds) in [(len, 0), (len / COMPUTED_SHARE, ROUNDS)] {
            let args = reference::Args { words, len, rounds };
            job.dispatch(&kernel, &args, Grid::Linear(len.div_ceil(WORKGROUP)))?;
            job.compute_barrier();
        }
        Ok(())
    };
    Ok(gpu.record(|job| (0..RUNS).try_for_each(|_| job.timed("reference", run)))?)
}
