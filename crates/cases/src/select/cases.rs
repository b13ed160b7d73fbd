//! Cases for select, gather and indirect arguments.

use std::fmt::Debug;

use anyhow::{Context, Result};
use bytemuck::Pod;
use vkprim::testing::Faults;
use vkprim::{
    Gather, Indirect, IndirectBuilder, Len, ProfileEntry, Recorder, Reduce, Scratch, Select,
};
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::numbers::{AnyLen, lengths, random_bits};
use vkprim_suite::select::{flags, twin};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use crate::scan::{check_cost, check_cost_with_look_back};

pub const TILE: usize = 128 * 4;

pub fn cases() -> Vec<Case> {
    use Depth::{Brief, Normal};
    let case = Case::in_group("select");
    vec![
        case("words_keep_their_order", Brief, |rig| {
            check::<u32>(&small(rig)?, 1, &lengths(TILE, 70))
        }),
        case("structs_keep_their_order", Normal, |rig| check::<[u32; 7]>(rig, 1, &[9, 100_001])),
        case("elements_of_any_size_keep_their_order", Normal, elements_of_any_size),
        case("withheld_tiles_are_recounted", Brief, withheld_tiles_are_recounted),
        case("a_small_output_takes_what_fits", Brief, a_small_output_takes_what_fits),
        case("the_count_is_a_device_length", Normal, the_count_is_a_device_length),
        case("gather_moves_elements_of_any_size", Brief, gather_moves_elements_of_any_size),
        case("gather_moves_parts_of_words", Brief, gather_moves_parts_of_words),
        case("counts_become_indirect_commands", Brief, counts_become_indirect_commands),
        case("the_cost_is_what_the_kernels_move", Normal, the_cost_is_what_the_kernels_move),
        case("bad_arguments_are_refused", Normal, bad_arguments_are_refused),
    ]
}

pub fn entry() -> ProfileEntry {
    ProfileEntry::new("select").set("workgroup", 128).set("rows", 4)
}

fn small(rig: &Rig) -> Result<Rig> {
    rig.tuned(entry())
}

/// An element is `width` values.
fn check<T: Pod + Debug>(rig: &Rig, width: usize, lengths: &[usize]) -> Result<()> {
    let max_len = lengths.iter().max().map_or(0, |&len| len + 9) as u64;
    let select = Select::values::<T>().width(width as u64).max_len(max_len).build(rig.device())?;
    let scratch = rig.scratch(select.scratch())?;
    for (index, &len) in lengths.iter().enumerate() {
        for (percent, on_device) in [(0, true), (40, false), (97, true), (100, false)] {
            let held = len + if on_device { 9 } else { 0 };
            let (input, flags) = (random_bits::<T>(held * width, 1), flags(held, percent));
            let mut expected = random_bits::<T>(held * width, 2);
            let (source, marks) = (rig.guarded(&input, index)?, rig.guarded(&flags, 1)?);
            let (output, count) = (rig.guarded(&expected, 3 + index)?, rig.guarded(&[77], 1)?);
            let given = AnyLen::new(rig, len, on_device)?;
            rig.run(|rec| {
                let (source, marks, output) = (source.slice, marks.slice, output.slice);
                select.record(rec, source, marks, output, count.slice, given.len, scratch.slice)
            })?;
            let kept = twin(&Vec::from_iter(input.chunks(width).take(len)), &flags);
            expected[..kept.len() * width].copy_from_slice(&kept.concat());
            let what = || format!("{percent}% of {len}");
            same("the count", &count.read()?, &[kept.len() as u32]).with_context(what)?;
            same("the output", &output.read()?, &expected).with_context(what)?;
        }
    }
    scratch.read().map(drop)
}

