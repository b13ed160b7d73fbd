//! The dispatch that starts a top-k of long rows; see `start.comp`.

use super::kernels::top_k_start;
use super::tuning::Tuning;
use crate::device::{Bytes, Device, Result};
use crate::record::{Grid, Kernel, Recorder, Region, ScratchLayout};
use crate::sort::Run;
use crate::tile::{CheckedExtent, Grids};

#[derive(Debug)]
pub(super) struct Start {
    kernel: Kernel<top_k_start::Args>,
    /// For each step: its grid, and the keys that it leaves.
    grids: Grids,
    lens: Region,
    k: u32,
    tile: u32,
}

impl Start {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        (k, tuning): (u32, Tuning),
        most_steps: u64,
    ) -> Result<Self> {
        let spec = top_k_start::Spec { workgroup: tuning.workgroup };
        Ok(Self {
            kernel: Kernel::build(device, top_k_start::shader(device, Default::default(), spec)?)?,
            grids: Grids::new(device, layout, most_steps)?,
            lens: layout.region("the numbers of results", 4 * most_steps)?,
            k,
            tile: tuning.tile(),
        })
    }

    /// Plans `steps` over the run's keys, and clears `histograms` with so many words for each row.
    /// It ends with its barrier.
    pub fn record(
        &self,
        rec: &mut Recorder,
        run: &Run,
        steps: u32,
        histograms: Option<(Bytes, u32)>,
    ) -> Result<()> {
        let (&Self { k, tile, .. }, Run { extent, scratch, .. }) = (self, *run);
        let workgroups = if histograms.is_some() { extent.parts() } else { 1 };
        let (histograms, histogram_words) = histograms.unwrap_or((run.written_placeholder, 0));
        let ((grids, max_workgroups), lens) = (self.grids.args(scratch), self.lens.of(scratch));
        let args = top_k_start::Args {
            extent,
            k,
            tile,
            steps,
            grids,
            max_workgroups,
            lens,
            histograms,
            histogram_words,
        };
        rec.dispatch(&self.kernel, &args, Grid::Linear(workgroups))?;
        if extent.on_device {
            rec.indirect_barrier();
        } else {
            rec.compute_barrier();
        }
        Ok(())
    }

    /// The grid of a step that has at most this many `tiles`.
    pub fn grid(&self, run: &Run, step: usize, tiles: u32) -> Result<Grid> {
        if run.extent.on_device {
            self.grids.at(run.scratch, step)
        } else {
            Ok(Grid::Linear(tiles))
        }
    }

    /// The keys that a step leaves, which are at most `most`.
    pub fn left_by(&self, run: &Run, step: usize, most: u32) -> Result<CheckedExtent> {
        let extent = match run.extent.on_device {
            true => CheckedExtent::of_counter(
                self.lens.of(run.scratch).cast().slice(step as u64..)?,
                most,
            )?,
            false => CheckedExtent::first(most),
        };
        Ok(extent.with_placeholder(run.placeholder))
    }
}
