//! Scans that start from a value.

use std::fmt::Debug;

use anyhow::{Context, Result};
use bytemuck::Pod;
use vkprim::{Len, Scan, ScanBuilder};
use vkprim_suite::operators::affine;
use vkprim_suite::scan::affine::{affine_maps, compose};
use vkprim_suite::scan::numbers::{AnyLen, random_bits};
use vkprim_suite::scan::twin;
use vkprim_suite::{Case, Depth, Rig, expect_error};

const LEN: usize = 20_001;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("scan/initial");
    vec![
        case("integers", Depth::Brief, |rig| {
            check(rig, Scan::sum::<u32>(), &random_bits(LEN + 1, 1), u32::wrapping_add)
        }),
        case("floats", Depth::Normal, |rig| {
            let whole = random_bits::<u8>(LEN + 1, 1).into_iter().map(f32::from);
            check(rig, Scan::sum::<f32>(), &Vec::from_iter(whole), |a, b| a + b)
        }),
        case("it_comes_first", Depth::Normal, |rig| {
            // SAFETY: the GLSL has no loops, arrays or optional features.
            check(rig, unsafe { Scan::custom(affine::OPERATOR) }, &affine_maps(LEN + 1), compose)
        }),
        case("each_run_starts_from_it", Depth::Normal, by_key),
        case("it_is_given_just_if_it_was_asked_for", Depth::Normal, refusals),
    ]
}

/// The last of `elements` is the initial value.
fn check<T: Pod + Debug>(
    rig: &Rig,
    scan: ScanBuilder<T, T>,
    elements: &[T],
    combine: fn(T, T) -> T,
) -> Result<()> {
    let (input, initial) = (rig.guarded(elements, 1)?, elements[LEN]);
    let (output, total) = (rig.output(LEN, 1)?, rig.output(1, 1)?);
    let forms = [(false, LEN), (true, LEN), (true, 300), (false, 7000)];
    for (exclusive, row_len) in
        forms.into_iter().take(if rig.depth == Depth::Brief { 1 } else { 4 })
    {
        let scan = scan.clone().with_initial().max_len(LEN as u64);
        let scan = if exclusive { scan.exclusive() } else { scan };
        let scan = if row_len < LEN { scan.row_len(row_len as u64) } else { scan };
        let scan = scan.build(rig.device())?;
        let scratch = rig.scratch(scan.scratch())?;
        let scan = if row_len < LEN { scan } else { scan.total_to(total.slice) };
        for (len, on_device) in [(LEN, false), (LEN - 9, true), (3, false), (0, true), (0, false)] {
            let scan = match on_device {
                true => scan.starting_from(input.slice.slice(LEN as u64..)?),
                false => scan.starting_at(initial),
            };
            let (given, used) =
                (AnyLen::new(rig, len, on_device)?, input.slice.slice(..LEN as u64)?);
            rig.run(|rec| scan.record(rec, used, output.slice, given.len, scratch.slice))?;
            let scanned = |row: &[T]| twin(row.iter().copied(), initial, combine, exclusive);
            let expected = Vec::from_iter(elements[..len].chunks(row_len).flat_map(scanned));
            let what = || format!("{len} in rows of {row_len}, exclusive: {exclusive}");
            output.holds("the scan", &expected).with_context(what)?;
            if row_len == LEN {
                let all = elements[..len].iter().copied().fold(initial, combine);
                total.holds("the total", &[all]).with_context(what)?;
            }
        }
    }
    Ok(())
}

fn by_key(rig: &Rig) -> Result<()> {
    let scan = Scan::sum::<u32>().with_initial().by_key::<u32>().max_len(4).build(rig.device())?;
    let (keys, output) = (rig.guarded(&[1, 1, 2, 2], 0)?, rig.output(4, 0)?);
    let (scratch, scan) = (rig.scratch(scan.scratch())?, scan.starting_at(10));
    rig.run(|rec| {
        scan.record(rec, keys.slice, keys.slice, output.slice, Len::Host(4), scratch.slice)
    })?;
    output.holds("the sums", &[11, 12, 12, 14])
}

fn refusals(rig: &Rig) -> Result<()> {
    let describe = || Scan::sum::<u32>().max_len(9);
    let (plain, from_one) =
        (describe().build(rig.device())?, describe().with_initial().build(rig.device())?);
    let (data, scratch) = (rig.output(9, 0)?, rig.scratch(from_one.scratch())?);
    let record = |scan: Scan<u32>| {
        rig.record(|rec| scan.record_in_place(rec, data.slice, Len::Host(9), scratch.slice))
    };
    expect_error(record(plain.starting_at(1)), "with_initial")?;
    expect_error(record(from_one.starting_from(data.slice)), "overlap")?;
    expect_error(record(from_one), "starting_at")
}
