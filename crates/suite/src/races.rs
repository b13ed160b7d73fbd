//! Shows that the validation layer's detector of races in shared memory is at work.

use anyhow::{Result, bail};
use vkprim::{Error, Gpu, Grid, Kernel};

use crate::kernels::planted_race;

const WORKGROUP: u32 = 128;

/// Fails unless a race is reported in a kernel that takes all the shared memory that `gpu` allows,
/// and none once the kernel has its barrier.
pub(crate) fn check_detector(gpu: &Gpu) -> Result<()> {
    run_planted(gpu, false)?;
    match run_planted(gpu, true) {
        Err(Error::Validation(report)) if report.contains("data race") => Ok(()),
        Err(error) => Err(error.into()),
        Ok(()) => bail!(
            "the validation layer did not report a planted race; run this under \
             scripts/with-race-detector, with a layer that has the detector, such as 1.4.363"
        ),
    }
}

fn run_planted(gpu: &Gpu, races: bool) -> vkprim::Result<()> {
    let device = gpu.device();
    // Emulated subgroups take a word for each invocation.
    let tile = device.limits().shared_bytes / 4 - WORKGROUP;
    let spec = planted_race::Spec { workgroup: WORKGROUP, tile, races };
    // SAFETY: the target has a word for each invocation, and no index depends on what races.
    let kernel =
        unsafe { Kernel::new(device, planted_race::shader(device, Default::default(), spec)?) }?;
    let target = gpu.buffer::<u32>(WORKGROUP.into())?;
    let args = planted_race::Args { target: target.slice().bytes() };
    gpu.run(|rec| rec.dispatch(&kernel, &args, Grid::Linear(1)))
}
