//! A plan with its pipelines and memory layouts, and its chain of dispatches.

use super::custom::Given;
use super::ends::{Ends, Needs};
use super::kernels::{fft_pass, fft_prepare};
use super::layout::Array;
use super::pipeline::{self, Operands};
use super::plan::{Filter, Pass, Place, Plan};
use crate::device::ensure;
use crate::record::{Length, Region, ScratchLayout, check_workgroups};
use crate::tile::{Grids, Workspace};
use crate::{Bytes, Device, Features, Grid, Kernel, Recorder, Result, Scratch};

/// The passes whose grids one dispatch of `prepare.comp` writes.
const PREPARED_AT_ONCE: usize = 12;

pub(super) const ONE_ITEM: Length = Length { capacity: 1, on_device: None };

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
    split: Region,
    far: Region,
    grids: Grids,
    pub passes: Vec<Kernel<fft_pass::Args>>,
    pub preparation: Vec<Kernel<fft_pass::Args>>,
    prepare: Kernel<fft_prepare::Args>,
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
    /// Stands in for a far part that a pass's kernel binds and does not use.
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
            split: scratch.region("scratch", bytes(plan.split_len))?,
            far: scratch.region("scratch", bytes(plan.far_len))?,
            grids: Grids::new(device, &mut scratch, plan.passes.len() as u64)?,
            roots,
            filters: plan.filters.iter().map(filter).collect::<Result<_>>()?,
            workspace: Workspace::new(
                if arrays.kernel.is_some() { "convolution" } else { "transform" },
                scratch,
            )?,
            tables: storage_only(tables.finish()),
            spectrum: storage_only(spectrum.finish()),
            needs: Needs::of(ends, &passes)?,
            passes,
            preparation: pipeline::kernels(device, &plan.preparation, ends)?,
            prepare: Kernel::shared(
                device,
                fft_prepare::shader(device, Default::default(), Default::default())?,
            )?,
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
        batch: Length,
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
                count: batch.on_device,
            };
            let lines = pass.item_lines() * u64::from(batch.capacity);
            let grid = match batch.on_device {
                Some(_) => self.grids.at(memory.scratch, index)?,
                None => Grid::Linear(lines.div_ceil(pass.tile.lines) as u32),
            };
            if index > 0 {
                rec.compute_barrier();
            }
            rec.dispatch(kernel, &pipeline::args(pass, &operands, self.plan.real_bytes), grid)?;
        }
        Ok(())
    }

    pub fn record_grids(
        &self,
        rec: &mut Recorder<'_>,
        count: Bytes,
        capacity: u32,
        scratch: Bytes,
    ) -> Result<()> {
        let (grids, max_workgroups) = self.grids.args(scratch);
        for (first_pass, passes) in
            (0..).step_by(PREPARED_AT_ONCE).zip(self.plan.passes.chunks(PREPARED_AT_ONCE))
        {
            if first_pass > 0 {
                // They write different words, but of one binding.
                rec.compute_barrier();
            }
            let each = |value: fn(&Pass) -> u64| {
                std::array::from_fn(|index| passes.get(index).map_or(1, value) as u32)
            };
            let args = fft_prepare::Args {
                count,
                grids,
                first_pass,
                capacity,
                passes: passes.len() as u32,
                max_workgroups,
                item_lines: each(Pass::item_lines),
                tile_lines: each(|pass| pass.tile.lines),
            };
            rec.dispatch(&self.prepare, &args, Grid::Linear(1))?;
        }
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
