//! Checks the slices of one call, and records it.

use std::sync::Arc;

use bytemuck::Pod;

use super::custom::{Given, Resource};
use super::layout::Array;
use super::program::{Arrays, Memory, Program, check_storage};
use crate::device::{Bytes, Result, ensure};
use crate::record::{Len, Recorder};
use crate::tile::{CheckedExtent, Shape};

/// A program whose tables are filled.
#[derive(Clone, Debug)]
pub(super) struct Ready {
    pub program: Arc<Program>,
    tables: Bytes,
    given: Given,
}

impl Ready {
    pub fn new(program: Arc<Program>, tables: Bytes) -> Self {
        Self { program, tables, given: Given::default() }
    }

    pub fn with(&self, params: &impl Pod) -> Result<Self> {
        Ok(Self {
            given: Given { params: self.given.params.with(params)?, ..self.given },
            ..self.clone()
        })
    }

    pub fn using(&self, resource: impl Resource) -> Self {
        let mut ready = self.clone();
        resource.give(&mut ready.given);
        ready
    }

    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        input: Bytes,
        output: Bytes,
        spectrum: Option<Bytes>,
        batch: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let program = &*self.program;
        let arrays = &program.arrays;
        let batch = arrays.check_batch(batch, input, output)?;
        let spectrum = spectrum.map(|given| check_storage("spectrum", program.spectrum, given));
        let mut input = arrays.input.used_part(input, batch.capacity)?;
        let mut output = arrays.output.used_part(output, batch.capacity)?;
        let (spectrum, tables) = (spectrum.transpose()?.unwrap_or_default(), self.tables);
        let mut call = program.workspace.call(scratch)?;
        if arrays.in_place {
            let data = if input.len() > output.len() { input } else { output };
            call.writes("data", data, data.len())?;
        } else {
            input = call.reads("input", input, input.len())?;
            output = call.writes("output", output, output.len())?;
        }
        call.reads("spectrum", spectrum, spectrum.len())?;
        call.reads("tables", tables, tables.len())?;
        let batch = call.reads_extent(batch)?;
        let window = program.ends.window.map(|(weights, _)| weights).unwrap_or_default();
        call.reads("window", window, window.len())?;
        program.needs.check(&self.given, &mut call)?;
        let (scratch, unwritten, given) =
            (call.scratch.into(), call.written_placeholder(), self.given);
        let memory = Memory { input, output, spectrum, tables, scratch, window, unwritten, given };
        if batch.capacity == 0 {
            return Ok(());
        }
        rec.chain_with(
            if arrays.kernel.is_some() { c"vkprim convolution" } else { c"vkprim fft" },
            &given.params,
            |rec| {
                if batch.on_device {
                    program.record_grids(rec, &mut call, batch)?;
                }
                program.record_passes(
                    rec,
                    (&program.plan.passes, &program.passes),
                    &memory,
                    batch,
                )?;
                program.record_overlap_add(rec, &memory, batch)
            },
        )
    }

    pub fn record_spectrum(
        &self,
        rec: &mut Recorder<'_>,
        kernel: Bytes,
        spectrum: Bytes,
        scratch: Bytes,
    ) -> Result<()> {
        let program = &*self.program;
        let kernel = program.arrays.kernel.map(|array| array.used_part(kernel, 1));
        let kernel = kernel.transpose()?.unwrap_or_default();
        let spectrum = check_storage("spectrum", program.spectrum, spectrum)?;
        let mut call = program.workspace.call(scratch)?;
        let memory = Memory {
            input: call.reads("kernel", kernel, kernel.len())?,
            spectrum: call.writes("spectrum", spectrum, spectrum.len())?,
            tables: call.reads("tables", self.tables, self.tables.len())?,
            scratch: call.scratch.into(),
            unwritten: call.written_placeholder(),
            ..Memory::default()
        };
        rec.chain(c"vkprim kernel spectrum", |rec| {
            program.record_passes(
                rec,
                (&program.plan.preparation, &program.preparation),
                &memory,
                CheckedExtent::first(1),
            )
        })
    }
}

impl Arrays {
    /// A device length is clamped to what the input holds. The output must fit that many, and both
    /// a host length, which `used_part` checks.
    fn check_batch(&self, batch: Len, input: Bytes, output: Bytes) -> Result<CheckedExtent> {
        let held = |array: &Array, slice: Bytes| (array.name, array.items_in(slice));
        ensure!(
            self.has_max_batch || matches!(batch, Len::Host(_)),
            InvalidArgument,
            "a batch that the device counts needs a capacity; build the operation with max_batch"
        );
        match batch {
            Len::Host(items) => {
                ensure!(
                    items <= self.max_batch,
                    InvalidArgument,
                    "the batch has {items} items but the operation was built for {}; raise max_batch",
                    self.max_batch
                );
                Ok(CheckedExtent::first(items as u32))
            }
            _ => {
                let both = [held(&self.input, input), held(&self.output, output)];
                let inputs = if self.in_place { &both } else { &both[..1] };
                CheckedExtent::new(batch.into(), Shape::Whole, self.max_batch as u32, inputs)
            }
        }
    }
}
