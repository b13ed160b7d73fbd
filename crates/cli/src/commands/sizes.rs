//! The option that cuts the inputs of `bench` and `tune`.

use anyhow::Result;
use vkprim::{Device, Gpu, testing};

#[derive(clap::Args)]
pub struct Sizes {
    /// Cut each input to this size, for a slow device or one with little memory
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    max_mib: Option<u32>,
}

impl Sizes {
    /// The device to choose sizes for. They follow from its largest binding.
    pub fn bound(&self, gpu: &Gpu) -> Result<Device> {
        let most = self.max_mib.map_or(u64::MAX, |mib| u64::from(mib) << 20);
        let bounded = testing::with_limits(gpu, |limits| {
            limits.max_binding_bytes = limits.max_binding_bytes.min(most);
        })?;
        Ok(bounded.device().clone())
    }

    pub fn advise(&self, gpu: &Gpu) {
        if gpu.device().info().software && self.max_mib.is_none() {
            eprintln!("vkprim: the long inputs are slow on a software driver; try --max-mib 1");
        }
    }
}