fn elements_of_any_size(rig: &Rig) -> Result<()> {
    let rig = &small(rig)?;
    check::<u8>(rig, 1, &[0, 1, 2, 3, 2 * TILE + 1])?;
    // Tiles that keep one byte or none share a word with several others.
    let flags: Vec<u32> = (0..9 * TILE).map(|at| (at % 500 == 7).into()).collect();
    let bytes = random_bits::<u8>(flags.len(), 1);
    same("sparse bytes", &rig.gpu.select(&bytes, &flags)?, &twin(&bytes, &flags))?;
    if rig.depth == Depth::Full {
        check::<u16>(rig, 2001, &[300])?;
        check::<u32>(rig, 1500, &[300])?;
    }
    Ok(())
}

/// With elements of three bytes, so that every setup also runs the copy through shared memory.
fn withheld_tiles_are_recounted(rig: &Rig) -> Result<()> {
    let rig = rig.tuned(entry().set("spin", 4))?.limited(|limits| limits.max_workgroups = 3)?;
    let rig = rig.faulty(Faults { withhold_every: 2, ..Faults::default() });
    check::<u8>(&rig, 3, &[1, 19 * TILE + 1])
}

fn a_small_output_takes_what_fits(rig: &Rig) -> Result<()> {
    let rig = &small(rig)?;
    let flags = Vec::from_iter((0..10_000).map(|at| u32::from(at % 10 == 3)));
    // Single words, several words and bytes are each copied in their own way.
    let widths = [4, 8, 3];
    for &width in &widths[..if rig.depth == Depth::Brief { 1 } else { widths.len() }] {
        let select = Select::values::<u8>().width(width as u64).max_len(10_000);
        let select = select.also_wanted().build(rig.device())?;
        let input = random_bits::<u8>(flags.len() * width, 1);
        let kept = twin(&Vec::from_iter(input.chunks(width)), &flags).concat();
        let (source, marks) = (rig.guarded(&input, 4)?, rig.guarded(&flags, 1)?);
        let scratch = rig.scratch(select.scratch())?;
        for (room, on_device) in [(2000, true), (500, true), (999, false), (0, true)] {
            let mut expected = vec![0xEE; room * width];
            let (output, count) = (rig.guarded(&expected, 8)?, rig.guarded(&[77, 77], 1)?);
            let given = AnyLen::new(rig, flags.len(), on_device)?;
            rig.run(|rec| {
                let (source, marks, output) = (source.slice, marks.slice, output.slice);
                select.record(rec, source, marks, output, count.slice, given.len, scratch.slice)
            })?;
            let (written, wanted) = (room.min(1000), 1000);
            expected[..written * width].copy_from_slice(&kept[..written * width]);
            let what = || format!("room for {room} of {width} bytes");
            same("the counts", &count.read()?, &[written as u32, wanted]).with_context(what)?;
            same("the output", &output.read()?, &expected).with_context(what)?;
        }
    }
    Ok(())
}

/// Selects indices, gathers by them and adds the result up, with no length known to the host.
/// Two of them share scratch, and `compute_barrier` is all that parts them.
fn the_count_is_a_device_length(rig: &Rig) -> Result<()> {
    let (len, device) = (30_001, rig.device());
    let select = Select::indices().max_len(len).build(device)?;
    let gather = Gather::values::<u64>().max_len(len).build(device)?;
    let reduce = Reduce::sum::<u64>().max_len(len).build(device)?;
    let input = random_bits::<u64>(len as usize, 1);
    let (source, marks) = (rig.gpu.upload(&input)?, rig.gpu.buffer(len)?);
    let (indices, kept) = (rig.gpu.buffer(len)?, rig.gpu.buffer(len)?);
    let (count, sum) = (rig.guarded(&[0], 1)?, rig.guarded(&[0], 0)?);
    let scratch = rig.scratch(Scratch::shared_by([select.scratch(), reduce.scratch()]))?;
    let mut commands = rig.record(|rec| {
        let (indices, all, some) = (indices.slice(), Len::Host(len), Len::Device(count.slice));
        select.record_indices(rec, marks.slice(), indices, count.slice, all, scratch.slice)?;
        rec.compute_barrier();
        gather.record(rec, source.slice(), indices, kept.slice(), some)?;
        rec.compute_barrier();
        reduce.record(rec, kept.slice(), sum.slice, some, scratch.slice)
    })?;
    for percent in [100, 0, 30] {
        let flags = flags(input.len(), percent);
        rig.gpu.write(marks.slice(), &flags)?;
        commands.submit()?;
        same("the sum", &sum.read()?, &[vkprim_suite::reduce::twin::sum(&twin(&input, &flags))])?;
    }
    Ok(())
}

