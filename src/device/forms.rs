//! The forms of a kernel: for plain slices, for views, and for arrays that no binding holds.
//!
//! An operation has the forms that the device it was built for asks for. The recorder picks one for
//! each dispatch by its slices, so plain slices always get the plain form.

use std::sync::Arc;

use super::adopted::Device;
use super::error::{Error, Result, ensure};
use super::pipeline::{Binding, Code, PLACES_BINDING, Pipeline, Spirv, taking_views};

/// Vulkan lets a driver work out an index's distance in 32 bits, even from an address.
pub(crate) const MAX_SLICE_BYTES: u64 = u32::MAX as u64;

#[derive(Clone)]
pub(crate) struct Forms {
    pub plain: Arc<Pipeline>,
    pub strided: Option<Arc<Pipeline>>,
    /// It takes views too, if there is a form for those.
    pub addressed: Option<Arc<Pipeline>>,
}

impl Device {
    /// The same device, for building operations whose slices may be views: a
    /// [`field`](crate::Slice::field) or [`padded_rows`](crate::Slice::padded_rows). They take plain
    /// slices too, at full speed. Building takes longer, since each kernel is compiled in more forms.
    ///
    /// ```
    /// use vkprim::{Gpu, Len, Scan};
    ///
    /// let gpu = Gpu::new()?;
    /// let scan = Scan::sum::<u32>().max_len(3).build(&gpu.device().strided())?;
    /// let (cells, scratch) = (gpu.upload(&[[2u32, 0], [5, 0], [1, 0]])?, gpu.scratch(scan.scratch())?);
    /// let (counts, ends) = (cells.slice().field(0)?, cells.slice().field(4)?);
    /// gpu.run(|rec| scan.record(rec, counts, ends, Len::Host(3), scratch.slice()))?;
    /// assert_eq!(gpu.read(cells.slice())?, [[2, 2], [5, 7], [1, 8]]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn strided(&self) -> Self {
        // A view can reach over a binding's end however few elements it has.
        let mut device = self.for_any_array();
        device.wanted.views = Some(taking_views);
        device
    }

    /// The same device, for building operations whose slices may be
    /// [bare addresses](crate::Slice::from_address). It needs
    /// [`Features::DEVICE_ADDRESS`](crate::Features::DEVICE_ADDRESS). An operation whose `max_len`
    /// is over one binding is built so by itself.
    pub fn addressed(&self) -> Result<Self> {
        ensure!(
            self.has_addresses,
            Unsupported,
            "addresses need bufferDeviceAddress, which is not enabled on {}; enable it and name \
             Features::DEVICE_ADDRESS to the Host",
            self.info().name
        );
        let mut device = self.clone();
        device.wanted.addresses = true;
        Ok(device)
    }

    /// The most bytes that one slice may span: 4 GiB less one with
    /// [`Features::DEVICE_ADDRESS`](crate::Features::DEVICE_ADDRESS), and otherwise one binding.
    pub fn max_slice_bytes(&self) -> u64 {
        if self.has_addresses { MAX_SLICE_BYTES } else { self.limits().max_binding_bytes }
    }

    /// The same for the operations that are built for this device as it is.
    pub(crate) fn max_array_bytes(&self) -> u64 {
        if self.wanted.addresses { MAX_SLICE_BYTES } else { self.limits().max_binding_bytes }
    }

    /// For an operation with an array whose size is not known when it is built.
    pub(crate) fn for_any_array(&self) -> Self {
        let mut device = self.clone();
        device.wanted.addresses |= self.max_slice_bytes() > self.max_array_bytes();
        device
    }

    /// What `build` gives for this device or, if that is over a limit, with addresses.
    pub(crate) fn or_addressed<T>(&self, build: &dyn Fn(&Self) -> Result<T>) -> Result<T> {
        match build(self) {
            Err(Error::LimitExceeded(_)) if self.max_slice_bytes() > self.max_array_bytes() => {
                build(&self.for_any_array())
            }
            built => built,
        }
    }

    /// How an error ends that is about more bytes than `limit`: those of a binding, or of any slice.
    pub(crate) fn over_the_limit(&self, limit: u64) -> String {
        if self.has_addresses && limit < MAX_SLICE_BYTES {
            return format!(
                "over the limit of {limit} for one binding (maxStorageBufferRange); use fewer \
                 elements, or build the operation for Device::addressed()"
            );
        }
        over_the_limit(limit, "fewer elements")
    }

    /// The same device, for which a build fails sooner than go beyond its arrays' present limit.
    #[cfg(feature = "standalone")]
    pub(crate) fn with_no_more_addresses(&self) -> Self {
        let mut device = self.clone();
        device.has_addresses = self.wanted.addresses;
        device
    }

    /// For the library's own shaders. With `keep` they live as long as the device.
    pub(crate) fn forms(&self, mut code: Code, keep: bool) -> Result<Forms> {
        code.check(self.core.storage_bindings)?;
        let plain = self.pipeline(code.clone(), keep)?;
        let mut forms = Forms { plain, strided: None, addressed: None };
        code.bindings.push(Binding::constants(PLACES_BINDING, "the slices' places"));
        if let Some(edit) = self.wanted.views {
            code.spirv = Spirv::Words(edit(&code)?.into());
            forms.strided = Some(self.pipeline(code.clone(), keep)?);
        }
        if self.wanted.addresses {
            forms.addressed = Some(self.pipeline(Code { by_address: true, ..code }, keep)?);
        }
        Ok(forms)
    }
}

/// As [`Device::over_the_limit`], for a build that has taken addresses if there are any. `less` is
/// what the caller can ask for instead.
pub(crate) fn over_the_limit(limit: u64, less: &str) -> String {
    if limit >= MAX_SLICE_BYTES {
        return format!("over the limit of {limit} that a kernel can index; use {less}");
    }
    format!(
        "over the limit of {limit} for one binding (maxStorageBufferRange); use {less}, or enable \
         bufferDeviceAddress and name Features::DEVICE_ADDRESS to the Host"
    )
}
