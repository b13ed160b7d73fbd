//! The end of an inverse STFT: the check on its window, and the kernels that take that window to the
//! device and add the frames.

use super::ends::Ends;
use super::kernels::constants::upload::MOST_WORDS;
use super::kernels::{fft_overlap_add, fft_upload};
use super::pipeline::words;
use super::plan::{OverlapAdd, Synthesis, View, other_axes};
use crate::device::{Bytes, Device, Result, ensure};
use crate::record::{Grid, Kernel, Recorder, Region, ScratchLayout, check_loops, check_workgroups};
use crate::tile::{CheckedExtent, GridRule};

/// A sample whose squared weights add up to no more than this cannot be recovered. It is SciPy's
/// bound, in `check_NOLA` and in `istft`.
const LEAST_ENERGY: f64 = 1e-10;
/// Every device has workgroups of this size.
const INVOCATIONS: u32 = 128;
/// The most frames that an invocation loads together.
const LARGEST_GROUP: u64 = 8;

/// Refuses a window and a hop with which frames of `frame_len` cannot be inverted.
pub(super) fn check_window(synthesis: &Synthesis, frame_len: u64, real_bytes: u64) -> Result<()> {
    let Synthesis { window, hop } = synthesis;
    ensure!(
        window.len() as u64 == frame_len,
        InvalidArgument,
        "the window holds {} weights, but a frame has {frame_len} samples",
        window.len()
    );
    ensure!(
        (1..=frame_len).contains(hop),
        InvalidArgument,
        "frames of {frame_len} samples cannot be inverted at a hop of {hop}; use one from 1 to \
         {frame_len}"
    );
    let largest = if real_bytes == 8 { f64::MAX } else { f32::MAX.into() };
    // Away from the signal's ends, the weights that meet at a sample lie a hop apart.
    for first in 0..*hop as usize {
        let energy: f64 =
            window[first..].iter().step_by(*hop as usize).map(|weight| weight * weight).sum();
        ensure!(
            energy <= largest,
            InvalidArgument,
            "the window has a weight that is NaN, or too large to square in f{}",
            8 * real_bytes
        );
        ensure!(
            energy > LEAST_ENERGY,
            InvalidArgument,
            "the window cannot be inverted at a hop of {hop}: sample {first} of a frame has no weight \
             in any frame that covers it; use a shorter hop or another window"
        );
    }
    Ok(())
}

/// The kernels of a planned overlap-add, and the place of its window among the tables.
#[derive(Debug)]
pub(super) struct FrameAdder {
    planned: OverlapAdd,
    real_bytes: u64,
    window: Region,
    upload: Kernel<fft_upload::Args>,
    add: Kernel<fft_overlap_add::Args>,
}

/// What one dispatch works on.
pub(super) struct Operands {
    pub frames: Bytes,
    pub output: Bytes,
    pub tables: Bytes,
    pub batch: CheckedExtent,
}

impl FrameAdder {
    pub fn new(
        device: &Device,
        planned: &OverlapAdd,
        ends: &Ends,
        max_batch: u64,
        tables: &mut ScratchLayout,
    ) -> Result<Self> {
        let (real_bytes, overlap) = (ends.real_bytes, planned.deepest_overlap());
        let group = overlap.min(LARGEST_GROUP);
        // The loop over groups, and within each that over its members and the test that ends it.
        check_loops(device, overlap.min(max_batch).div_ceil(group) * (group + 2))?;
        check_workgroups(
            device.limits(),
            (max_batch * planned.item_reals()).div_ceil(INVOCATIONS.into()),
        )?;

        let [a_count, b_count, c_count, _] =
            other_axes(planned.axis).map(|axis| planned.extents[axis] as u32);
        let spec = fft_overlap_add::Spec {
            invocations: INVOCATIONS,
            frame: planned.frame_len() as u32,
            hop: planned.synthesis.hop as u32,
            group: group as u32,
            parts: planned.parts as u32,
            a_count,
            b_count,
            c_count,
            interleaved: planned.is_interleaved(),
            storage: ends.storage as u32,
        };
        let variant = fft_overlap_add::Variant { double: real_bytes == 8 };
        let add = fft_overlap_add::shader(device, variant, spec)?
            .counting("target", planned.held.element_bytes(1, real_bytes) as u32);
        let upload = fft_upload::shader(device, fft_upload::Variant {}, fft_upload::Spec {})?;
        Ok(Self {
            planned: planned.clone(),
            real_bytes,
            window: tables.region("the window", planned.frame_len() * real_bytes)?,
            upload: Kernel::shared(device, upload)?,
            add: Kernel::build(device, add)?,
        })
    }

    /// Writes the window into the `tables`.
    pub fn record_window(&self, rec: &mut Recorder<'_>, tables: Bytes) -> Result<()> {
        let words_each = self.real_bytes as usize / size_of::<u32>();
        let of_weight = |&weight: &f64| words(weight, self.real_bytes).into_iter().take(words_each);
        let all = Vec::from_iter(self.planned.synthesis.window.iter().flat_map(of_weight));
        let window = self.window.of(tables).cast::<u32>();
        for (first, chunk) in
            (0..).step_by(MOST_WORDS as usize).zip(all.chunks(MOST_WORDS as usize))
        {
            let args = fft_upload::Args {
                table: window.slice(first..first + chunk.len() as u64)?.bytes(),
                count: chunk.len() as u32,
                words: std::array::from_fn(|index| chunk.get(index).copied().unwrap_or(0)),
            };
            rec.dispatch(&self.upload, &args, Grid::Linear(1))?;
            // Bindings start at an aligned offset, so those of two chunks share some bytes.
            rec.compute_barrier();
        }
        Ok(())
    }

    /// For frames that the device counts. They hold more reals than their signals, so the last
    /// workgroups do nothing.
    pub fn grid_rule(&self) -> GridRule {
        GridRule { times: self.planned.item_reals() as u32, tile: INVOCATIONS }
    }

    /// For frames that the host counts.
    pub fn grid(&self, items: u32) -> Grid {
        Grid::Linear(self.planned.output_reals(items.into()).div_ceil(INVOCATIONS.into()) as u32)
    }

    pub fn record(&self, rec: &mut Recorder<'_>, operands: &Operands, grid: Grid) -> Result<()> {
        let (planned, batch) = (&self.planned, operands.batch);
        // A stride that does not fit belongs to an index that is always 0.
        let in_reals = |stride: u64| stride.wrapping_mul(planned.parts) as u32;
        let [a, b, c, _] = other_axes(planned.axis);
        let strides =
            |view: &View| [a, b, c, planned.axis].map(|axis| in_reals(view.strides[axis]));
        let window = self.window.of(operands.tables);
        let args = fft_overlap_add::Args {
            frames: operands.frames,
            target: operands.output,
            window,
            // A binding that is not read still needs a buffer.
            count: if batch.on_device { batch.device_len } else { window },
            frame_strides: strides(&planned.frames),
            target_strides: strides(&planned.output),
            least_energy: words(LEAST_ENERGY, self.real_bytes),
            frame_distance: in_reals(planned.frames.distance),
            items: batch.capacity,
            counted: batch.on_device.into(),
        };
        rec.dispatch(&self.add, &args, grid)
    }
}