fn gather_moves_parts_of_words(rig: &Rig) -> Result<()> {
    let probe = vkprim_suite::probe::Probe::new(rig)?;
    for (width, len, offset) in [(1, 1, 1), (1, 2051, 3), (2, 1025, 2), (3, 1500, 0), (4099, 3, 1)]
    {
        // Each width is a pipeline to compile.
        if rig.depth == Depth::Brief && width != 3 {
            continue;
        }
        let rig = &probe.rig;
        let gather =
            Gather::values::<u8>().width(width as u64).max_len(3000).build(rig.device())?;
        let input: Vec<u8> = (0..50 * width).map(|at| (at * 37 % 251) as u8).collect();
        let order: Vec<u32> = (0..len as u32 + 1).map(|at| at * 7 % 51).collect();
        let (source, indices) = (rig.guarded(&input, offset + 1)?, rig.guarded(&order, 0)?);
        let mut expected = vec![0xEE; (len + 1) * width];
        let output = rig.guarded(&expected, offset)?;
        let given = AnyLen::new(rig, len, offset % 2 == 1)?;
        rig.run(|rec| gather.record(rec, source.slice, indices.slice, output.slice, given.len))?;
        for (element, &index) in expected.chunks_mut(width).zip(&order[..len]) {
            element.copy_from_slice(
                input.chunks(width).nth(index as usize).unwrap_or(&vec![0; width]),
            );
        }
        same("gathered", &output.read()?, &expected)?;
    }
    if rig.depth > Depth::Brief {
        same("halves", &probe.rig.gpu.gather(&[7u16, 8, 9], &[2, 0, 2])?, &[9, 7, 9])?;
    }
    probe.take().map(drop)
}

fn gather_moves_elements_of_any_size(rig: &Rig) -> Result<()> {
    for (width, held, len) in [(1, 999, 2049), (3, 999, 700), (1500, 5, 7), (2, 0, 3), (1, 5, 0)] {
        let gather =
            Gather::values::<u32>().width(width as u64).max_len(3000).build(rig.device())?;
        let input = random_bits::<u32>(held * width, 1);
        let mut order: Vec<u32> = random_bits(len + 2, 2);
        order.iter_mut().skip(1).for_each(|index| *index %= held as u32 + 1);
        for on_device in [false, true] {
            let mut expected = random_bits::<u32>((len + 2) * width, 3);
            let (source, indices) = (rig.guarded(&input, 1)?, rig.guarded(&order, 2)?);
            let output = rig.guarded(&expected, 3)?;
            let given = AnyLen::new(rig, len, on_device)?;
            rig.run(|rec| {
                gather.record(rec, source.slice, indices.slice, output.slice, given.len)
            })?;
            for (element, &index) in expected.chunks_mut(width).zip(&order[..len]) {
                match input.chunks(width).nth(index as usize) {
                    Some(named) => element.copy_from_slice(named),
                    None => element.fill(0),
                }
            }
            same("gathered", &output.read()?, &expected)?;
        }
    }
    Ok(())
}

