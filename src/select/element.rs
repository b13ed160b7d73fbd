//! Elements of any size, as `copy_words.glsl` and `copy_bytes.glsl` move them.

use crate::device::{Bytes, Device, Result, Shader, ensure};
use crate::tile::check_max_len;

#[derive(Clone, Copy, Debug)]
pub(super) struct Element {
    pub bytes: u32,
}

impl Element {
    /// A run of `width` values of `T`.
    pub fn new<T>(device: &Device, operation: &str, width: u64) -> Result<Self> {
        let bytes = width.saturating_mul(size_of::<T>() as u64);
        check_max_len(device, operation, Some(1), bytes)?;
        ensure!(
            bytes > 0,
            InvalidArgument,
            "an element takes 0 bytes; there is nothing to {operation}"
        );
        Ok(Self { bytes: bytes as u32 })
    }

    /// `IN_BYTES` of the kernels.
    pub fn in_bytes(self) -> bool {
        !self.bytes.is_multiple_of(4)
    }

    /// `SIZE` of the kernels.
    pub fn size(self) -> u32 {
        if self.in_bytes() { self.bytes } else { self.bytes / 4 }
    }

    pub fn words(self) -> u32 {
        self.bytes.div_ceil(4)
    }

    /// Slices that only share a word overlap once they are bound as whole words.
    pub fn allow_shared_words<A>(self, shader: Shader<A>) -> Shader<A> {
        if self.in_bytes() { shader.in_place().copying(self.bytes) } else { shader }
    }

    /// What to bind for `slice`, and the bytes of that which lie before it.
    pub fn bind(self, slice: Bytes) -> (Bytes, u32) {
        slice.for_copying(self.bytes.into())
    }
}
