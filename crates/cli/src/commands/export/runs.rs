//! `vkprim export runs` and `vkprim export unique`, and the keys of scans and reductions.

use std::ops::Range;

use vkprim::{Key, Result, RunSlices, Runs, Unique};
use vkprim_export::Capture;

use super::custom::Custom;
use super::options::{LENGTH, Type, apply, count, invalid, with_type};
use super::target::Describe;
use crate::commands::sort::parse_bits;

#[derive(clap::Args)]
pub struct UniqueOptions {
    /// The keys' type
    #[arg(long = "type", value_enum, value_name = "T")]
    ty: Type,
    /// The most keys. The buffer `length` says how many there are in each run
    #[arg(long, value_name = "N", value_parser = count())]
    max_len: u64,
    /// Take -0 and 0 as one key, and every NaN as one
    #[arg(long)]
    numpy_order: bool,
    /// What to write of the runs besides their `count`, each as `run_NAME`
    #[arg(
        long,
        value_enum,
        value_name = "NAME,...",
        value_delimiter = ',',
        default_value = "keys"
    )]
    outputs: Vec<RunOutput>,
}

#[derive(clap::Args)]
pub struct RunsOptions {
    #[command(flatten)]
    common: UniqueOptions,
    /// Compare only these bits of the key's order-preserving unsigned encoding
    #[arg(long, value_name = "LO..HI", value_parser = parse_bits)]
    bits: Option<Range<u32>>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum RunOutput {
    /// The first key of each run
    Keys,
    /// The length of each run
    Counts,
    /// Where each run starts, and then where the last ends
    Offsets,
    /// For each key of the input, the number of its run
    Numbers,
}

/// Adds the buffers for the runs of up to `len` keys.
pub fn run_slices<K: Key>(
    plan: &mut Capture,
    wanted: &[RunOutput],
    len: u64,
) -> Result<RunSlices<K>> {
    let runs = RunSlices::new(plan.counts("count", 1)?);
    let keys =
        wanted.contains(&RunOutput::Keys).then(|| plan.buffer("run_keys", len)).transpose()?;
    let mut words =
        |output, name, len| wanted.contains(&output).then(|| plan.buffer(name, len)).transpose();
    Ok(apply!(runs;
        keys => keys,
        words(RunOutput::Counts, "run_counts", len)? => counts,
        words(RunOutput::Offsets, "run_offsets", len + 1)? => offsets,
        words(RunOutput::Numbers, "run_numbers", len)? => numbers
    ))
}

impl Describe for RunsOptions {
    fn describe(&self, plan: &mut Capture, _: Option<Custom>) -> Result<()> {
        let UniqueOptions { ty, max_len, numpy_order, ref outputs } = self.common;
        with_type!(Some(ty), "--type", keys, K => {
            let builder = Runs::keys::<K>().max_len(max_len);
            let runs = apply!(builder, if numpy_order => numpy_order; self.bits.clone() => bits).build(plan.device())?;
            let (keys, to) = (plan.buffer("keys", max_len)?, run_slices(plan, outputs, max_len)?);
            let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(runs.scratch())?);
            plan.record(|rec| runs.record(rec, keys, to, length, scratch))
        })
    }
}

impl Describe for UniqueOptions {
    fn describe(&self, plan: &mut Capture, _: Option<Custom>) -> Result<()> {
        let Self { ty, max_len, numpy_order, ref outputs } = *self;
        with_type!(Some(ty), "--type", keys, K => {
            let (builder, inverse) = (Unique::keys::<K>().max_len(max_len), outputs.contains(&RunOutput::Numbers));
            let unique = apply!(builder, if numpy_order => numpy_order, if inverse => inverse).build(plan.device())?;
            let (keys, to) = (plan.buffer("keys", max_len)?, run_slices(plan, outputs, max_len)?);
            let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(unique.scratch())?);
            plan.record(|rec| unique.record(rec, keys, to, length, scratch))
        })
    }
}

#[derive(clap::Args)]
pub struct ByKey {
    /// Take each run of equal neighbours in `keys`, which have this type, on its own
    #[arg(long, value_enum, value_name = "T", conflicts_with_all = ["row_len", "max_segments"])]
    by_key: Option<Type>,
    /// Take -0 and 0 as one key, and every NaN as one
    #[arg(long, requires = "by_key")]
    pub numpy_order: bool,
}

impl ByKey {
    /// The size of a key. Without NumPy's order, floats are equal if their bits are, so `f32` and
    /// `f64` stand for all keys of their size.
    pub fn bytes(&self) -> Result<Option<u64>> {
        match self.by_key {
            Some(Type::F16 | Type::Bf16) => Err(invalid("--by-key must have 32 or 64 bits")),
            Some(Type::U32 | Type::I32 | Type::U64 | Type::I64) if self.numpy_order => {
                Err(invalid("--numpy-order is for keys that are floats"))
            }
            ty => Ok(ty.map(Type::bytes)),
        }
    }
}
