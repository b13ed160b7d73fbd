//! Cases for reductions of rows, and of halves.

use anyhow::{Context, Result};
use vkprim::{Bf16, F16, Len, Reduce};
use vkprim_suite::reduce::twin;
use vkprim_suite::scan::numbers::{AnyLen, random_bits, summable};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use super::segments::dispatches;
use super::{TILE, small};

const MOST: usize = 9 * TILE + 3;

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("reduce/rows_count_indices_from_their_start", Depth::Brief, rows),
        Case::new("reduce/halves_start_and_end_anywhere", Depth::Normal, halves),
    ]
}

fn rows(rig: &Rig) -> Result<()> {
    let (rig, input) = (&small(rig)?, random_bits::<f32>(MOST, 1));
    let source = rig.guarded(&input, 1)?;
    for row_len in [1, 7, 300, TILE, 3 * TILE + 1, 2 * MOST] {
        let reduce = Reduce::argmax::<f32>()
            .row_len(row_len as u64)
            .max_len(MOST as u64)
            .build(rig.device())?;
        let (output, scratch) =
            (rig.output(MOST.div_ceil(row_len), 1)?, rig.scratch(reduce.scratch())?);
        for (len, on_device) in [(0, false), (0, true), (4 * TILE, true), (MOST, false)] {
            let given = AnyLen::new(rig, len, on_device)?;
            rig.run(|rec| {
                reduce.record(rec, source.slice, output.slice, given.len, scratch.slice)
            })?;
            let expected = Vec::from_iter(input[..len].chunks(row_len).map(twin::argmax));
            output
                .holds("the results", &expected)
                .with_context(|| format!("{len} in rows of {row_len}"))?;
        }
        let all = Len::Host(MOST as u64);
        let commands =
            rig.record(|rec| reduce.record(rec, source.slice, output.slice, all, scratch.slice))?;
        let stated = reduce.cost(MOST as u64).dispatches;
        same("dispatches", &[dispatches(&commands), stated], &[1 + u32::from(row_len >= TILE); 2])?;
        let short = output.slice.slice(1..)?;
        for on_device in [false, true] {
            let all = AnyLen::new(rig, MOST, on_device)?;
            expect_error(
                rig.run(|rec| reduce.record(rec, source.slice, short, all.len, scratch.slice)),
                "rows but output holds",
            )?;
        }
    }
    Ok(())
}

fn halves(rig: &Rig) -> Result<()> {
    let (rig, numbers) = (&small(rig)?, summable::<f32>(MOST, 1));
    let sum = Reduce::sum::<f32>().stored_as::<F16>().max_len(MOST as u64).build(rig.device())?;
    let (output, scratch) = (rig.output(1, 0)?, rig.scratch(sum.scratch())?);
    for (offset, len) in [(0, MOST), (1, MOST), (3, 1), (8, 2 * TILE), (0, 0)] {
        let source =
            rig.guarded(&Vec::from_iter(numbers[..len].iter().map(|&x| F16::from_f32(x))), offset)?;
        rig.run(|rec| {
            sum.record(rec, source.slice, output.slice, Len::Host(len as u64), scratch.slice)
        })?;
        output
            .holds("the sum", &[twin::sum(&numbers[..len])])
            .with_context(|| format!("{len} at {offset}"))?;
    }
    let logits = random_bits::<Bf16>(MOST, 2);
    let widened = Vec::from_iter(logits.iter().map(|half| half.to_f32()));
    let best = rig.gpu.reduce_rows(Reduce::argmax::<f32>().stored_as(), &logits, 7001)?;
    same("the rows' best", &best, &Vec::from_iter(widened.chunks(7001).map(twin::argmax)))?;

    let points: &[[Bf16; 3]] = bytemuck::cast_slice(&logits[..3 * 2001]);
    let lowest = rig.gpu.reduce(Reduce::min::<[f32; 3]>().stored_as(), points)?;
    same(
        "the minima",
        &lowest,
        &twin::channels(bytemuck::cast_slice::<_, [f32; 3]>(&widened[..3 * 2001]), twin::min),
    )
}
