//! Cases for scans of rows and segments, and for a scan's total.

use anyhow::{Context, Result, ensure};
use vkprim::{Bf16, Extent, F16, Len, Scan, ScanBuilder, Segments};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::operators::affine;
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::affine::{IDENTITY, affine_maps, compose};
use vkprim_suite::scan::numbers::{AnyLen, Twin, random_bits, summable};
use vkprim_suite::scan::{Op, twin};
use vkprim_suite::{Case, Rig, expect_error, same};

use super::cases::{TILE, entry};
use super::{check_cost, check_cost_with_look_back};

const MOST: usize = 11 * TILE + 3;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("scan");
    vec![
        case("rows_start_anew_in_and_across_tiles", Brief, |rig| {
            rows::<u32>(&rig.withholding(entry(), 3)?, Op::Sum, true, &[1, 3, TILE, 3 * TILE + 1])
        }),
        case("rows_of_every_type", Normal, rows_of_every_type),
        case("segments_leave_the_rest_alone", Brief, segments),
        case("the_total_is_a_device_length", Normal, totals),
        case("halves_are_summed_as_f32", Normal, halves),
        case("rows_cost_no_more_than_a_plain_scan", Normal, cost_of_rows),
    ]
}

/// Scans `input` out of place and in place, and checks each part between `offsets` against `twin`.
fn check<T: bytemuck::Pod + std::fmt::Debug>(
    rig: &Rig,
    scan: &Scan<T>,
    (input, offsets): (&[T], &[u32]),
    extent: Extent,
    twin: impl Fn(&[T]) -> Vec<T>,
) -> Result<()> {
    let (mut expected, shift) = (input.to_vec(), offsets.len() % 2);
    for ends in offsets.windows(2) {
        let part = input.len().min(ends[0] as usize)..input.len().min(ends[1] as usize);
        expected[part.clone()].copy_from_slice(&twin(&input[part]));
    }
    let (data, output) = (rig.guarded(input, shift)?, rig.guarded(input, 3 * shift)?);
    let scratch = rig.scratch(scan.scratch())?;
    rig.run(|rec| {
        scan.record(rec, data.slice, output.slice, extent, scratch.slice)?;
        rec.compute_barrier();
        scan.record_in_place(rec, data.slice, extent, scratch.slice)
    })?;
    same("out of place", &output.read()?, &expected)?;
    same("in place", &data.read()?, &expected)?;
    scratch.read().map(drop)
}

fn check_rows<T: bytemuck::Pod + std::fmt::Debug>(
    rig: &Rig,
    scan: ScanBuilder<T>,
    input: &[T],
    row_len: usize,
    twin: impl Fn(&[T]) -> Vec<T>,
) -> Result<()> {
    let scan = scan.row_len(row_len as u64).max_len(MOST as u64).build(rig.device())?;
    for (len, on_device) in [(0, true), (5, false), (2 * TILE + 1, true), (MOST, false)] {
        let offsets = Vec::from_iter((0..len).step_by(row_len).chain([len]).map(|at| at as u32));
        let given = AnyLen::new(rig, len, on_device)?;
        check(rig, &scan, (input, &offsets), given.len.into(), &twin)
            .with_context(|| format!("{len} in rows of {row_len}"))?;
    }
    Ok(())
}

fn rows<T: Twin>(rig: &Rig, op: Op, exclusive: bool, row_lens: &[usize]) -> Result<()> {
    let input = if op == Op::Sum { summable::<T>(MOST, 1) } else { random_bits(MOST, 1) };
    let twin = |row: &[T]| op.twin(row, exclusive);
    row_lens.iter().try_for_each(|&len| check_rows(rig, op.builder(exclusive), &input, len, twin))
}

fn rows_of_every_type(rig: &Rig) -> Result<()> {
    let small = &rig.tuned(entry())?;
    rows::<f32>(small, Op::Sum, false, &[2, 1000, 5000])?;
    rows::<f32>(rig, Op::Min, true, &[777])?;
    rows::<i64>(small, Op::Sum, false, &[1, 777])?;
    // SAFETY: the operator has no loops, arrays or optional features.
    let custom = unsafe { Scan::custom(affine::OPERATOR) };
    check_rows(small, custom, &affine_maps(MOST), 777, |row| {
        twin(row.iter().copied(), IDENTITY, compose, false)
    })?;
    same(
        "two rows",
        &rig.gpu.scan(Scan::sum::<i32>().row_len(3), &[1, 2, 3, 4, 5, 6])?,
        &[1, 3, 6, 4, 9, 15],
    )?;
    let sum = Scan::sum::<i32>().max_len(6);
    for both in [sum.clone().row_len(3).max_segments(2), sum.max_segments(2).row_len(3)] {
        expect_error(both.build(rig.device()), "row_len or max_segments, not both")?;
    }
    expect_error(rig.gpu.scan(Scan::sum::<i32>().row_len(0), &[1]), "at least one element")
}

