//! `vkprim export bincount`

use bytemuck::Pod;
use vkprim::{Bincount, BincountBuilder, Result, Slice, Weight};
use vkprim_export::Capture;

use super::custom::Custom;
use super::options::{LENGTH, Type, apply, count, invalid, with_type};
use super::target::Describe;
use crate::commands::bincount::Summation;
use crate::commands::key_range::KeyRange;

#[derive(clap::Args)]
pub struct BincountOptions {
    /// The values' type: an integer, or f32 with --range
    #[arg(long = "type", value_enum, value_name = "T")]
    ty: Type,
    /// The most values. The buffer `length` says how many there are in each run
    #[arg(long, value_name = "N", value_parser = count())]
    max_len: u64,
    /// Integers outside 0..N are ignored
    #[arg(long, value_name = "N", value_parser = count())]
    bins: u64,
    /// The floats that the bins divide equally, both ends included
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    range: Option<KeyRange>,
    /// Put floats outside the range in the first or the last bin
    #[arg(long, requires = "range")]
    clamp: bool,
    /// Add `weights` of this type in place of ones. The sums of f16 and bf16 are f32
    #[arg(long, value_enum, value_name = "T")]
    weights: Option<Type>,
    /// The weights of a value, and the sums of a bin
    #[arg(long, value_name = "N", value_parser = count(), requires = "weights")]
    width: Option<u64>,
    /// How float weights are added
    #[arg(long, value_enum, default_value_t = Summation::InputOrder)]
    summation: Summation,
    /// Give each row of this many values its own bins
    #[arg(long, value_name = "N", value_parser = count())]
    row_len: Option<u64>,
    /// Add to `output`, in place of overwriting it
    #[arg(long)]
    accumulate: bool,
    /// Write the number of values that have no bin to `ignored`
    #[arg(long)]
    ignored: bool,
}

impl Describe for BincountOptions {
    fn describe(&self, plan: &mut Capture, _: Option<Custom>) -> Result<()> {
        match (&self.range, self.ty) {
            (Some(range), Type::F32) => {
                let range = range.of("f32").map_err(|error| invalid(format!("{error:#}")))?;
                self.bincount(
                    plan,
                    apply!(Bincount::floats(range, self.bins), if self.clamp => clamp),
                )
            }
            (Some(_), _) | (None, Type::F32) => Err(invalid("--range and --type f32 go together")),
            (None, ty) => {
                with_type!(Some(ty), "--type", [U32 u32, I32 i32, U64 u64, I64 i64], V => {
                    self.bincount(plan, Bincount::values::<V>(self.bins))
                })
            }
        }
    }
}

impl BincountOptions {
    fn bincount<V: Pod>(&self, plan: &mut Capture, builder: BincountBuilder<V>) -> Result<()> {
        let summation = match self.summation {
            Summation::InputOrder => vkprim::Summation::InputOrder,
            Summation::OrderFree => vkprim::Summation::OrderFree,
        };
        let builder = builder.max_len(self.max_len).summation(summation);
        let builder = apply!(builder, if self.accumulate => accumulate; self.row_len => row_len);
        let values = plan.buffer("values", self.max_len)?;
        if self.weights.is_some() {
            return with_type!(self.weights, "--weights", keys, W => self.weighted(plan, builder.weights::<W>(), values));
        }
        let bincount = builder.build(plan.device())?;
        let (output, ignored) = (plan.buffer("output", bincount.bins())?, self.ignored(plan)?);
        let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(bincount.scratch())?);
        plan.record(|rec| bincount.record(rec, values, output, ignored, length, scratch))
    }

    fn weighted<V: Pod, W: Weight>(
        &self,
        plan: &mut Capture,
        builder: BincountBuilder<V, W>,
        values: Slice<V>,
    ) -> Result<()> {
        let bincount = apply!(builder; self.width => width).build(plan.device())?;
        let weights = plan.buffer("weights", self.max_len * self.width.unwrap_or(1))?;
        let (output, ignored) = (plan.buffer("output", bincount.bins())?, self.ignored(plan)?);
        let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(bincount.scratch())?);
        plan.record(|rec| {
            bincount.record_weighted(rec, values, weights, output, ignored, length, scratch)
        })
    }

    fn ignored(&self, plan: &mut Capture) -> Result<Option<Slice<u32>>> {
        self.ignored.then(|| plan.counts("ignored", 1)).transpose()
    }
}
