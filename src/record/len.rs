//! Lengths that the host or the device knows.

use super::check_binding;
use crate::device::ensure;
use crate::{Bytes, Device, Result, Slice};

/// How many elements an operation works on. Zero is valid everywhere.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Len {
    /// Known when recording. More than the operation or a slice holds is an error.
    Host(u64),
    /// The first `u32` of the slice, read when the commands run. It is clamped to the capacity:
    /// the least of the operation's `max_len` and its inputs' lengths. An output that is too short
    /// for the results of that many is an error, unless `also_wanted` reports what was left out.
    Device(Slice<u32>),
}

/// A [`Len`] that was checked against an operation and its slices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Length {
    /// The length itself if the host knows it, otherwise the most that it can be.
    pub capacity: u32,
    pub on_device: Option<Bytes>,
}

/// The arguments of `given_len.glsl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GivenLen {
    pub device_len: Bytes,
    pub len: u32,
    pub len_on_device: u32,
}

/// Builds a kernel's `Args` from a [`GivenLen`] and the other fields.
macro_rules! with_len {
    ($given:expr, $kernel:ident { $($fields:tt)* }) => {
        &$kernel::Args {
            device_len: $given.device_len,
            len: $given.len,
            len_on_device: $given.len_on_device,
            $($fields)*
        }
    };
}
pub(crate) use with_len;

impl Length {
    /// Refuses an output with an element for each of the input's, if it `holds` too few. Outputs
    /// never lower the capacity: what did not fit would be dropped with no sign of it.
    pub fn check_output(self, name: &str, holds: u64) -> Result<()> {
        let cure = match self.on_device {
            Some(_) => "; give it room for all, or pass a shorter slice of the input",
            None => "",
        };
        ensure!(
            holds >= self.capacity.into(),
            InvalidArgument,
            "{} but {name} holds {holds} elements{cure}",
            self.described()
        );
        Ok(())
    }

    /// How errors begin that are about this length.
    pub fn described(self) -> String {
        let is = if self.on_device.is_some() { "can be" } else { "is" };
        format!("the length {is} {}", self.capacity)
    }

    /// `unused` is bound in place of a device length where the host knows the length.
    pub fn given(self, unused: Bytes) -> GivenLen {
        GivenLen {
            device_len: self.on_device.unwrap_or(unused),
            len: self.capacity,
            len_on_device: self.on_device.is_some().into(),
        }
    }
}

impl Len {
    /// `slices` are the names and lengths of the inputs that must hold this many elements.
    pub(crate) fn check(self, max_len: u32, slices: &[(&str, u64)]) -> Result<Length> {
        match self {
            Self::Host(len) => {
                ensure!(
                    len <= max_len.into(),
                    InvalidArgument,
                    "the length is {len} but the operation was built for {max_len}; raise max_len"
                );
                for &(name, held) in slices {
                    ensure!(
                        len <= held,
                        InvalidArgument,
                        "the length is {len} but {name} holds {held} elements"
                    );
                }
                Ok(Length { capacity: len as u32, on_device: None })
            }
            Self::Device(count) => {
                ensure!(!count.is_empty(), InvalidArgument, "the device length's slice is empty");
                let capacity = slices.iter().fold(u64::from(max_len), |least, s| least.min(s.1));
                Ok(Length { capacity: capacity as u32, on_device: Some(count.truncate(1).bytes()) })
            }
        }
    }
}

/// The `max_len` of a builder, if it was given and one binding holds that many of `element_bytes`,
/// and that many words.
pub(crate) fn check_max_len(
    device: &Device,
    operation: &str,
    max_len: Option<u64>,
    element_bytes: u64,
) -> Result<u32> {
    check_max_len_as_stored(device, operation, max_len, element_bytes.max(4))
}

/// The same for an operation that has no word for each element, and so takes more narrow ones.
pub(crate) fn check_max_len_as_stored(
    device: &Device,
    operation: &str,
    max_len: Option<u64>,
    element_bytes: u64,
) -> Result<u32> {
    /// Kernels rely on two spare bits. No binding holds more words.
    const MOST: u64 = (1 << 30) - 1;
    ensure!(max_len.is_some(), InvalidArgument, "the {operation} needs a capacity; call max_len");
    let max_len = max_len.unwrap_or(0);
    let name = format!("{max_len} elements of this {operation}");
    check_binding(device, &name, max_len.saturating_mul(element_bytes))?;
    ensure!(max_len <= MOST, LimitExceeded, "{name} are over the limit of {MOST}");
    Ok(max_len as u32)
}
