//! Writing elements to the places that a list of indices names.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::indexing::{ElementIndex, Indexing, Options};
use super::kernels::{claim, scatter};
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{Cost, Kernel, Len, Recorder, Region, ScratchLayout, check_loops};
use crate::tile::{Tiler, Workspace, check_max_len, scratch_methods};

/// A word of the copy has a round in two loops, and for odd sizes a loop of four within one.
const MOST_ROUNDS_PER_WORD: u32 = 8;

/// The inverse of a [`Gather`](crate::Gather): `output[order[i]] = input[i]`. Of equal indices the
/// last wins, so every run gives the same result. Elements that no index names stay as they are.
///
/// ```
/// use vkprim::{Gpu, Len, Scatter};
///
/// let gpu = Gpu::new()?;
/// let scatter = Scatter::values::<f32>().max_len(1000).build(gpu.device())?;
/// let (input, order) = (gpu.upload(&[1.0, 2.0, 3.0])?, gpu.upload(&[2, 0, 2])?);
/// let (output, scratch) = (gpu.upload(&[9.0; 3])?, gpu.scratch(scatter.scratch())?);
/// gpu.run(|rec| {
///     let (input, order, output) = (input.slice(), order.slice(), output.slice());
///     scatter.record(rec, input, order, output, Len::Host(3), scratch.slice())
/// })?;
/// assert_eq!(gpu.read(output.slice())?, [2.0, 9.0, 3.0]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scatter<T, I = u32> {
    kernel: Kernel<scatter::Args>,
    /// None where the indices are distinct.
    claims: Option<Claims>,
    tiler: Tiler,
    pub(super) indexing: Indexing,
    workspace: Workspace,
    types: PhantomData<fn(T, I)>,
}

/// For each element of the output, the last index that names it.
#[derive(Clone, Debug)]
struct Claims {
    kernel: Kernel<claim::Args>,
    region: Region,
    max_output_len: u32,
}

/// The description of a [`Scatter`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ScatterBuilder<T, I = u32> {
    pub(super) options: Options,
    max_output_len: Option<u64>,
    distinct: bool,
    types: PhantomData<fn(T, I)>,
}

impl Scatter<()> {
    /// Scatters elements of any size. Multiples of 4 bytes are fastest, and must start on a word.
    pub fn values<T: Pod>() -> ScatterBuilder<T> {
        let options = Options::DEFAULT;
        ScatterBuilder { options, max_output_len: None, distinct: false, types: PhantomData }
    }
}

impl<T: Pod, I: ElementIndex> ScatterBuilder<T, I> {
    /// Takes indices of another type than `u32`.
    pub fn index_type<J: ElementIndex>(self) -> ScatterBuilder<T, J> {
        let Self { options, max_output_len, distinct, .. } = self;
        ScatterBuilder { options, max_output_len, distinct, types: PhantomData }
    }

    /// Makes each element a run of this many `T`s, for a size that is known only at run time.
    pub fn width(mut self, width: u64) -> Self {
        self.options.width = width;
        self
    }

    /// Works along rows of `len` indices, as NumPy's `put_along_axis` does. Each index counts from
    /// the start of the same row of the output.
    pub fn row_len(mut self, len: u64) -> Self {
        self.options.row_len = Some(len);
        self
    }

    /// The elements in each row of the output, where that is not [`row_len`](Self::row_len).
    pub fn output_row_len(mut self, len: u64) -> Self {
        self.options.named_row_len = Some(len);
        self
    }

    /// Says that no two indices name one element, as in a grade. It then takes one dispatch in place
    /// of three, and no scratch for the output's elements. If two do, that element may get parts of
    /// both values, and others are not affected.
    pub fn distinct(mut self) -> Self {
        self.distinct = true;
        self
    }

