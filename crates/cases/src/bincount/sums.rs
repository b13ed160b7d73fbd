//! Cases for the two summations of float weights.

use anyhow::{Result, ensure};
use vkprim::Summation::{InputOrder, OrderFree};
use vkprim::{Bincount, Len, ProfileEntry};
use vkprim_suite::bincount::trial::{Trial, mixed_values, spread_weights, wild_weights};
use vkprim_suite::bincount::twin::{self, exact_sum};
use vkprim_suite::scan::numbers::{AnyLen, Twin};
use vkprim_suite::{Case, Depth, Rig, same};

use super::{with_small_sort, with_small_tiles};

pub fn cases() -> Vec<Case> {
    use Depth::{Brief, Full, Normal};
    let case = |name, depth, check: fn(&Rig) -> Result<()>| {
        Case::new(format!("bincount/{name}"), depth, move |rig| check(&with_small_sort(rig)?))
    };
    vec![
        case("input_order/f32_equals_the_cpu_loop", Brief, |rig| input_order::<f32>(rig, 1)),
        case("input_order/f64_equals_the_cpu_loop", Normal, |rig| input_order::<f64>(rig, 1)),
        case("input_order/f32_with_integer_adds", Normal, |rig| input_order::<f32>(rig, 0)),
        case("input_order/f64_with_integer_adds", Normal, |rig| input_order::<f64>(rig, 0)),
        case("input_order/one_bin_holds_a_million_weights", Normal, a_million_in_one_bin),
        case("order_free/f32_equals_its_twin", Brief, |rig| every_range::<f32>(rig, OrderFree)),
        case("order_free/f64_equals_its_twin", Normal, |rig| {
            every_range::<f64>(&with_small_tiles(rig)?, OrderFree)
        }),
        case("order_free/f32_is_one_close_result_for_any_order", Normal, shuffles::<f32>),
        case("order_free/f64_is_one_close_result_for_any_order", Normal, |rig| {
            shuffles::<f64>(&with_small_tiles(rig)?)
        }),
        case("float_sums_have_rows_and_accumulate", Normal, rows_and_accumulation),
        case("rows_of_a_length_cut_up_the_values", Normal, rows_of_a_length),
        case("float_sums_take_any_number_of_bins", Full, any_number_of_bins),
    ]
}

const LEN: usize = 30_001;

fn input_order<W: Twin>(rig: &Rig, hardware: u32) -> Result<()> {
    // The hot bin's run then takes every dispatch, each longer than the span.
    let entry = ProfileEntry::new("bincount.ordered").set("short_run", 64).set("span", 1500);
    every_range::<W>(&rig.tuned(entry.set("hardware", hardware))?, InputOrder)
}

/// Ordinary weights, denormals, weights that overflow, and any bits at all.
fn every_range<W: Twin>(rig: &Rig, summation: vkprim::Summation) -> Result<()> {
    let (least, greatest) = if size_of::<W>() == 4 { (-126, 127) } else { (-1022, 1023) };
    let many = Trial::new(20_001).summation(summation).summer::<W>(rig, 2 * LEN)?;
    // Only an order-free sum has other kernels for few bins.
    let few =
        (summation == OrderFree).then(|| Trial::new(300).summation(summation).summer(rig, LEN));
    let few = few.transpose()?;
    let (few, values) = (few.as_ref().unwrap_or(&many), mixed_values(LEN, 300));
    let mut ordinary = spread_weights::<W>(LEN, 0, 30);
    few(&values, &ordinary, &[LEN, 0, 1, 1025, LEN + 1])?;
    // An infinity early in the hot bin's long run, with only ordinary weights after it.
    let early = values.iter().position(|&value| value == 150).unwrap_or(0);
    ordinary[early] = W::from_f64(f64::NEG_INFINITY);
    few(&values, &ordinary, &[LEN])?;
    for (middle, spread) in [(least - 10, 20), (least + 12, 40), (greatest - 4, 8), (0, 200)] {
        few(&values, &spread_weights::<W>(LEN, middle, spread), &[LEN])?;
    }
    // Three neighbours to a bin, so that a NaN or an infinity hides few of the others.
    let threes: Vec<u32> = (0..2 * LEN as u32).map(|index| index / 3).collect();
    many(&threes, &wild_weights::<W>(2 * LEN), &[2 * LEN])
}

fn a_million_in_one_bin(rig: &Rig) -> Result<()> {
    let len = 1_000_000;
    let mut weights = spread_weights::<f32>(len, 0, 10);
    // A stretch that only integer adds get right.
    weights[..70_000].copy_from_slice(&spread_weights(70_000, -130, 10));
    // With no loop cap it would be one stretch, so ask for several.
    let rig = &rig.tuned(ProfileEntry::new("bincount.ordered").set("span", 1 << 15))?;
    Trial::new(1).sums(rig, &vec![0; len], &weights, &[len])?;
    Trial::new(300).sums(rig, &vec![7; len], &vec![0.1f32; len], &[len])
}

