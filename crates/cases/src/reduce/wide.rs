//! Reductions whose elements are rows of numbers.

use anyhow::{Context, Result};
use vkprim::{F16, Reduce, ReduceBuilder, Segments};
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::numbers::{AnyLen, random_bits};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("reduce/wide");
    vec![
        case("small_ones_from_the_host", Depth::Normal, from_the_host),
        case("segments_of_any_width", Depth::Brief, segments),
        case("each_column_is_as_it_would_be_alone", Depth::Normal, as_alone),
    ]
}

fn from_the_host(rig: &Rig) -> Result<()> {
    let (gpu, input, sum) = (&rig.gpu, [1u32, 2, 3, 4, 5, 6], || Reduce::sum::<u32>().width(2));
    same("segments", &gpu.reduce_segments(sum(), &input, &[0, 2, 3, 3])?, &[4, 6, 5, 6, 0, 0])?;
    same("rows", &gpu.reduce_rows(sum(), &input, 2)?, &[4, 6, 5, 6])?;
    same("by key", &gpu.reduce_by_key(sum(), &[7u32, 9, 9], &input)?.1, &[1, 2, 8, 10])?;
    expect_error(gpu.reduce_rows(sum(), &input[1..], 2), "no whole number of elements")?;
    expect_error(gpu.reduce_rows(sum().width(0), &input, 2), "width")
}

/// Empty, short and long ones.
const OFFSETS: [u32; 8] = [1, 1, 2, 5, 40, 300, 2900, 2999];
const LEN: usize = 3000;

fn segments(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let rig = &probe.rig;
    let widths: &[usize] = if rig.depth == Depth::Brief { &[33] } else { &[2, 33, 300] };
    for &width in widths {
        let sum = Reduce::sum::<u32>().width(width as u64).max_segments(7).max_len(LEN as u64);
        let (sum, numbers) = (sum.build(rig.device())?, random_bits::<u32>(LEN * width, 1));
        let (input, offsets) = (rig.guarded(&numbers, 1)?, rig.guarded(&OFFSETS, 1)?);
        let (sums, scratch) = (rig.output(7 * width, 1)?, rig.scratch(sum.scratch())?);
        let column_sum = |ends: &[u32], column| {
            (ends[0]..ends[1])
                .fold(0u32, |sum, at| sum.wrapping_add(numbers[at as usize * width + column]))
        };
        for (count, on_device) in [(7, false), (6, true), (0, true)] {
            let given = AnyLen::new(rig, count, on_device)?;
            let segments = Segments::new(offsets.slice).count(given.len);
            rig.run(|rec| sum.record(rec, input.slice, sums.slice, segments, scratch.slice))?;
            let rows = OFFSETS.windows(2).take(count);
            let expected =
                rows.flat_map(|ends| (0..width).map(move |column| column_sum(ends, column)));
            sums.holds("the sums", &Vec::from_iter(expected))
                .with_context(|| format!("width {width}"))?;
        }
        // Offsets that fall, or leave the input, must not make it leave its slices.
        rig.gpu.write(offsets.slice, &[9, 3, u32::MAX, 0, 2999, 0, 4000, 2999])?;
        rig.run(|rec| {
            sum.record(rec, input.slice, sums.slice, Segments::new(offsets.slice), scratch.slice)
        })?;
        scratch.read()?;
    }
    probe.take().map(drop)
}

fn as_alone(rig: &Rig) -> Result<()> {
    let numbers = random_bits::<u8>(LEN * WIDTH, 1).into_iter().map(f32::from);
    let (floats, halves): (Vec<_>, Vec<_>) = numbers.map(|it| (it, F16::from_f32(it))).unzip();
    column_by_column(rig, Reduce::argmax::<f32>(), &floats).context("argmax")?;
    column_by_column(rig, Reduce::mean::<f32>().stored_as::<F16>(), &halves).context("mean")
}

const WIDTH: usize = 3;

fn column_by_column<T: bytemuck::Pod, R: bytemuck::Pod + std::fmt::Debug>(
    rig: &Rig,
    reduce: ReduceBuilder<T, R>,
    input: &[T],
) -> Result<()> {
    fn column<E: Copy>(all: &[E], which: usize) -> Vec<E> {
        all.iter().skip(which).step_by(WIDTH).copied().collect()
    }
    let wide = rig.gpu.reduce_segments(reduce.clone().width(WIDTH as u64), input, &OFFSETS)?;
    (0..WIDTH).try_for_each(|which| {
        let alone = rig.gpu.reduce_segments(reduce.clone(), &column(input, which), &OFFSETS)?;
        same("a column", &column(&wide, which), &alone)
    })
}
