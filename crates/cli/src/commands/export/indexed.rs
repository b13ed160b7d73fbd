//! `vkprim export gather` and `vkprim export scatter`

use vkprim::{Gather, Result, Scatter};
use vkprim_export::Capture;

use super::custom::Custom;
use super::options::{Element, LENGTH, Type, apply, count, with_type};
use super::target::Describe;

#[derive(clap::Args)]
pub struct Indexing {
    #[command(flatten)]
    element: Element,
    /// The indices' type: u32, u64 or i64
    #[arg(long, value_enum, value_name = "T", default_value = "u32")]
    index_type: Type,
    /// The most indices. The buffer `length` says how many there are in each run
    #[arg(long, value_name = "N", value_parser = count())]
    max_len: u64,
    /// Work along rows of this many indices, which count from the start of their row
    #[arg(long, value_name = "N", value_parser = count())]
    row_len: Option<u64>,
}

impl Indexing {
    /// The elements that the indices can name, where there are `given` of them, or in each row.
    fn named(&self, given: Option<u64>) -> u64 {
        let row_len = self.row_len.unwrap_or(self.max_len);
        self.max_len.div_ceil(row_len) * given.unwrap_or(row_len)
    }
}

#[derive(clap::Args)]
pub struct GatherOptions {
    #[command(flatten)]
    common: Indexing,
    /// The elements of `input`, or of each of its rows [default: as many as indices]
    #[arg(long, value_name = "N", value_parser = count())]
    input_len: Option<u64>,
}

#[derive(clap::Args)]
pub struct ScatterOptions {
    #[command(flatten)]
    common: Indexing,
    /// The elements of `output`, or of each of its rows [default: as many as indices]
    #[arg(long, value_name = "N", value_parser = count(), alias = "len")]
    output_len: Option<u64>,
    /// No two indices are equal, which saves two dispatches
    #[arg(long)]
    distinct: bool,
}

impl Describe for GatherOptions {
    fn describe(&self, plan: &mut Capture, _: Option<Custom>) -> Result<()> {
        let Indexing { ref element, index_type, max_len, row_len } = self.common;
        let builder = Gather::values::<u8>().width(element.bytes()).max_len(max_len);
        let builder =
            apply!(builder; row_len => row_len, row_len.and(self.input_len) => input_row_len);
        with_type!(Some(index_type), "--index-type", [U32 u32, U64 u64, I64 i64], I => {
            let gather = builder.index_type::<I>().build(plan.device())?;
            let input = plan.bytes("input", self.common.named(self.input_len), element.bytes())?;
            let (indices, output) = (plan.buffer("indices", max_len)?, plan.bytes("output", max_len, element.bytes())?);
            let length = plan.length(LENGTH)?;
            plan.record(|rec| gather.record(rec, input, indices, output, length))
        })
    }
}

impl Describe for ScatterOptions {
    fn describe(&self, plan: &mut Capture, _: Option<Custom>) -> Result<()> {
        let Indexing { ref element, index_type, max_len, row_len } = self.common;
        let output_len = self.common.named(self.output_len);
        let builder = apply!(
            Scatter::values::<u8>().width(element.bytes()).max_len(max_len).max_output_len(output_len),
            if self.distinct => distinct;
            row_len => row_len,
            row_len.and(self.output_len) => output_row_len
        );
        with_type!(Some(index_type), "--index-type", [U32 u32, U64 u64, I64 i64], I => {
            let scatter = builder.index_type::<I>().build(plan.device())?;
            let (input, indices) = (plan.bytes("input", max_len, element.bytes())?, plan.buffer("indices", max_len)?);
            let output = plan.bytes("output", output_len, element.bytes())?;
            let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(scatter.scratch())?);
            plan.record(|rec| scatter.record(rec, input, indices, output, length, scratch))
        })
    }
}
