//! The distinct keys: a sort, and then its runs.

use std::marker::PhantomData;

use super::find::{Finder, Runs};
use super::kernels::constants::runs::NUMBERS;
use super::kernels::unsort;
use super::outputs::{Outputs, RunSlices};
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{Cost, Growing, Kernel, Len, Recorder, ScratchLayout};
use crate::sort::Sort;
use crate::tile::{Shape, Tiler, Workspace, scratch_methods};
use crate::types::{Key, Pairs};

/// The tile of the kernel that writes the inverse.
const WORKGROUP: u32 = 128;
const ROWS: u32 = 4;

/// The distinct keys in ascending order, with how often each occurs and where. The input stays.
/// Keys are equal if their bits are, so -0 and 0 are two, unless it has
/// [`numpy_order`](UniqueBuilder::numpy_order).
///
/// ```
/// use vkprim::{Gpu, Len, RunSlices, Unique};
///
/// let gpu = Gpu::new()?;
/// let unique = Unique::keys::<i32>().inverse().max_len(100).build(gpu.device())?;
/// let (keys, scratch) = (gpu.upload(&[7, -2, 7])?, gpu.scratch(unique.scratch())?);
/// let (count, distinct, inverse) = (gpu.buffer(1)?, gpu.buffer(3)?, gpu.buffer(3)?);
/// let to = RunSlices::new(count.slice()).keys(distinct.slice()).numbers(inverse.slice());
/// gpu.run(|rec| unique.record(rec, keys.slice(), to, Len::Host(3), scratch.slice()))?;
/// assert_eq!(gpu.read(distinct.slice())?[..2], [-2, 7]);
/// assert_eq!(gpu.read(inverse.slice())?, [1, 0, 1]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Unique<K> {
    sorter: Sorter<K>,
    finder: Finder,
    sorted: Growing,
    sort_scratch: Growing,
    workspace: Workspace,
}

#[derive(Clone, Debug)]
enum Sorter<K> {
    Keys(Sort<K>),
    WithIndices(Sort<K, u32>, Unsort),
}

#[derive(Clone, Debug)]
struct Unsort {
    kernel: Kernel<unsort::Args>,
    tiler: Tiler,
    order: Growing,
    numbers: Growing,
}

/// The description of a [`Unique`].
#[derive(Clone, Debug)]
#[must_use]
pub struct UniqueBuilder<K> {
    inverse: bool,
    numpy_order: bool,
    max_len: Option<u64>,
    key: PhantomData<fn(K)>,
}

impl Unique<()> {
    /// Describes the distinct keys `K`.
    pub fn keys<K: Key>() -> UniqueBuilder<K> {
        UniqueBuilder { inverse: false, numpy_order: false, max_len: None, key: PhantomData }
    }
}

impl<K: Key> UniqueBuilder<K> {
    /// Lets it write [`RunSlices::numbers`]: for each key of the input, its place among the
    /// distinct ones. The sort then moves indices too.
    pub fn inverse(mut self) -> Self {
        self.inverse = true;
        self
    }

    /// Takes -0 and +0 as one key, and every NaN as one, as NumPy's `unique` does. NaN comes last,
    /// and of keys that tie, the first in the input stands for all.
    pub fn numpy_order(mut self) -> Self {
        self.numpy_order = true;
        self
    }