fn counts_become_indirect_commands(rig: &Rig) -> Result<()> {
    let rig = &rig.limited(|limits| limits.max_workgroups = 10)?;
    let check = |builder: IndirectBuilder, count: u32, expected: &[u32]| {
        let indirect = builder.max_len(1000).build(rig.device())?;
        let (count, output) = (rig.guarded(&[count], 1)?, rig.guarded(&[9; 6], 1)?);
        rig.run(|rec| indirect.record(rec, count.slice, output.slice))?;
        same("the command", &output.read()?, &[expected, &[9; 6][expected.len()..]].concat())
    };
    check(Indirect::dispatch(64), 0, &[0, 1, 1])?;
    check(Indirect::dispatch(64), 129, &[3, 1, 1])?;
    check(Indirect::dispatch(64), u32::MAX, &[8, 2, 1])?;
    check(Indirect::instances(4).first(2, 3), 2000, &[4, 1000, 2, 3])?;
    check(Indirect::vertices(6), 7, &[42, 1, 0, 0])?;
    check(Indirect::instances(36).indexed(-1).first(2, 3), 7, &[36, 7, 2, u32::MAX, 3])
}

fn the_cost_is_what_the_kernels_move(rig: &Rig) -> Result<()> {
    let probe = Probe::patient(rig, entry())?;
    let (rig, len) = (&probe.rig, 9 * TILE as u64 + 1);
    let select = Select::values::<u64>().max_len(len).build(rig.device())?;
    let gather = Gather::values::<u64>().max_len(len).build(rig.device())?;
    let indirect = Indirect::vertices(3).max_len(len).build(rig.device())?;
    let flags = flags(len as usize, 30);
    let kept = twin(&flags, &flags).len() as u64;
    let (marks, order) = (rig.gpu.upload(&flags)?, rig.gpu.upload(&vec![0; flags.len()])?);
    let (input, output) = (rig.gpu.buffer(len)?, rig.gpu.buffer(len)?);
    let (count, scratch) = (rig.gpu.buffer(1)?, rig.scratch(select.scratch())?);
    let (input, output, all) = (input.slice(), output.slice(), Len::Host(len));
    let data = ["source", "target", "flags", "count", "order"];
    check_cost_with_look_back(&probe, select.cost(len, kept), &data, |rec| {
        select.record(rec, input, marks.slice(), output, count.slice(), all, scratch.slice)
    })?;
    check_cost(&probe, gather.cost(len), &data, |rec| {
        gather.record(rec, input, order.slice(), output, all)
    })?;
    let command = |rec: &mut Recorder| indirect.record(rec, count.slice(), order.slice());
    check_cost(&probe, indirect.cost(), &data, command).map(drop)
}

fn bad_arguments_are_refused(rig: &Rig) -> Result<()> {
    let (gpu, device) = (&rig.gpu, rig.device());
    let of_width = |width| Select::values::<u8>().width(width).max_len(0).build(device);
    expect_error(of_width(0), "takes 0 bytes")?;
    expect_error(of_width(u64::MAX), "over the limit")?;
    expect_error(gpu.select(&[1u32], &[1, 1]), "1 elements but 2 flags")?;
    expect_error(gpu.gather(&[1u32], &[0, 1]), "index 1 is not within 1")?;
    expect_error(Gather::values::<u32>().width(0).max_len(1).build(device), "takes 0 bytes")?;
    expect_error(
        Gather::values::<u32>().width(u64::MAX).max_len(0).build(device),
        "over the limit",
    )?;
    expect_error(Indirect::dispatch(0).max_len(1).build(device), "must take an element")?;
    expect_error(Indirect::dispatch(1).indexed(0).max_len(1).build(device), "apply to draws")?;
    expect_error(Indirect::vertices(6).max_len(1 << 30).build(device), "over 32 bits")?;
    expect_error(Indirect::vertices(6).build(device), "call max_len")?;

    let select = Select::values::<u32>().max_len(9).build(device)?;
    let (buffer, scratch) = (gpu.buffer::<u32>(30)?, rig.scratch(select.scratch())?);
    let (input, free) = (buffer.slice(), buffer.slice().slice(10..)?);
    let run = |output, count| {
        rig.run(|rec| select.record(rec, input, input, output, count, Len::Host(9), scratch.slice))
    };
    expect_error(run(input, free), "overlap")?;
    expect_error(run(free, free), "overlap")?;
    expect_error(run(free.slice(..8)?, free), "output holds 8")?;
    expect_error(run(free, free.slice(..0)?), "count is empty")
}
