//! Cases for counts and integer weights.

use anyhow::{Result, ensure};
use vkprim::{Bincount, Len, Summation};
use vkprim_suite::bincount::trial::{Trial, mixed_values};
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use super::with_small_tiles;

pub fn cases() -> Vec<Case> {
    use Depth::{Brief, Normal};
    let case = Case::in_group("bincount");
    vec![
        case("counts_match_the_cpu", Brief, counts_match_the_cpu),
        case("any_number_of_bins_works", Normal, any_number_of_bins_works),
        case("integer_weights_wrap_and_carry", Brief, integer_weights_wrap_and_carry),
        case("rows_have_their_own_bins_and_can_accumulate", Brief, rows_and_accumulation),
        case("negative_values_are_ignored_and_counted", Normal, negative_values_are_ignored),
        case("values_may_have_64_bits", Normal, wide_values),
        case("more_equal_values_than_a_float_holds_count_exactly", Normal, many_equal_values),
        case("bad_arguments_are_refused", Normal, bad_arguments_are_refused),
    ]
}

const LEN: usize = 20_001;
const LENGTHS: [usize; 8] = [LEN, 0, 1, 2047, 4095, 4096, 4097, u32::MAX as usize];

fn counts_match_the_cpu(rig: &Rig) -> Result<()> {
    // Bins that fit in shared memory, and bins that do not.
    [10, 70_000]
        .into_iter()
        .try_for_each(|bins| Trial::new(bins).counts(rig, &mixed_values(LEN, bins), &LENGTHS))
}

fn any_number_of_bins_works(rig: &Rig) -> Result<()> {
    let fit = rig.device().limits().shared_bytes as usize / 4 - 1;
    for bins in [1, fit, fit + 1, (1 << 24) + 1] {
        Trial::new(bins).counts(rig, &mixed_values(100_001, bins), &[100_001])?;
    }
    Trial::new(10).counts(rig, &[], &[0, 1])
}

fn integer_weights_wrap_and_carry(rig: &Rig) -> Result<()> {
    let (few, many) = (mixed_values(LEN, 33), mixed_values(LEN, 70_000));
    Trial::new(70_000).sums(rig, &many, &random_bits::<i64>(LEN, 1), &LENGTHS)?;
    if rig.depth > Depth::Brief {
        let rig = &with_small_tiles(rig)?;
        Trial::new(33).sums(rig, &few, &random_bits::<i32>(LEN, 2), &LENGTHS)?;
        Trial::new(33).sums(rig, &few, &random_bits::<u64>(LEN, 3), &LENGTHS)?;
        Trial::new(33).sums(rig, &few, &vec![-1i64; LEN], &[LEN])?;
    }
    Ok(())
}

fn rows_and_accumulation(rig: &Rig) -> Result<()> {
    let rig = &rig.limited(|limits| limits.max_workgroups = 8)?;
    let values = mixed_values(3 * LEN, 10);
    Trial { rows: 3, accumulate: true, ..Trial::new(10) }.counts(rig, &values, &LENGTHS)?;
    Trial { rows: 101, ..Trial::new(10) }.counts(rig, &values[..505], &[5, 4])?;
    // Short rows are taken as one, whose bins here do not fit shared memory.
    Trial { rows: 3001, ..Trial::new(10) }.counts(rig, &mixed_values(9003, 10), &[3, 2])?;
    let values = mixed_values(2 * LEN, 70_000);
    Trial { rows: 2, ..Trial::new(70_000) }.counts(rig, &values, &[LEN, 9])
}

fn negative_values_are_ignored(rig: &Rig) -> Result<()> {
    let counted = rig.gpu.bincount(Bincount::values(3), &[1, -1, 3, i32::MIN, -2])?;
    same("the bins", &counted.bins, &[0, 1, 0])?;
    same("ignored", &[counted.ignored], &[4])
}

/// Over several tiles, so that some are loaded four values at a time.
fn wide_values(rig: &Rig) -> Result<()> {
    let (gpu, narrow) = (&rig.gpu, mixed_values(LEN, 10));
    // Those that have no bin would have one by their low word.
    let widened = |&value: &u32| if value < 10 { value.into() } else { 3 - (1 << 32) };
    let (wide, ones) = (Vec::from_iter(narrow.iter().map(widened)), vec![1.0f32; LEN]);
    let expected = gpu.bincount(Bincount::values(10), &narrow)?;
    let counted = gpu.bincount(Bincount::values(10), &wide)?;
    same("the counts", &counted.bins, &expected.bins)?;
    same("ignored", &[counted.ignored], &[expected.ignored])?;
    for summation in [Summation::InputOrder, Summation::OrderFree] {
        let bincount = Bincount::values::<i64>(10).weights().summation(summation);
        let sums = gpu.bincount_weighted(bincount, &wide, &ones)?.bins;
        same("the sums", &Vec::from_iter(sums.iter().map(|&sum| sum as u32)), &expected.bins)?;
    }
    let rows = gpu.bincount(Bincount::values(2).row_len(3), &[1, 1 << 32, 1, 0, 1u64])?;
    same("the rows' counts", &rows.bins, &[0, 2, 1, 1])
}

fn many_equal_values(rig: &Rig) -> Result<()> {
    let len = (1 << 24) + 2;
    let counted = rig.gpu.bincount(Bincount::values(3), &vec![2u32; len])?;
    same("the bins", &counted.bins, &[0, 0, len as u32])?;
    let by_bin = Bincount::values(3).weights().summation(Summation::OrderFree);
    let summed = rig.gpu.bincount_weighted(by_bin, &vec![2u32; len], &vec![1.0f32; len])?;
    ensure!(summed.bins == [0.0, 0.0, len as f32], "the sums are {:?}", summed.bins);
    Ok(())
}

fn bad_arguments_are_refused(rig: &Rig) -> Result<()> {
    let (gpu, device, values) = (&rig.gpu, rig.device(), Bincount::values::<u32>);
    expect_error(values(4).build(device), "call max_len")?;
    expect_error(values(0).max_len(1).build(device), "at least one bin")?;
    expect_error(values(4).row_len(0).max_len(1).build(device), "at least one value")?;
    expect_error(values(u64::MAX).max_len(1).build(device), "over the limit")?;
    expect_error(values(1 << 20).row_len(1).max_len(1 << 20).build(device), "over the limit")?;
    expect_error(values(4).row_len(4).max_len(u64::MAX).build(device), "over the limit")?;
    expect_error(gpu.bincount_weighted(values(4).weights(), &[1], &[1, 2]), "but 2 weights")?;

    let bincount = values(4).row_len(5).max_len(10).build(device)?;
    let (buffer, scratch) = (gpu.upload(&[0u32; 30])?, rig.scratch(bincount.scratch())?);
    let (input, free) = (buffer.slice().slice(..8)?, buffer.slice().slice(10..)?);
    let run = |input, output, ignored, len| {
        rig.run(|rec| bincount.record(rec, input, output, ignored, Len::Host(len), scratch.slice))
    };
    run(input, free, None, 4)?;
    expect_error(run(input, free, None, 9), "values holds 8")?;
    expect_error(run(input, free.slice(..7)?, None, 4), "holds 7 elements but there are 8")?;
    expect_error(run(input, input, None, 4), "overlap")?;
    expect_error(run(input, free, Some(free), 4), "overlap")?;
    expect_error(run(input, free, Some(free.slice(..0)?), 4), "ignored is empty")
}