    /// The most keys that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Unique<K>> {
        device.or_addressed(&|device| self.clone().build_for(device))
    }

    fn build_for(self, device: &Device) -> Result<Unique<K>> {
        let (mut layout, mut runs) = (ScratchLayout::new(device), Runs::keys::<K>());
        (runs.max_len, runs.order.numpy) = (self.max_len, self.numpy_order);
        let finder = runs.finder(device, &mut layout)?;
        let max_len = finder.max_len;
        let sort = Sort::keys::<K>().out_of_place().max_len(max_len.into());
        let sort = if self.numpy_order { sort.numpy_order() } else { sort };
        let sorter = match self.inverse {
            false => Sorter::Keys(sort.build(device)?),
            true => Sorter::WithIndices(
                sort.indices().build(device)?,
                Unsort::new(device, &mut layout, max_len)?,
            ),
        };
        let (inner, key_bytes) = (sorter.clone(), size_of::<K>() as u64);
        let sorting = move |len| match &inner {
            Sorter::Keys(sort) => sort.scratch_for(len),
            Sorter::WithIndices(sort, _) => sort.scratch_for(len),
        };
        Ok(Unique {
            sorted: layout.growing("the sorted keys", max_len, move |len| len * key_bytes)?,
            sort_scratch: layout.nested_growing(max_len, sorting)?,
            workspace: Workspace::new("search for distinct keys", layout, Shape::Whole, max_len)?,
            sorter,
            finder,
        })
    }
}

impl Unsort {
    fn new(device: &Device, layout: &mut ScratchLayout, max_len: u32) -> Result<Self> {
        let spec = unsort::Spec { workgroup: WORKGROUP, rows: ROWS };
        Ok(Self {
            kernel: Kernel::build(device, unsort::shader(device, Default::default(), spec)?)?,
            tiler: Tiler::new(device, layout, max_len, WORKGROUP * ROWS)?,
            order: layout.growing("the keys' indices", max_len, |len| 4 * len)?,
            numbers: layout.growing("the keys' runs", max_len, |len| 4 * len)?,
        })
    }
}

impl<K: Key> Unique<K> {
    /// Writes the runs that the first `len` keys have once they are sorted. Their numbers are in
    /// the order of the input.
    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        runs: RunSlices<K>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        ensure!(
            runs.numbers.is_none() || matches!(self.sorter, Sorter::WithIndices(..)),
            InvalidArgument,
            "this unique cannot write numbers; build it with inverse"
        );
        let (mut call, extent) =
            self.workspace.call_over(scratch, len, &[("keys", keys.len())], &[])?;
        call.reads("keys", keys, extent.capacity)?;
        let outputs = runs.check(&mut call, extent, ("", u64::MAX))?;
        let (keys, sorted) = (keys.truncate(extent.capacity.into()), self.sorted.of(call.scratch));
        let scratch = self.sort_scratch.of(call.scratch);
        rec.chain(c"vkprim unique", |rec| {
            let unsort = match &self.sorter {
                Sorter::Keys(sort) => {
                    sort.record_into(
                        rec,
                        Pairs::keys(keys),
                        Pairs::keys(sorted.cast()),
                        len,
                        scratch,
                    )?;
                    None
                }
                Sorter::WithIndices(sort, unsort) => {
                    let to = Pairs::new(sorted.cast(), unsort.order.of(call.scratch).cast());
                    sort.record_into(rec, Pairs::keys(keys), to, len, scratch)?;
                    Some(unsort).filter(|_| outputs.wanted & NUMBERS != 0 && extent.capacity > 0)
                }
            };
            // The barrier that readies the tiles serves the sort too.
            let Some(unsort) = unsort else {
                return self.finder.record(rec, &call, sorted, outputs, extent);
            };
            let [order, numbers] = [unsort.order, unsort.numbers].map(|part| part.of(call.scratch));
            self.finder.record(rec, &call, sorted, Outputs { numbers, ..outputs }, extent)?;
            let per_tile = unsort.tiler.begin_after(rec, call.scratch, extent)?;
            let args = &unsort::Args { extent, order, numbers, places: outputs.numbers };
            rec.dispatch(&unsort.kernel, args, per_tile)
        })
    }

    scratch_methods!(workspace);

    /// The cost for a host length, with the inverse if it was built for that. What is written for
    /// the runs comes on top, once.
    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.finder.max_len.into());
        // The numbers are written, then read with the order, and written again.
        let unsort = Cost { dispatches: (len > 0).into(), data_bytes: 16 * len, status_bytes: 0 };
        self.finder.cost(len).then(match &self.sorter {
            Sorter::Keys(sort) => sort.cost(len),
            Sorter::WithIndices(sort, _) => sort.cost(len).then(unsort),
        })
    }
}