fn shuffles<W: Twin>(rig: &Rig) -> Result<()> {
    let (bins, mut rng) = (300, fastrand::Rng::with_seed(1));
    let mut pairs: Vec<_> =
        mixed_values(LEN, bins).into_iter().zip(spread_weights::<W>(LEN, 0, 150)).collect();
    // In half of the bins the large weights cancel.
    let large = |pair: &&(u32, W)| pair.0.is_multiple_of(2) && pair.1.to_f64().abs() > 1e9;
    let opposite = |pair: &(u32, W)| (pair.0, W::from_f64(-pair.1.to_f64()));
    pairs.extend(pairs.iter().filter(large).map(opposite).collect::<Vec<_>>());

    let other = ProfileEntry::new("bincount.atomic").set("private_bins", 0).set("merge", 0);
    let rigs = [rig.clone(), rig.tuned(other.set("rows", 1))?];
    let by_bin = Trial::new(bins).summation(OrderFree).builder(pairs.len()).weights::<W>();
    let built = [by_bin.clone().build(rigs[0].device())?, by_bin.build(rigs[1].device())?];
    let mut run = |bincount: &Bincount<u32, W>| {
        rng.shuffle(&mut pairs);
        let (values, weights): (Vec<u32>, Vec<W>) = pairs.iter().copied().unzip();
        let (values, weights) = (rig.gpu.upload(&values)?, rig.gpu.upload(&weights)?);
        let (sums, scratch) = (rig.gpu.buffer(bins as u64)?, rig.scratch(bincount.scratch())?);
        rig.run(|rec| {
            let (values, weights, len) =
                (values.slice(), weights.slice(), Len::Host(pairs.len() as u64));
            bincount.record_weighted(rec, values, weights, sums.slice(), None, len, scratch.slice)
        })?;
        anyhow::Ok(rig.gpu.read(sums.slice())?)
    };
    let first = run(&built[0])?;
    for round in 1..20 {
        same("a shuffle's sums", &run(&built[round % 2])?, &first)?;
    }
    let within = if size_of::<W>() == 4 { f32::EPSILON.into() } else { f64::EPSILON };
    for (bin, sum) in first.iter().enumerate() {
        let weights = pairs.iter().filter(|pair| pair.0 == bin as u32).map(|pair| pair.1.to_f64());
        let scale = weights.clone().map(f64::abs).fold(exact_sum(weights.clone()).abs(), f64::max);
        let error = exact_sum(weights.chain([-sum.to_f64()])).abs();
        ensure!(error <= within * scale, "bin {bin} is {error:e} off, beside {scale:e}");
    }
    Ok(())
}

fn rows_and_accumulation(rig: &Rig) -> Result<()> {
    let (values, weights) = (mixed_values(3 * LEN, 300), spread_weights::<f32>(3 * LEN, 0, 30));
    for summation in [InputOrder, OrderFree] {
        let trial = Trial { rows: 3, accumulate: true, ..Trial::new(300).summation(summation) };
        trial.sums(rig, &values, &weights, &[LEN, 0, 1, 4097])?;
        Trial::new(300).summation(summation).sums::<f32>(rig, &[], &[], &[0, 1])?;
    }
    Ok(())
}

fn rows_of_a_length(rig: &Rig) -> Result<()> {
    const ROW: usize = 9001;
    let partitioned = ProfileEntry::new("bincount.partition").set("enabled", 1);
    let rig = &rig.tuned(partitioned)?;
    for (bins, summation) in [(300, InputOrder), (300, OrderFree), (20_001, OrderFree)] {
        let (values, weights) = (mixed_values(LEN, bins), spread_weights::<f32>(LEN, 0, 30));
        let by_row = Bincount::values::<u32>(bins as u64).row_len(ROW as u64).weights::<f32>();
        let by_row = by_row.summation(summation).max_len(LEN as u64).build(rig.device())?;
        let (input, scratch) =
            ((rig.guarded(&values, 1)?, rig.guarded(&weights, 1)?), rig.scratch(by_row.scratch())?);
        let (sums, ignored) = (rig.guarded(&vec![7.0f32; 4 * bins], 1)?, rig.guarded(&[7], 1)?);
        for (len, on_device) in
            [LEN, 0, 5, ROW, 2 * ROW + 1].into_iter().flat_map(|len| [(len, true), (len, false)])
        {
            let given = AnyLen::new(rig, len, on_device)?;
            rig.run(|rec| {
                let (values, weights) = (input.0.slice, input.1.slice);
                by_row.record_weighted(
                    rec,
                    values,
                    weights,
                    sums.slice,
                    Some(ignored.slice),
                    given.len,
                    scratch.slice,
                )
            })?;
            let mut expected = vec![0.0; 4 * bins];
            let rows = expected
                .chunks_mut(bins)
                .zip(values[..len].chunks(ROW).zip(weights[..len].chunks(ROW)));
            let skipped = rows
                .map(|(sums, (values, weights))| twin::add(sums, values, weights, summation))
                .sum();
            same(&format!("{summation:?} sums of {len} in {bins} bins"), &sums.read()?, &expected)?;
            same("ignored", &ignored.read()?, &[skipped])?;
        }
        scratch.read()?;
    }
    let counted = rig.gpu.bincount(Bincount::values(2).row_len(2), &[1u32, 1, 0, 1, 0])?;
    same("counts", &counted.bins, &[0, 2, 1, 1, 1, 0])
}

fn any_number_of_bins(rig: &Rig) -> Result<()> {
    let (len, weights) = (1 << 20, spread_weights::<f32>(1 << 20, 0, 30));
    let fit = rig.device().limits().shared_bytes as usize / 12;
    for summation in [InputOrder, OrderFree] {
        for bins in [1, 256, fit, fit + 1, 1 << 24] {
            let values = mixed_values(len, bins);
            Trial::new(bins).summation(summation).sums(rig, &values, &weights, &[len])?;
        }
    }
    Ok(())
}
