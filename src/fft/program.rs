//! A plan with its pipelines and memory layouts, and its chain of dispatches.

use super::custom::Given;
use super::ends::{Ends, Needs};
use super::kernels::fft_pass;
use super::layout::Array;
use super::overlap_add::{self, FrameAdder};
use super::pipeline::{self, Operands};
use super::plan::{Filter, Pass, Place, Plan};
use crate::device::{Bytes, Device, Features, Result, ensure};
use crate::record::{Grid, Kernel, Recorder, Region, Scratch, ScratchLayout, check_workgroups};
use crate::tile::{Call, CheckedExtent, GridRule, GridWriter, Workspace};

/// The caller's arrays, as they were described.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrays {
    pub input: Array,
    pub output: Array,
    pub kernel: Option<Array>,
    pub in_place: bool,
    pub max_batch: u64,
    /// Whether the caller chose it.
    pub has_max_batch: bool,
}

#[derive(Debug)]
pub(super) struct Program {
    pub device: Device,
    pub plan: Plan,
    pub arrays: Arrays,
    pub ends: Ends,
    pub needs: Needs,
    pub workspace: Workspace,
    pub tables: Scratch,
    pub spectrum: Scratch,
    pub roots: Region,
    filters: Vec<FilterRegions>,
    work: Region,
    spare: Region,
    split: Region,
    far: Region,
    grids: GridWriter,
    pub passes: Vec<Kernel<fft_pass::Args>>,
    pub preparation: Vec<Kernel<fft_pass::Args>>,
    pub adder: Option<FrameAdder>,
}

#[derive(Debug)]
struct FilterRegions {
    near: Region,
    far: Region,
    chirp: Region,
}

/// The memory behind each [`Place`] in one call.
#[derive(Clone, Copy, Default)]
pub(super) struct Memory {
    pub input: Bytes,
    pub output: Bytes,
    pub spectrum: Bytes,
    pub scratch: Bytes,
    pub tables: Bytes,
    pub window: Bytes,
    /// The placeholder for a far part that a pass's kernel binds and does not use.
    pub unwritten: Bytes,
    pub given: Given,
}

impl Program {
    pub fn new(device: &Device, plan: Plan, arrays: Arrays, ends: &Ends) -> Result<Self> {
        ensure!(
            plan.real_bytes == 4 || device.features().contains(Features::FLOAT64),
            Unsupported,
            "an f64 transform needs shaderFloat64, which {} lacks or the host did not enable; use f32",
            device.info().name
        );
        let workgroups =
            |pass: &Pass, items: u64| (pass.item_lines() * items).div_ceil(pass.tile.lines);
        let once =
            plan.preparation.iter().chain(plan.filters.iter().flat_map(|filter| &filter.passes));
        for (pass, items) in plan
            .passes
            .iter()
            .map(|pass| (pass, arrays.max_batch))
            .chain(once.map(|pass| (pass, 1)))
        {
            check_workgroups(device.limits(), workgroups(pass, items))?;
        }

        let bytes = |len: u64| len * 2 * plan.real_bytes;
        let [mut scratch, mut tables, mut spectrum] = [(); 3].map(|()| ScratchLayout::new(device));
        spectrum.region("the kernel's spectrum", bytes(plan.spectrum_len))?;
        let roots = tables.region("the twiddles", bytes(plan.roots.len()))?;
        let adder = |planned| FrameAdder::new(device, planned, ends, arrays.max_batch, &mut tables);
        let adder = plan.overlap_add.as_ref().map(adder).transpose()?;
        let filter = |filter: &Filter| {
            let mut region = |len| tables.region("a Bluestein filter", bytes(len));
            Ok(FilterRegions {
                near: region(filter.near_len)?,
                far: region(filter.table.len() - filter.near_len)?,
                chirp: region(filter.chirp.len())?,
            })
        };
        let passes = pipeline::kernels(device, &plan.passes, ends)?;
        Ok(Self {
            work: scratch.region("scratch", bytes(plan.work_len))?,
            // Few plans have one, and even an empty region takes some bytes.
            spare: match plan.spare_len {
                0 => Region::default(),
                len => scratch.region("scratch", bytes(len))?,
            },
            split: scratch.region("scratch", bytes(plan.split_len))?,
            far: scratch.region("scratch", bytes(plan.far_len))?,
            grids: GridWriter::new(device, &mut scratch, plan.dispatches() as u64)?,
            roots,
            filters: plan.filters.iter().map(filter).collect::<Result<_>>()?,
            workspace: Workspace::without_extent(
                if arrays.kernel.is_some() { "convolution" } else { "transform" },
                scratch,
            )?,
            tables: storage_only(tables.finish()),
            spectrum: storage_only(spectrum.finish()),
            needs: Needs::of(ends, &passes)?,
            passes,
            adder,
            preparation: pipeline::kernels(device, &plan.preparation, ends)?,
            device: device.clone(),
            ends: ends.clone(),
            plan,
            arrays,
        })
    }

