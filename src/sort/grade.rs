//! The public grade.

use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};

use bytemuck::Pod;

use super::linked::Methods;
use super::plan::Plan;
use super::problem::{Algorithm, Payload, Request};
use super::run::Slices;
use crate::device::{Bytes, Device, Result, Slice};
use crate::record::{Cost, Extent, Recorder};
use crate::tile::{KeyRange, Operator, Order, scratch_methods};
use crate::types::{Key, Kind, encoded};

/// The permutation that sorts keys `K` (argsort), with ties in index order. The keys stay.
///
/// ```
/// use vkprim::{Gpu, Grade, Len};
///
/// let gpu = Gpu::new()?;
/// let grade = Grade::keys::<u32>().descending().max_len(4).build(gpu.device())?;
/// let scratch = gpu.scratch(grade.scratch())?;
/// let (keys, order) = (gpu.upload(&[0u32, 0, 1, 1])?, gpu.buffer::<u32>(4)?);
/// gpu.run(|rec| grade.record(rec, keys.slice(), order.slice(), Len::Host(4), scratch.slice()))?;
/// assert_eq!(gpu.read(order.slice())?, [2, 3, 0, 1]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grade<K> {
    plan: Plan,
    key: PhantomData<fn(K)>,
}

/// The description of a [`Grade`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GradeBuilder<K> {
    pub(crate) request: Request,
    key: PhantomData<fn(K)>,
}

impl Grade<()> {
    /// Describes a grade up of `K` by all its bits.
    pub fn keys<K: Key>() -> GradeBuilder<K> {
        GradeBuilder { request: Request::new(Order::of::<K>(), Payload::INDICES), key: PhantomData }
    }

    /// Describes a grade by a custom ordering, which `vkprim_build::Operators::ordering` compiled.
    ///
    /// # Safety
    /// The ordering's GLSL ends for all keys, indexes its own arrays within bounds, and uses only
    /// features that the device has enabled. It need not be a consistent order.
    pub unsafe fn by<K: Pod>(ordering: Operator<K, std::cmp::Ordering>) -> GradeBuilder<K> {
        let order = Order::new::<K>(Kind::Unsigned, Some(ordering.kernels));
        GradeBuilder { request: Request::new(order, Payload::INDICES), key: PhantomData }
    }
}

impl<K: Pod> GradeBuilder<K> {
    /// Grades down: the greatest key's index comes first. Ties still come in index order.
    pub fn descending(mut self) -> Self {
        self.request.order.descending = true;
        self
    }

    /// Orders floats as NumPy does; see
    /// [`SortBuilder::numpy_order`](crate::SortBuilder::numpy_order).
    pub fn numpy_order(mut self) -> Self {
        self.request.order.numpy = true;
        self
    }

    /// Compares keys as if they were clamped to `range`, so that a narrow one takes fewer passes:
    /// depths in `0.1..=1000.0` take three. Keys outside it, NaN too, tie with the end that is
    /// nearer in the order of `total_cmp`, and are never changed. [`bits`](Self::bits) then counts
    /// in a key's distance from the range's start. A reversed range is an error in `build`.
    pub fn key_range(mut self, range: RangeInclusive<K>) -> Self
    where
        K: Key,
    {
        self.request.range = KeyRange::new(&range, encoded);
        self
    }

    /// Compares only these bits of the key's order-preserving unsigned encoding. Each 8 bits
    /// fewer save a pass.
    pub fn bits(mut self, bits: Range<u32>) -> Self {
        self.request.order.bits = bits;
        self
    }

    /// The most keys that will be graded at once. It must be set, and sizes the scratch.
    pub fn max_len(mut self, len: u64) -> Self {
        self.request.max_len = Some(len);
        self
    }

    /// Grades each run of `len` keys on its own. The last may be shorter.
    /// It is an error together with [`max_segments`](Self::max_segments).
    pub fn row_len(mut self, len: u64) -> Self {
        self.request.shape = self.request.shape.with_rows(len);
        self
    }

    /// Grades up to `count` [`Segments`](crate::Segments) at a time, each on its own.
    /// It is an error together with [`row_len`](Self::row_len).
    pub fn max_segments(mut self, count: u64) -> Self {
        self.request.shape = self.request.shape.with_segments(count);
        self
    }

    /// The most keys in one segment; see
    /// [`SortBuilder::max_segment_len`](crate::SortBuilder::max_segment_len).
    pub fn max_segment_len(mut self, len: u64) -> Self {
        self.request.max_segment_len = Some(len);
        self
    }

    /// Counts indices from the start of the keys, not of their row or segment, as a
    /// [`Gather`](crate::Gather) needs them.
    pub fn absolute(mut self) -> Self {
        self.request.absolute = true;
        self
    }

    /// The algorithm. It changes the speed and the limits, never the result.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.request.algorithm = algorithm;
        self
    }

    /// Compiles the pipelines.
    #[inline(always)]
    pub fn build(self, device: &Device) -> Result<Grade<K>> {
        let methods = Methods::of::<K, u32>(self.request.algorithm);
        Ok(Grade { plan: Plan::new(device, self.request, methods)?, key: PhantomData })
    }
}

impl<K: Pod> Grade<K> {
    scratch_methods!(plan.workspace);

    /// The cost of grading `len` keys: the most that any keys take by radix sort. It is an estimate
    /// for segments by offsets, and for the algorithms that compare.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len)
    }

    /// Records a grade of the first [`Len`](crate::Len) keys, or of each of some
    /// [`Segments`](crate::Segments), into `order`. Indices count from their row's or segment's
    /// start, unless the grade is [absolute](GradeBuilder::absolute). Barriers before and after are
    /// the caller's: compute shaders read the keys and a device length, and read and write `order`
    /// and scratch.
    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        order: Slice<u32>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(rec, Slices::of_grade(keys.bytes(), order.bytes()), extent.into(), scratch)
    }
}
