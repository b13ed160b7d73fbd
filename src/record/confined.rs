//! Slices that one recorder alone takes, for `vkprim-wgpu`.
//!
//! That crate answers for a resource only in the command buffer that it was named for, while safe
//! code can keep a slice and hand it to any other.

use crate::device::Lease;
use crate::{ImageView, Recorder, Slice};

/// The leases of one recorder.
#[derive(Clone, Copy)]
pub(super) struct Confined {
    any_use: Lease,
    /// For buffers that cannot hold a grid.
    pub storage_only: Lease,
}

impl Confined {
    pub fn has(self, lease: Lease) -> bool {
        lease == self.any_use || lease == self.storage_only
    }
}

#[doc(hidden)]
impl Recorder<'_> {
    pub fn confine<T>(&mut self, mut slice: Slice<T>, has_indirect_usage: bool) -> Slice<T> {
        let Confined { any_use, storage_only } = self.leases();
        slice.lease = Some(if has_indirect_usage { any_use } else { storage_only });
        slice
    }

    pub fn confine_view(&mut self, view: ImageView) -> ImageView {
        ImageView { lease: Some(self.leases().any_use), ..view }
    }

    fn leases(&mut self) -> Confined {
        let new = || Confined { any_use: Lease::new(), storage_only: Lease::new() };
        *self.confined.get_or_insert_with(new)
    }
}