    /// Records `passes` one after the other. A device length's grids are already in scratch.
    pub fn record_passes(
        &self,
        rec: &mut Recorder<'_>,
        (passes, kernels): (&[Pass], &[Kernel<fft_pass::Args>]),
        memory: &Memory,
        batch: CheckedExtent,
    ) -> Result<()> {
        for (index, (pass, kernel)) in (0..).zip(passes.iter().zip(kernels)) {
            let operands = Operands {
                source: self.locate(pass.source.view.place, memory),
                target: self.locate(pass.target.view.place, memory),
                roots: self.roots.of(memory.tables),
                spectrum: pass.spectrum.map(|view| self.locate(view.place, memory)),
                chirp: pass.chirp.map(|place| self.locate(place, memory)),
                far: pass.far().map_or(memory.unwritten, |place| self.locate(place, memory)),
                window: Some(memory.window).filter(|window| !window.is_empty()),
                given: &memory.given,
                items: batch.capacity,
                count: batch.on_device.then_some(batch.device_len),
            };
            let lines = pass.item_lines() * u64::from(batch.capacity);
            let grid = match batch.on_device {
                true => self.grids.grids.at(memory.scratch, index)?,
                false => Grid::Linear(lines.div_ceil(pass.tile.lines) as u32),
            };
            if index > 0 {
                rec.compute_barrier();
            }
            rec.dispatch(kernel, &pipeline::args(pass, &operands, self.plan.real_bytes), grid)?;
        }
        Ok(())
    }

    /// Records the end of an inverse STFT, if this is one, after its passes.
    pub fn record_overlap_add(
        &self,
        rec: &mut Recorder<'_>,
        memory: &Memory,
        batch: CheckedExtent,
    ) -> Result<()> {
        let Some(adder) = &self.adder else { return Ok(()) };
        let grid = match batch.on_device {
            true => self.grids.grids.at(memory.scratch, self.passes.len())?,
            false => adder.grid(batch.capacity),
        };
        let (frames, output) = (self.locate(Place::Spare, memory), memory.output);
        rec.compute_barrier();
        adder.record(
            rec,
            &overlap_add::Operands { frames, output, tables: memory.tables, batch },
            grid,
        )
    }

    /// For a batch that the device counts.
    pub fn record_grids(
        &self,
        rec: &mut Recorder<'_>,
        call: &mut Call,
        batch: CheckedExtent,
    ) -> Result<()> {
        let rule = |pass: &Pass| GridRule {
            times: pass.item_lines() as u32,
            tile: pass.tile.lines as u32,
        };
        let rules = (0..self.plan.dispatches()).map(|index| match &self.adder {
            Some(adder) if index == self.passes.len() => adder.grid_rule(),
            _ => rule(&self.plan.passes[index]),
        });
        let no_status = (call.written_placeholder(), 0);
        self.grids.record(rec, call.scratch, batch, rules, no_status)?;
        rec.indirect_barrier();
        Ok(())
    }

    pub fn locate(&self, place: Place, memory: &Memory) -> Bytes {
        let filter = |index: usize, part: fn(&FilterRegions) -> Region| {
            self.filters.get(index).map_or_else(Bytes::default, |all| part(all).of(memory.tables))
        };
        match place {
            Place::Input => memory.input,
            Place::Output => memory.output,
            Place::Spectrum => memory.spectrum,
            Place::Work => self.work.of(memory.scratch),
            Place::Spare => self.spare.of(memory.scratch),
            Place::Split => self.split.of(memory.scratch),
            Place::FarSplit => self.far.of(memory.scratch),
            Place::Filter(index) => filter(index, |regions| regions.near),
            Place::FarFilter(index) => filter(index, |regions| regions.far),
            Place::Chirp(index) => filter(index, |regions| regions.chirp),
        }
    }
}

fn storage_only(mut memory: Scratch) -> Scratch {
    memory.usage = ash::vk::BufferUsageFlags::STORAGE_BUFFER.as_raw();
    memory
}

/// Checks the caller's memory for tables or a spectrum, and cuts it to the part that is used.
pub(super) fn check_storage(name: &str, needs: Scratch, given: Bytes) -> Result<Bytes> {
    ensure!(
        given.len() >= needs.size && given.offset.is_multiple_of(needs.alignment),
        InvalidArgument,
        "{name} holds {} bytes from byte {}, but needs {} from a multiple of {}; size it with {name}()",
        given.len(),
        given.offset,
        needs.size,
        needs.alignment
    );
    Ok(given.truncate(needs.size))
}
