//! Checks the slices of one call, and records it.

use std::sync::Arc;

use super::layout::Array;
use super::program::{Arrays, Memory, ONE_ITEM, Program, check_storage};
use crate::device::ensure;
use crate::record::{Length, Operand, check_disjoint};
use crate::{Bytes, Len, Recorder, Result};

/// A program whose tables are filled.
#[derive(Debug)]
pub(super) struct Ready {
    pub program: Arc<Program>,
    pub tables: Bytes,
}

impl Ready {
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
        let memory = Memory {
            input: arrays.input.used_part(input, batch.capacity)?,
            output: arrays.output.used_part(output, batch.capacity)?,
            spectrum: spectrum.transpose()?.unwrap_or_default(),
            scratch: program.scratch.check("transform", scratch)?,
            tables: self.tables,
        };
        let operands = |input: Operand, output: Operand| {
            check_disjoint(&[
                input,
                output,
                Operand::Written("scratch", memory.scratch),
                Operand::Read("spectrum", memory.spectrum),
                Operand::Read("tables", memory.tables),
                Operand::Read("the device length", batch.on_device.unwrap_or_default()),
            ])
        };
        if arrays.in_place {
            let data =
                if memory.input.len() > memory.output.len() { memory.input } else { memory.output };
            operands(Operand::Written("data", data), Operand::Read("", Bytes::default()))?;
        } else {
            operands(
                Operand::Read("input", memory.input),
                Operand::Written("output", memory.output),
            )?;
        }
        if batch.capacity == 0 {
            return Ok(());
        }
        rec.chain(
            if arrays.kernel.is_some() { c"vkprim convolution" } else { c"vkprim fft" },
            |rec| {
                if let Some(count) = batch.on_device {
                    program.record_grids(rec, count, batch.capacity, memory.scratch)?;
                }
                program.record_passes(rec, (&program.plan.passes, &program.passes), &memory, batch)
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
        let memory = Memory {
            input: kernel.transpose()?.unwrap_or_default(),
            spectrum: check_storage("spectrum", program.spectrum, spectrum)?,
            scratch: program.scratch.check("convolution", scratch)?,
            tables: self.tables,
            ..Memory::default()
        };
        check_disjoint(&[
            Operand::Read("kernel", memory.input),
            Operand::Written("spectrum", memory.spectrum),
            Operand::Written("scratch", memory.scratch),
            Operand::Read("tables", memory.tables),
        ])?;
        rec.chain(c"vkprim kernel spectrum", |rec| {
            program.record_passes(
                rec,
                (&program.plan.preparation, &program.preparation),
                &memory,
                ONE_ITEM,
            )
        })
    }
}

impl Arrays {
    /// A device length is clamped to what the slices hold; a host length must fit them, which
    /// `used_part` checks.
    fn check_batch(&self, batch: Len, input: Bytes, output: Bytes) -> Result<Length> {
        let held = |array: &Array, slice: Bytes| {
            (array.name, array.items_within(slice.len() / array.element_bytes))
        };
        match batch {
            Len::Host(items) => {
                ensure!(
                    items <= self.max_batch,
                    InvalidArgument,
                    "the batch has {items} items but the operation was built for {}; raise max_batch",
                    self.max_batch
                );
                Ok(Length { capacity: items as u32, on_device: None })
            }
            _ => batch.check(
                self.max_batch as u32,
                &[held(&self.input, input), held(&self.output, output)],
            ),
        }
    }
}
