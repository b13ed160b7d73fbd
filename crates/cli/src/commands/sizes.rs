//! The option that cuts the inputs of `bench`, `tune` and `survey`.

use anyhow::Result;
use vkprim::{Device, Gpu};
use vkprim_suite::bench;

use crate::output;

#[derive(clap::Args)]
pub struct Sizes {
    /// Cut each input to this size, for a slow device or one with little memory
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_mib: Option<u32>,
}

impl Sizes {
    /// The device to choose sizes for.
    pub fn bound(&self, gpu: &Gpu) -> Result<Device> {
        bench::with_inputs_cut(gpu, self.max_mib)
    }

    pub fn advise(&self, gpu: &Gpu) {
        if gpu.device().info().software && self.max_mib.is_none() {
            output::warn(format_args!(
                "the long inputs are slow on a software driver; try --max-mib 1"
            ));
        }
    }
}
