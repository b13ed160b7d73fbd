//! Filling an operation's tables.

use std::f64::consts::FRAC_PI_4;
use std::ops::Range;
use std::sync::Arc;

use super::kernels::{fft_pass, fft_tables};
use super::pipeline;
use super::plan::{Place, Plan, Table};
use super::program::{Memory, Program, check_storage};
use super::ready::Ready;
use crate::device::{Bytes, Result};
use crate::record::{Grid, Kernel, Recorder, Scratch, check_workgroups};
use crate::tile::CheckedExtent;

/// Every device has workgroups of this size.
const INVOCATIONS: u32 = 128;

/// A built [`Fft`](super::Fft) or [`Convolution`](super::Convolution) whose tables are not filled
/// yet. Only [`initialize`](Self::initialize) gives the operation itself.
#[derive(Debug)]
#[must_use]
pub struct Uninitialized<Operation> {
    pub(super) program: Arc<Program>,
    fill: Kernel<fft_tables::Args>,
    /// The same kernel, unless the plan has a [`Table::Shifted`].
    fill_shifted: Kernel<fft_tables::Args>,
    /// The passes of each Bluestein filter.
    filters: Vec<Vec<Kernel<fft_pass::Args>>>,
    finish: fn(Ready) -> Operation,
}

impl<Operation> Uninitialized<Operation> {
    pub(super) fn new(program: Program, finish: fn(Ready) -> Operation) -> Result<Self> {
        let (device, plan) = (&program.device, &program.plan);
        let roots = plan.roots.iter().map(|root| root.0);
        let tables = Vec::from_iter(roots.chain(plan.filters.iter().map(|filter| filter.table)));
        let longest = tables.iter().map(Table::len).max().unwrap_or(0);
        check_workgroups(device.limits(), longest.div_ceil(INVOCATIONS.into()))?;

        let variant = fft_tables::Variant { double: plan.real_bytes == 8 };
        let kernel = |first_power| {
            let spec = fft_tables::Spec { invocations: INVOCATIONS, first_power };
            Kernel::shared(device, fft_tables::shader(device, variant, spec)?)
        };
        let fill = kernel(0)?;
        let has_shifted = tables.iter().any(|table| matches!(table, Table::Shifted { .. }));
        let fill_shifted = if has_shifted { kernel(1)? } else { fill.clone() };
        let filters = plan
            .filters
            .iter()
            .map(|filter| pipeline::kernels(device, &filter.passes, &program.ends));
        let filters = filters.collect::<Result<_>>()?;
        Ok(Self { program: Arc::new(program), fill, fill_shifted, filters, finish })
    }

    /// The memory that the tables need. They are written once and then only read, by any number
    /// of calls in flight.
    pub fn tables(&self) -> Scratch {
        self.program.tables
    }

    /// The working memory that each call of the operation in flight needs.
    pub fn scratch(&self) -> Scratch {
        self.program.workspace.scratch()
    }

    /// The passes.
    pub fn plan(&self) -> &Plan {
        &self.program.plan
    }

    /// Records the compute dispatches that fill `tables`, and returns the operation that uses them.
    ///
    /// These commands must run, and a [barrier](Recorder::compute_barrier) follow them, before any
    /// that the operation records. From then on `tables` must be left as it is.
    pub fn initialize(&self, rec: &mut Recorder<'_>, tables: Bytes) -> Result<Operation> {
        let program = &*self.program;
        let memory = Memory {
            tables: check_storage("tables", program.tables, tables)?,
            ..Memory::default()
        };
        let (plan, entry_bytes) = (&program.plan, 2 * program.plan.real_bytes);
        rec.chain(c"vkprim fft tables", |rec| {
            for (table, start) in plan.roots.iter() {
                let range = start * entry_bytes..(start + table.len()) * entry_bytes;
                self.fill(
                    rec,
                    table,
                    0..table.len(),
                    program.roots.of(memory.tables).slice(range)?,
                )?;
                // Bindings start at an aligned offset, so those of two tables may share some bytes.
                rec.compute_barrier();
            }
            if let Some(adder) = &program.adder {
                adder.record_window(rec, memory.tables)?;
            }
            for (index, (filter, kernels)) in plan.filters.iter().zip(&self.filters).enumerate() {
                for (table, entries, place) in [
                    (filter.chirp, 0..filter.chirp.len(), Place::Chirp(index)),
                    (filter.table, 0..filter.near_len, Place::Filter(index)),
                    (filter.table, filter.near_len..filter.table.len(), Place::FarFilter(index)),
                ] {
                    self.fill(rec, table, entries, program.locate(place, &memory))?;
                }
                rec.compute_barrier();
                program.record_passes(
                    rec,
                    (&filter.passes, kernels),
                    &memory,
                    CheckedExtent::first(1),
                )?;
            }
            Ok(())
        })?;
        Ok((self.finish)(Ready::new(self.program.clone(), memory.tables)))
    }

    fn fill(
        &self,
        rec: &mut Recorder<'_>,
        table: Table,
        entries: Range<u64>,
        memory: Bytes,
    ) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let (kernel, [columns, plain_rows, row_step], [ahead, behind]) = match table {
            Table::Grid { columns, plain_rows, row_step, .. } => {
                (&self.fill, [columns, plain_rows, row_step], [0, 0])
            }
            Table::Shifted { len, step, .. } => (&self.fill_shifted, [len, 0, step], [0, 0]),
            Table::Chirp { len } => (&self.fill, [0; 3], [len, 0]),
            Table::Filter { ahead, behind, .. } => (&self.fill, [0; 3], [ahead, behind]),
        };
        let order = table.order();
        let args = fft_tables::Args {
            table: memory,
            octant_step: pipeline::words(FRAC_PI_4 / order as f64, 8),
            len: table.len() as u32,
            first: entries.start as u32,
            count: (entries.end - entries.start) as u32,
            order: order as u32,
            columns: columns as u32,
            plain_rows: plain_rows as u32,
            row_step: row_step as u32,
            ahead: ahead as u32,
            behind: behind as u32,
            conjugated: matches!(table, Table::Filter { .. }).into(),
        };
        rec.dispatch(kernel, &args, Grid::Linear(args.count.div_ceil(INVOCATIONS)))
    }
}
