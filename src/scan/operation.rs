//! The public scan.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::plan::Plan;
use crate::device::{Bytes, Result, Slice};
use crate::record::{Cost, Extent, Recorder};
use crate::tile::{Params, params_of, scratch_methods};

/// A prefix scan of elements `T` to results `R`, with a custom operator's parameters `P`.
///
/// The same input, device and tuning give the same bits, for floats too. The sums of a row or
/// segment have the bits that they would have in an input of its own, wherever it stands.
///
/// ```
/// use vkprim::{Gpu, Len, Scan};
///
/// let gpu = Gpu::new()?;
/// let scan = Scan::sum::<u32>().exclusive().max_len(1000).build(gpu.device())?;
/// let (data, scratch) = (gpu.upload(&[3, 1, 4, 1])?, gpu.scratch(scan.scratch())?);
/// gpu.run(|rec| scan.record_in_place(rec, data.slice(), Len::Host(4), scratch.slice()))?;
/// assert_eq!(gpu.read(data.slice())?, [0, 3, 4, 8]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scan<T, R = T, P = ()> {
    pub(super) plan: Arc<Plan>,
    pub(super) params: Params,
    pub(super) total: Option<Bytes>,
    pub(super) types: PhantomData<fn(T, P) -> R>,
}

impl<T: Pod, R: Pod> Scan<T, R> {
    /// Writes the scan of `input` to `output`: of the first [`Len`](crate::Len) elements, or of each of some
    /// [`Segments`](crate::Segments). The rest of `output` stays as it is.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        let slices = (Some(input.bytes()), output.bytes(), self.total);
        self.plan.record(rec, slices, self.params, extent.into(), scratch)
    }
}

impl<T: Pod> Scan<T> {
    /// As [`Scan::record`], replacing the elements of `data`. No workgroup waits for another.
    pub fn record_in_place(
        &self,
        rec: &mut Recorder,
        data: Slice<T>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(rec, (None, data.bytes(), self.total), self.params, extent.into(), scratch)
    }
}

impl<T: Pod, R: Pod, P: Pod> Scan<T, R, P> {
    /// The same scan with these parameters for its custom operator, ready to record. It shares the
    /// pipelines, and allocates nothing.
    pub fn with(&self, params: &P) -> Result<Scan<T, R>> {
        let (plan, params) = (self.plan.clone(), params_of(params)?);
        Ok(Scan { plan, params, total: self.total, types: PhantomData })
    }

    /// The same scan, which also writes its result over the whole length to the first element of
    /// `total`, at no extra dispatch. A sum of `u32` is then ready for [`Len::Device`](crate::Len::Device). It shares
    /// the pipelines, and allocates nothing.
    #[must_use]
    pub fn total_to(&self, total: Slice<R>) -> Self {
        let (plan, total) = (self.plan.clone(), Some(total.bytes()));
        Self { plan, params: self.params, total, types: PhantomData }
    }

    scratch_methods!(plan.workspace);

    /// The cost of [`Scan::record`] for a host length. A device length can add one dispatch. For
    /// segments that cover `len` elements it is an estimate.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len, false)
    }

    /// The same for [`Scan::record_in_place`].
    pub fn cost_in_place(&self, len: u64) -> Cost {
        self.plan.cost(len, true)
    }
}
