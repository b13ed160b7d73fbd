//! `vkprim export search` and `vkprim export bounds`

use std::ops::Range;

use vkprim::{Bounds, Result, Search};
use vkprim_export::Capture;

use super::custom::Custom;
use super::options::{LENGTH, Order, Type, apply, count, with_type};
use super::target::Describe;
use crate::commands::sort::parse_bits;

#[derive(clap::Args)]
pub struct SearchOptions {
    /// The type of the keys and the needles
    #[arg(long = "type", value_enum, value_name = "T")]
    ty: Type,
    /// The most needles. The buffer `length` says how many there are in each run
    #[arg(long, value_name = "N", value_parser = count())]
    max_len: u64,
    /// The most sorted keys. The buffer `sorted_length` says how many there are [default: --max-len]
    #[arg(long, value_name = "N", value_parser = count())]
    max_sorted: Option<u64>,
    /// Seek each row of this many needles in its own row of keys
    #[arg(long, value_name = "N", value_parser = count(), requires = "sorted_row_len")]
    row_len: Option<u64>,
    /// The keys in each of those rows
    #[arg(long, value_name = "N", value_parser = count(), requires = "row_len")]
    sorted_row_len: Option<u64>,
    /// Put a needle after the keys that equal it
    #[arg(long)]
    right: bool,
    #[command(flatten)]
    order: Order,
}

impl Describe for SearchOptions {
    fn describe(&self, plan: &mut Capture, _: Option<Custom>) -> Result<()> {
        let (rows, order) = (self.sorted_row_len.zip(self.row_len), &self.order);
        let in_rows = rows.map(|(keys, needles)| self.max_len.div_ceil(needles) * keys);
        let max_sorted = self.max_sorted.or(in_rows).unwrap_or(self.max_len);
        with_type!(Some(self.ty), "--type", keys, K => {
            let mut builder = apply!(
                Search::keys::<K>().max_len(self.max_len),
                if self.right => right,
                if order.descending => descending,
                if order.numpy_order => numpy_order;
                order.bits.clone() => bits
            );
            if let Some((keys, needles)) = rows {
                builder = builder.row_lens(keys, needles);
            }
            let search = builder.build(plan.device())?;
            let sorted = (plan.buffer("sorted", max_sorted)?, plan.length("sorted_length")?);
            let (needles, output) = (plan.buffer("needles", self.max_len)?, plan.buffer("output", self.max_len)?);
            let length = plan.length(LENGTH)?;
            plan.record(|rec| search.record(rec, sorted, needles, output, length))
        })
    }
}

#[derive(clap::Args)]
pub struct BoundsOptions {
    /// The keys' type: u32 or u64
    #[arg(long = "type", value_enum, value_name = "T")]
    ty: Type,
    /// The most keys. The buffer `length` says how many there are in each run
    #[arg(long, value_name = "N", value_parser = count())]
    max_len: u64,
    /// Find the values 0..N; `offsets` has one entry more
    #[arg(long, value_name = "N", value_parser = count())]
    values: u64,
    /// Take a key's value from these bits
    #[arg(long, value_name = "LO..HI", value_parser = parse_bits)]
    bits: Option<Range<u32>>,
}

impl Describe for BoundsOptions {
    fn describe(&self, plan: &mut Capture, _: Option<Custom>) -> Result<()> {
        with_type!(Some(self.ty), "--type", [U32 u32, U64 u64], K => {
            let bounds = apply!(Bounds::keys::<K>(self.values); self.bits.clone() => bits).build(plan.device())?;
            let (keys, offsets) = (plan.buffer("keys", self.max_len)?, plan.buffer("offsets", self.values + 1)?);
            let length = plan.length(LENGTH)?;
            plan.record(|rec| bounds.record(rec, keys, offsets, length))
        })
    }
}
