//! The public scan.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::plan::{Initial, Plan, Slices};
use crate::device::{Bytes, Result, Slice};
use crate::record::{Cost, Extent, OperatorInputs, Recorder};
use crate::tile::{extra_methods, scratch_methods};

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
    pub(crate) inputs: OperatorInputs,
    pub(super) total: Option<Bytes>,
    pub(super) initial: Option<Initial>,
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
        self.plan.record(
            rec,
            self.slices(Some(input.bytes()), output),
            &self.inputs,
            extent.into(),
            scratch,
        )
    }

    fn slices(&self, input: Option<Bytes>, output: Slice<R>) -> Slices {
        Slices { input, output: output.bytes(), total: self.total, initial: self.initial }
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
        self.plan.record(rec, self.slices(None, data), &self.inputs, extent.into(), scratch)
    }
}

impl<T: Pod, R: Pod, P: Pod> Scan<T, R, P> {
    /// The same scan with these parameters for its custom operator, ready to record. It shares the
    /// pipelines, and allocates nothing.
    pub fn with(&self, params: &P) -> Result<Scan<T, R>> {
        let (plan, inputs) = (self.plan.clone(), self.inputs.with(params)?);
        Ok(Scan { plan, inputs, total: self.total, initial: self.initial, types: PhantomData })
    }

    extra_methods!(inputs);

    /// The same scan, which also writes its result over the whole length to the first element of
    /// `total`, at no extra dispatch. A sum of `u32` is then ready for [`Len::Device`](crate::Len::Device). It shares
    /// the pipelines, and allocates nothing.
    #[must_use]
    pub fn total_to(&self, total: Slice<R>) -> Self {
        Self { total: Some(total.bytes()), ..self.clone() }
    }

    /// The same scan, which was built [`with_initial`](crate::ScanBuilder::with_initial), starting
    /// from `value`. Each result, and the total, is that value combined with what it would be without
    /// one. So each row or segment starts from it.
    #[must_use]
    pub fn starting_at(&self, value: R) -> Self {
        Self { initial: Some(Initial::of_host(bytemuck::bytes_of(&value))), ..self.clone() }
    }

    /// As [`starting_at`](Self::starting_at), with the first element of `initial`, which is read
    /// when the commands run. It may be an earlier scan's [total](Self::total_to), but not this one's.
    #[must_use]
    pub fn starting_from(&self, initial: Slice<R>) -> Self {
        Self { initial: Some(Initial::Device(initial.bytes())), ..self.clone() }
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
