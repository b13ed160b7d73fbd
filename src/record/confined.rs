//! Slices that one recorder alone takes, for `vkprim-wgpu`.
//!
//! That crate answers for a resource only in the command buffer that it was named for, while safe
//! code can keep a slice and hand it to any other.

use super::recorder::{Confined, Recorder};
use crate::device::{ImageView, Lease, Levels, Slice};

#[doc(hidden)]
impl Recorder<'_> {
    pub fn confine<T>(&mut self, mut slice: Slice<T>, has_indirect_usage: bool) -> Slice<T> {
        let Confined { any_use, storage_only } = self.leases();
        slice.lease = Some(if has_indirect_usage { any_use } else { storage_only });
        slice
    }

    /// `view` shows this mip level and layer of the `VkImage` with the handle `image`.
    pub fn confine_view(
        &mut self,
        view: ImageView,
        image: u64,
        level: u32,
        layer: u32,
    ) -> ImageView {
        // A side of 32 bits has no more levels than that.
        let index = layer.saturating_mul(u32::BITS).saturating_add(level);
        let levels = Levels::new(image, index..index.saturating_add(1));
        ImageView { lease: Some(self.leases().any_use), levels, ..view }
    }

    fn leases(&mut self) -> Confined {
        let new = || Confined { any_use: Lease::new(), storage_only: Lease::new() };
        *self.confined.get_or_insert_with(new)
    }
}
