//! What the device cannot do, said before an array is read and in the command line's own terms.

use anyhow::{Result, ensure};
use vkprim::{Features, Gpu};

/// Refuses `len` elements that take `bytes_each` on the device, if one array there cannot hold them.
pub fn check_fits(gpu: &Gpu, len: u64, what: &str, bytes_each: usize) -> Result<()> {
    let (limit, name) = (gpu.device().max_slice_bytes(), &gpu.device().info().name);
    let bytes = u128::from(len) * bytes_each as u128;
    let why = match gpu.device().features().contains(Features::DEVICE_ADDRESS) {
        true => "",
        false => " (maxStorageBufferRange, with no bufferDeviceAddress)",
    };
    ensure!(
        bytes <= limit.into(),
        "{len} {what} would take {bytes} bytes, over the limit of {limit} for one array on \
         {name}{why}, which holds {}",
        limit / bytes_each as u64
    );
    Ok(())
}

pub fn check_adds_float64(gpu: &Gpu) -> Result<()> {
    ensure!(
        gpu.device().features().contains(Features::FLOAT64),
        "{} cannot add float64; save the array as float32, or choose another device with --device",
        gpu.device().info().name
    );
    Ok(())
}
