//! `vkprim export select`

use std::path::PathBuf;

use bytemuck::Pod;
use vkprim::{FilterBuilder, Result, Select, SelectBuilder, Slice};
use vkprim_export::{Capture, OperatorKind};

use super::custom::{Custom, GLSL, Glsl, GlslOptions};
use super::options::{LENGTH, Type, apply, count};
use super::target::Describe;

#[derive(clap::Args)]
pub struct SelectOptions {
    /// The type of an element's numbers
    #[arg(long = "type", value_enum, value_name = "T", required_unless_present_any = [GLSL, "indices"], conflicts_with = GLSL)]
    ty: Option<Type>,
    /// The numbers in an element
    #[arg(long, value_name = "N", value_parser = count(), default_value = "1", conflicts_with_all = [GLSL, "indices"])]
    width: u64,
    /// Test the elements by the `keep` in this GLSL file, in place of flags
    #[arg(long, value_name = "FILE", group = GLSL)]
    predicate: Option<PathBuf>,
    #[command(flatten)]
    glsl: GlslOptions,
    /// The most elements. The buffer `length` says how many there are in each run
    #[arg(long, value_name = "N", value_parser = count())]
    max_len: u64,
    /// Write the indices of the elements in their place
    #[arg(long)]
    indices: bool,
    /// Also write the other elements, after those that are kept
    #[arg(long)]
    partition: bool,
    /// Keep only the first N. `count` then holds two numbers: those written, and all that passed
    #[arg(long, value_name = "N", value_parser = count(), conflicts_with = "partition")]
    output_len: Option<u64>,
}

impl Describe for SelectOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.glsl.of(OperatorKind::Predicate, self.predicate.as_ref())
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        if let Some(custom) = custom {
            // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
            let builder = unsafe { Select::by::<u8, ()>(custom.operator.typed("predicate")?) };
            return match self.indices {
                true => self.filter(plan, builder.indices(), custom, 4),
                false => self.filter(plan, builder, custom, custom.operator.bytes_of("Element")),
            };
        }
        let Some(ty) = self.ty.filter(|_| !self.indices) else {
            let select = self.build(plan, Select::indices())?;
            let (flags, (output, count)) =
                (plan.buffer("flags", self.max_len)?, self.results(plan, 4)?);
            let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(select.scratch())?);
            return plan
                .record(|rec| select.record_indices(rec, flags, output, count, length, scratch));
        };
        let bytes = ty.bytes() * self.width;
        let select = self.build(plan, Select::values::<u8>().width(bytes))?;
        let (input, flags) =
            (plan.bytes("input", self.max_len, bytes)?, plan.buffer("flags", self.max_len)?);
        let (output, count) = self.results(plan, bytes)?;
        let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(select.scratch())?);
        plan.record(|rec| select.record(rec, input, flags, output, count, length, scratch))
    }
}

impl SelectOptions {
    fn build<T>(&self, plan: &Capture, builder: SelectBuilder<T>) -> Result<Select<T>> {
        let (builder, is_cut) = (builder.max_len(self.max_len), self.output_len.is_some());
        apply!(builder, if self.partition => partition, if is_cut => also_wanted)
            .build(plan.device())
    }

    fn filter<O: Pod>(
        &self,
        plan: &mut Capture,
        builder: FilterBuilder<u8, O>,
        custom: Custom,
        result_bytes: u64,
    ) -> Result<()> {
        let (builder, is_cut) = (builder.max_len(self.max_len), self.output_len.is_some());
        let filter = apply!(builder, if self.partition => partition, if is_cut => also_wanted)
            .build(plan.device())?;
        let input = custom.buffer(plan, "input", self.max_len, "Element")?;
        let (output, count) = self.results(plan, result_bytes)?;
        let filter = filter.given(custom.inputs(plan)?);
        let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(filter.scratch())?);
        plan.record(|rec| filter.record(rec, input, output, count, length, scratch))
    }

    fn results<O: Pod>(&self, plan: &mut Capture, bytes: u64) -> Result<(Slice<O>, Slice<u32>)> {
        let output = plan.bytes("output", self.output_len.unwrap_or(self.max_len), bytes)?;
        Ok((output.cast(), plan.counts("count", 1 + u64::from(self.output_len.is_some()))?))
    }
}