fn segments(rig: &Rig) -> Result<()> {
    let (rig, input, tile) = (&rig.tuned(entry())?, summable::<u32>(MOST, 1), TILE as u32);
    let scan = Scan::sum::<u32>().max_segments(400).max_len(MOST as u64).build(rig.device())?;
    let mut mixed = vec![5, 5, 6, 40, tile, tile + 1, 4 * tile + 7, 4 * tile + 7];
    mixed.extend((5 * tile..6 * tile).step_by(3).chain([9 * tile - 1]));
    for offsets in [&mixed[..], &[0, u32::MAX], &[3 * tile, 3 * tile + 2], &[7, 7], &[9]] {
        for (count, on_device) in [(offsets.len() - 1, false), (offsets.len() / 2, true)] {
            let (bounds, given) = (rig.guarded(offsets, 1)?, AnyLen::new(rig, count, on_device)?);
            let extent = Segments::new(bounds.slice).count(given.len).into();
            check(rig, &scan, (&input, &offsets[..=count]), extent, |part| {
                Op::Sum.twin(part, false)
            })
            .with_context(|| format!("{count} segments from {}", offsets[0]))?;
        }
    }
    expect_error(
        check(rig, &scan, (&input, &[]), Len::Host(1).into(), <[u32]>::to_vec),
        "takes `Segments` if",
    )
}

fn totals(rig: &Rig) -> Result<()> {
    fn of<T: Twin>(rig: &Rig, op: Op) -> Result<()> {
        let (input, total) = (summable::<T>(MOST, 1), rig.output::<T>(2, 1)?);
        let scan =
            op.builder::<T>(true).max_len(MOST as u64).build(rig.device())?.total_to(total.slice);
        for (len, on_device) in
            [0, 1, TILE, TILE + 1, MOST].into_iter().flat_map(|len| [(len, false), (len, true)])
        {
            let (given, scratch) =
                (AnyLen::new(rig, len, on_device)?, rig.scratch(scan.scratch())?);
            let (data, output) = (rig.guarded(&input, 0)?, rig.output(MOST, 0)?);
            let expected = [op.twin(&[&input[..len], &[T::zeroed()]].concat(), true)[len]];
            rig.run(|rec| scan.record(rec, data.slice, output.slice, given.len, scratch.slice))?;
            total.holds("the total", &expected).with_context(|| format!("of {len}"))?;
            rig.run(|rec| scan.record_in_place(rec, data.slice, given.len, scratch.slice))?;
            total.holds("the total in place", &expected).with_context(|| format!("of {len}"))?;
        }
        Ok(())
    }
    let rig = &rig.tuned(entry())?;
    of::<u32>(rig, Op::Sum)?;
    of::<i64>(rig, Op::Min)?;
    of::<f32>(rig, Op::Sum)?;
    let (rows, data) =
        (Scan::sum::<u32>().row_len(2).max_len(4).build(rig.device())?, rig.output(5, 0)?);
    let (rows, scratch) = (rows.total_to(data.slice.slice(4..)?), rig.scratch(rows.scratch())?);
    expect_error(
        rig.run(|rec| rows.record_in_place(rec, data.slice, Len::Host(4), scratch.slice)),
        "no one total",
    )
}

fn halves(rig: &Rig) -> Result<()> {
    let rig = &rig.tuned(entry())?;
    // Rows of one give every half back, as it was widened.
    let all =
        Vec::from_iter((0..=u16::MAX).map(F16::from_bits).filter(|half| !half.to_f32().is_nan()));
    let widened = Vec::from_iter(all.iter().map(|half| half.to_f32()));
    same("f16", &rig.gpu.scan(Scan::max::<f32>().stored_as().row_len(1), &all)?, &widened)?;

    let numbers = summable::<f32>(MOST, 1);
    let scan = Scan::sum::<f32>().stored_as::<Bf16>().max_len(MOST as u64).build(rig.device())?;
    let (output, scratch) = (rig.output(MOST, 0)?, rig.scratch(scan.scratch())?);
    for (offset, len) in [(0, MOST), (1, MOST), (3, 1), (4, TILE)] {
        let source = rig
            .guarded(&Vec::from_iter(numbers[..len].iter().map(|&x| Bf16::from_f32(x))), offset)?;
        rig.run(|rec| {
            scan.record(rec, source.slice, output.slice, Len::Host(len as u64), scratch.slice)
        })?;
        output.holds("sums of bf16", &Op::Sum.twin(&numbers[..len], false))?;
    }
    Ok(())
}

fn cost_of_rows(rig: &Rig) -> Result<()> {
    let probe = Probe::patient(rig, entry())?;
    let (rig, len) = (&probe.rig, MOST as u64);
    let (data, output) = (rig.output::<u32>(MOST, 0)?, rig.output(MOST, 0)?);
    let plain = Scan::sum::<u32>().max_len(len).build(rig.device())?;
    for row_len in [3, 5000] {
        let rows = Scan::sum::<u32>().row_len(row_len).max_len(len).build(rig.device())?;
        let (cost, in_place, scratch) =
            (rows.cost(len), rows.cost_in_place(len), rig.scratch(rows.scratch())?);
        ensure!(cost == plain.cost(len), "{cost:?} is not a plain scan's");
        ensure!(in_place.data_bytes == plain.cost_in_place(len).data_bytes, "{in_place:?} is not");
        // A tile in which a row starts publishes once, not twice.
        let mut least = cost;
        least.status_bytes -= 8 * len.div_ceil(TILE as u64);
        check_cost_with_look_back(&probe, least, &["source", "target"], |rec| {
            rows.record(rec, data.slice, output.slice, Len::Host(len), scratch.slice)
        })?;
        check_cost(&probe, in_place, &["source", "target"], |rec| {
            rows.record_in_place(rec, data.slice, Len::Host(len), scratch.slice)
        })?;
    }
    Ok(())
}
