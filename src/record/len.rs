//! Lengths that the host or the device knows.

use crate::device::ensure;
use crate::{Bytes, Result, Slice};

/// How many elements an operation works on. Zero is valid everywhere.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Len {
    /// Known when recording. More than the operation or a slice holds is an error.
    Host(u64),
    /// The first `u32` of the slice, read when the commands run. It is clamped to the capacity:
    /// the least of the operation's `max_len` and its slices' lengths.
    Device(Slice<u32>),
}

/// A [`Len`] that was checked against an operation and its slices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Length {
    /// The length itself if the host knows it, otherwise the most that it can be.
    pub capacity: u32,
    pub on_device: Option<Bytes>,
}

impl Len {
    /// `slices` are the names and lengths of the slices that must hold this many elements.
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
