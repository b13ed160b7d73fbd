//! Describing and building a sort.

use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};

use bytemuck::Pod;

use super::linked::Methods;
use super::operation::Sort;
use super::plan::Plan;
use super::problem::{Algorithm, Payload, Placement, Request};
use crate::device::{Device, Result};
use crate::tile::{KeyRange, Operator, Order};
use crate::types::{Key, Kind, NoValues, encoded};

/// The description of a [`Sort`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SortBuilder<K, V = NoValues> {
    pub(crate) request: Request,
    types: PhantomData<fn(K, V)>,
}

impl Sort<()> {
    /// Describes an ascending sort of `K` by all its bits.
    pub fn keys<K: Key>() -> SortBuilder<K> {
        SortBuilder { request: Request::new(Order::of::<K>(), Payload::None), types: PhantomData }
    }

    /// Describes a sort by a custom ordering, which `vkprim_build::Operators::ordering` compiled.
    ///
    /// # Safety
    /// The ordering's GLSL ends for all keys, indexes its own arrays within bounds, and uses only
    /// features that the device has enabled. It need not be a consistent order.
    pub unsafe fn by<K: Pod>(ordering: Operator<K, std::cmp::Ordering>) -> SortBuilder<K> {
        let order = Order::new::<K>(Kind::Unsigned, Some(ordering.kernels));
        SortBuilder { request: Request::new(order, Payload::None), types: PhantomData }
    }
}

impl<K: Pod> SortBuilder<K> {
    /// Moves a value of 4 or 8 bytes with each key. A slice of them must start at a multiple of
    /// that size.
    pub fn values<V: Pod>(self) -> SortBuilder<K, V> {
        let payload = Payload::Values { bytes: size_of::<V>() };
        SortBuilder { request: Request { payload, ..self.request }, types: PhantomData }
    }

    /// Sorts [out of place](Self::out_of_place), with each key's index as its value: a
    /// [`Grade`](crate::Grade) together with its sorted keys. No values are read.
    pub fn indices(self) -> SortBuilder<K, u32> {
        let request = Request { payload: Payload::INDICES, ..self.out_of_place().request };
        SortBuilder { request, types: PhantomData }
    }
}

impl<K: Pod> SortBuilder<K, u32> {
    /// Counts [`indices`](SortBuilder::indices) from the start of the keys, not of their row or
    /// segment.
    pub fn absolute(mut self) -> Self {
        self.request.absolute = true;
        self
    }
}

impl<K: Pod, V> SortBuilder<K, V> {
    /// Leaves the input as it is, and writes the result to other slices by [`Sort::record_into`].
    /// An odd number of passes then needs no copy after it.
    pub fn out_of_place(mut self) -> Self {
        if self.request.placement == Placement::InPlace {
            self.request.placement = Placement::Apart;
        }
        self
    }

    /// Sorts [out of place](Self::out_of_place), and writes only the values.
    pub fn without_keys(mut self) -> Self {
        self.request.placement = Placement::WithoutKeys;
        self
    }

    /// Puts the greatest key first. Equal keys still keep their order.
    pub fn descending(mut self) -> Self {
        self.request.order.descending = true;
        self
    }

    /// Orders floats as NumPy does: -0 ties with +0, and every NaN goes last whatever its sign, in
    /// a descending sort too. The keys still come back bit for bit. Integers are not affected.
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

    /// The most keys that will be sorted at once. It must be set, and sizes the scratch.
    pub fn max_len(mut self, len: u64) -> Self {
        self.request.max_len = Some(len);
        self
    }

    /// Sorts each run of `len` keys on its own. The last may be shorter.
    /// It is an error together with [`max_segments`](Self::max_segments).
    pub fn row_len(mut self, len: u64) -> Self {
        self.request.shape = self.request.shape.with_rows(len);
        self
    }

    /// Sorts up to `count` [`Segments`](crate::Segments) at a time, each on its own.
    /// It is an error together with [`row_len`](Self::row_len).
    pub fn max_segments(mut self, count: u64) -> Self {
        self.request.shape = self.request.shape.with_segments(count);
        self
    }

    /// The most keys in one segment. With a small one, the dispatches and the scratch for longer
    /// segments are left out. It is a capacity, as [`max_len`](Self::max_len) is: a segment whose
    /// offsets are further apart ends after this many keys, and the rest belong to no segment.
    pub fn max_segment_len(mut self, len: u64) -> Self {
        self.request.max_segment_len = Some(len);
        self
    }

    /// The algorithm. It changes the speed and the limits, never the result.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.request.algorithm = algorithm;
        self
    }

    /// Compiles the pipelines.
    #[inline(always)]
    pub fn build(self, device: &Device) -> Result<Sort<K, V>> {
        let methods = Methods::of::<K, V>(self.request.algorithm);
        Ok(Sort { plan: Plan::new(device, self.request, methods)?, types: PhantomData })
    }
}
