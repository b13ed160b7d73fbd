//! Cases for rows of weights, and for weights in 16 bits.

use std::fmt::Debug;

use anyhow::{Context, Result, ensure};
use vkprim::Summation::{InputOrder, OrderFree};
use vkprim::{Bf16, Bincount, F16, ProfileEntry, Summation, Weight};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::bincount::trial::{mixed_values, spread_weights, wild_weights};
use vkprim_suite::bincount::twin;
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::scan::numbers::{AnyLen, Twin, random_bits, summable};
use vkprim_suite::{Case, Rig, expect_error, same};

use super::with_small_tiles;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("bincount/wide");
    vec![
        case("rows_of_weights_equal_the_cpu_loop", Brief, |rig| {
            check(rig, Shape::new(50, 5, InputOrder), &wild_weights::<f32>(5 * 901), |x| x)
        }),
        case("every_type_and_summation", Normal, every_type),
        case("long_runs_are_added_in_stretches", Normal, |rig| {
            let shape = Shape { accumulate: true, ..Shape::new(2, 2, InputOrder) };
            check(rig, shape, &spread_weights::<f32>(2 * 100_001, 0, 20), |x| x)
        }),
        case("halves_are_summed_as_f32", Normal, halves),
        case("input_order_reads_each_weight_once", Normal, traffic),
    ]
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    bins: usize,
    width: usize,
    summation: Summation,
    accumulate: bool,
    row_len: Option<usize>,
}

impl Shape {
    fn new(bins: usize, width: usize, summation: Summation) -> Self {
        Self { bins, width, summation, accumulate: false, row_len: None }
    }

    /// Each column is a bincount of its own. Gives the ignored values.
    fn twin<W: Twin>(self, sums: &mut [W], values: &[u32], weights: &[W]) -> u32 {
        let mut ignored = 0;
        for column in 0..self.width {
            let of_column =
                |all: &[W]| Vec::from_iter(all.iter().copied().skip(column).step_by(self.width));
            let mut own = of_column(sums);
            ignored = twin::add(&mut own, values, &of_column(weights), self.summation);
            sums[column..]
                .iter_mut()
                .step_by(self.width)
                .zip(own)
                .for_each(|(sum, own)| *sum = own);
        }
        ignored
    }
}

fn check<W: Weight<Sum: Twin> + Debug>(
    rig: &Rig,
    shape: Shape,
    weights: &[W],
    widen: fn(W) -> W::Sum,
) -> Result<()> {
    let (rig, Shape { bins, width, summation, accumulate, row_len }) =
        (&with_small_tiles(rig)?, shape);
    let most = weights.len() / width;
    let (row_len, values) = (row_len.unwrap_or(most), mixed_values(most, bins));
    let builder = Bincount::values::<u32>(bins as u64)
        .weights::<W>()
        .width(width as u64)
        .summation(summation);
    let builder = shape.row_len.iter().fold(builder, |builder, &len| builder.row_len(len as u64));
    let bincount = if accumulate { builder.accumulate() } else { builder }
        .max_len(most as u64)
        .build(rig.device())?;
    let (dirt, widened) = (
        summable::<W::Sum>(bincount.bins() as usize, 7),
        Vec::from_iter(weights.iter().copied().map(widen)),
    );
    let scratch = rig.scratch(bincount.scratch())?;
    for (offset, (len, on_device)) in
        [(most, false), (most / 2, true), (0, true), (1, false), (0, false)].into_iter().enumerate()
    {
        let (source, terms) = (rig.guarded(&values, offset)?, rig.guarded(weights, offset)?);
        let (sums, ignored, given) =
            (rig.guarded(&dirt, 1)?, rig.guarded(&[5], 1)?, AnyLen::new(rig, len, on_device)?);
        rig.run(|rec| {
            bincount.record_weighted(
                rec,
                source.slice,
                terms.slice,
                sums.slice,
                Some(ignored.slice),
                given.len,
                scratch.slice,
            )
        })?;
        let mut expected =
            if accumulate { dirt.clone() } else { vec![bytemuck::Zeroable::zeroed(); dirt.len()] };
        let rows = expected
            .chunks_mut(bins * width)
            .zip(values[..len].chunks(row_len).zip(widened.chunks(row_len * width)));
        let skipped: u32 =
            rows.map(|(sums, (values, weights))| shape.twin(sums, values, weights)).sum();
        let what = || format!("{len} values, {shape:?}");
        same("the sums", &sums.read()?, &expected).with_context(what)?;
        same("ignored", &ignored.read()?, &[skipped + 5 * u32::from(accumulate)])
            .with_context(what)?;
    }
    scratch.read().map(drop)
}

fn every_type(rig: &Rig) -> Result<()> {
    let in_rows = |shape| Shape { row_len: Some(301), accumulate: true, ..shape };
    check(rig, in_rows(Shape::new(9, 130, InputOrder)), &wild_weights::<f64>(130 * 310), |x| x)?;
    check(rig, in_rows(Shape::new(50, 3, OrderFree)), &wild_weights::<f32>(3 * 901), |x| x)?;
    check(rig, Shape::new(5000, 7, InputOrder), &random_bits::<i64>(7 * 901, 1), |x| x)?;
    let partitioned = &rig.tuned(ProfileEntry::new("bincount.partition").set("enabled", 1))?;
    check(
        partitioned,
        in_rows(Shape::new(5000, 7, OrderFree)),
        &spread_weights::<f64>(7 * 700, 0, 20),
        |x| x,
    )?;
    let describe = |width| Bincount::values::<u32>(2).weights::<f32>().width(width);
    expect_error(describe(0).max_len(1).build(rig.device()), "at least one weight")?;
    expect_error(describe(u64::MAX).max_len(1).build(rig.device()), "over the limit")?;
    expect_error(
        rig.gpu.bincount_weighted(describe(3), &[1, 0], &[0.5; 7]),
        "2 values of 3 weights each but 7",
    )
}

fn halves(rig: &Rig) -> Result<()> {
    let weights = spread_weights::<f32>(3 * 2001, -10, 20);
    let (f16, bf16) = (
        Vec::from_iter(weights.iter().map(|&x| F16::from_f32(x))),
        Vec::from_iter(weights.iter().map(|&x| Bf16::from_f32(x))),
    );
    check(rig, Shape::new(50, 1, InputOrder), &f16, F16::to_f32)?;
    check(rig, Shape::new(50, 3, InputOrder), &bf16, Bf16::to_f32)?;
    check(rig, Shape::new(50, 1, OrderFree), &bf16, Bf16::to_f32)
}

fn traffic(rig: &Rig) -> Result<()> {
    const LEN: usize = 100;
    let probe = Probe::new(&with_small_tiles(rig)?)?;
    let describe =
        |width| Bincount::values::<u32>(64).weights::<f32>().width(width).max_len(LEN as u64);
    let values = Vec::from_iter((0..LEN as u32).map(|at| at % 61));
    probe.rig.gpu.bincount_weighted(describe(768), &values, &vec![0.5; LEN * 768])?;
    let read = probe::bytes(&probe.take()?, |t| t.binding == "weights");
    same("the weights' bytes", &[read], &[4 * 768 * LEN as u64])?;
    let (narrow, wide) =
        (describe(2).build(rig.device())?.scratch(), describe(768).build(rig.device())?.scratch());
    ensure!(narrow == wide, "the scratch grows from {narrow:?} to {wide:?}");
    Ok(())
}