    /// The most indices that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.options.max_len = Some(len);
        self
    }

    /// The most elements of the output, which sizes the scratch. Unless it is given, that is
    /// [`max_len`](Self::max_len), or the elements of as many rows as that allows.
    pub fn max_output_len(mut self, len: u64) -> Self {
        self.max_output_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Scatter<T, I>> {
        let device = &device.for_any_array();
        let indexing = self.options.check::<T, I>(device, "scatter")?;
        let Indexing { element, max_len, shape, workgroup, tile, .. } = indexing;
        check_loops(device, (MOST_ROUNDS_PER_WORD * (element.words() / workgroup)).into())?;
        let (wide_indices, in_rows) = (indexing.wide_indices(), indexing.in_rows());
        let (size, distinct) = (element.size(), self.distinct);
        let spec = scatter::Spec { workgroup, size, tile, wide_indices, in_rows, distinct };
        let shader =
            scatter::shader(device, scatter::Variant { in_bytes: element.in_bytes() }, spec)?;
        let mut layout = ScratchLayout::new(device);
        let claims = || Claims::new(device, &mut layout, indexing, self.max_output_len);
        Ok(Scatter {
            claims: (!distinct).then(claims).transpose()?,
            tiler: Tiler::new(device, &mut layout, max_len, tile)?,
            kernel: Kernel::build(device, element.allow_shared_words(shader))?,
            workspace: Workspace::new("scatter", layout, shape, max_len)?,
            indexing,
            types: PhantomData,
        })
    }
}

impl Claims {
    fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        indexing: Indexing,
        max_output_len: Option<u64>,
    ) -> Result<Self> {
        let Indexing { max_len, shape, named_row_len, workgroup, tile, .. } = indexing;
        let (wide_indices, in_rows) = (indexing.wide_indices(), indexing.in_rows());
        let of_rows = u64::from(shape.most_parts(max_len)) * u64::from(named_row_len);
        let most = max_output_len.unwrap_or(if in_rows { of_rows } else { max_len.into() });
        let max_output_len = check_max_len(device, "scatter's output", Some(most), 4)?;
        let spec = claim::Spec { workgroup, tile, wide_indices, in_rows };
        Ok(Self {
            kernel: Kernel::build(device, claim::shader(device, Default::default(), spec)?)?,
            region: layout.region("the output's claims", 4 * most)?,
            max_output_len,
        })
    }
}

impl<T: Pod, I: ElementIndex> Scatter<T, I> {
    scratch_methods!(workspace);

    /// The cost for a host length, where no two indices are equal. A device length can add one
    /// dispatch.
    pub fn cost(&self, len: u64) -> Cost {
        let Indexing { element, index_bytes, max_len, .. } = self.indexing;
        let (len, claims) = (len.min(max_len.into()), u64::from(self.claims.is_some()));
        // Claims take two more dispatches over the indices. Each is reset, raised and read.
        let dispatches = if len > 0 { 1 + 2 * claims } else { 0 };
        Cost {
            dispatches: dispatches as u32,
            data_bytes: len * (dispatches * index_bytes + 2 * u64::from(element.bytes)),
            status_bytes: claims * len * 3 * 4,
        }
    }

    /// Sets `output[order[i]]` to `input[i]` for each `i` below `len`. An index past the end of
    /// `output`, or of its row, writes nothing.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        order: Slice<I>,
        output: Slice<T>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let Indexing { element, width, named_row_len, .. } = self.indexing;
        let inputs = [("input", input.len() / width), ("order", order.len())];
        let (mut call, extent) = self.workspace.call_over(scratch, len, &inputs, &[])?;
        let target_len = self.indexing.elements_in(output.len());
        if let Some(Claims { max_output_len: most, .. }) = self.claims {
            ensure!(
                target_len <= most,
                InvalidArgument,
                "output holds {target_len} elements but the scatter was built for {most}; raise \
                 max_output_len"
            );
        }
        let source = call.reads("input", input, u64::from(extent.capacity) * width)?;
        let order = call.reads("order", order, extent.capacity)?;
        let target = call.writes("output", output, output.len())?;
        if extent.capacity == 0 || target_len == 0 {
            return Ok(());
        }
        let [(source, source_lead), (target, target_lead)] =
            [source, target].map(|slice| element.bind(slice));
        rec.chain(c"vkprim scatter", |rec| {
            let per_tile = self.tiler.begin(rec, call.scratch, extent)?;
            let mut claims = call.placeholder;
            if let Some(Claims { kernel, region, .. }) = &self.claims {
                claims = region.of(call.scratch);
                for resets in [1, 0] {
                    let args =
                        claim::Args { extent, order, claims, target_len, named_row_len, resets };
                    rec.dispatch(kernel, &args, per_tile)?;
                    rec.compute_barrier();
                }
            }
            let args = scatter::Args {
                extent,
                source,
                order,
                target,
                claims,
                target_len,
                source_lead,
                target_lead,
                named_row_len,
            };
            rec.dispatch(&self.kernel, &args, per_tile)
        })
    }
}
