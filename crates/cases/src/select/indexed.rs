//! Cases for scatter, and for the rows and wide indices that it shares with gather.

use anyhow::{Context, Result};
use vkprim::{ElementIndex, Gather, Len, Scatter, TopK};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::numbers::{AnyLen, random_bits};
use vkprim_suite::{Case, Rig, expect_error, same};

use crate::scan::check_cost;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("select");
    vec![
        case("in_a_scatter_the_last_of_equal_indices_wins", Brief, |rig| {
            check::<u32>(rig, Form { bytes: 12, rows: None }, &[7, u32::MAX])
        }),
        case("indices_may_be_wide_and_count_from_their_row", Brief, |rig| {
            check::<i64>(rig, Form { bytes: 3, rows: Some((7, 5)) }, &[-1, 1 << 32, 5])
        }),
        case("gather_and_scatter_take_any_element", Normal, |rig| {
            check::<u64>(rig, Form { bytes: 4, rows: None }, &[1 << 32, u64::MAX])?;
            check::<u32>(rig, Form { bytes: 1, rows: None }, &[u32::MAX])?;
            check::<u32>(rig, Form { bytes: 14, rows: None }, &[999])?;
            check::<u32>(rig, Form { bytes: 4100, rows: Some((3, 9)) }, &[9])
        }),
        case("a_scatter_undoes_a_gather_by_a_grade_of_rows", Normal, round_trip),
        case("a_scatter_costs_what_its_kernels_move", Normal, cost),
        case("bad_indices_and_rows_are_refused", Normal, refusals),
    ]
}

#[derive(Clone, Copy, Debug)]
struct Form {
    /// Of an element.
    bytes: usize,
    /// The indices in a row, and the elements that they name.
    rows: Option<(usize, usize)>,
}

/// Gathers and scatters by random indices, among which are the `odd` ones.
fn check<I: ElementIndex + From<u32>>(rig: &Rig, form: Form, odd: &[I]) -> Result<()> {
    let (probe, Form { bytes, rows }) = (Probe::new(rig)?, form);
    let (rig, len) = (&probe.rig, if bytes > 1000 { 20 } else { 2500 });
    let (row_len, named_row_len) = rows.unwrap_or((len + 2, 999));
    // The last rows of the indices name a row that is cut short, and then none.
    let named_len = if rows.is_some() { (len / row_len - 1) * named_row_len - 2 } else { 999 };
    let random = random_bits::<u32>(len + 2, 1).into_iter();
    let mut order = Vec::from_iter(random.map(|bits| I::from(bits % named_row_len as u32)));
    order[3..][..odd.len()].copy_from_slice(odd);
    let named_by = |which: usize| {
        let index = usize::try_from(order[which].into()).ok().filter(|&at| at < named_row_len);
        index.map(|index| which / row_len * named_row_len + index).filter(|&at| at < named_len)
    };
    let all_bytes = |len: usize, seed| -> Vec<u8> {
        random_bits::<u32>(len * bytes, seed).into_iter().map(|bits| bits as u8).collect()
    };
    let (named, listed) = (all_bytes(named_len, 2), all_bytes(len + 2, 3));
    let (mut gathered, mut scattered) = (listed.clone(), named.clone());
    gathered[..len * bytes].fill(0);
    for (which, place) in (0..len).filter_map(|which| Some((which, named_by(which)?))) {
        let [own, other] = [which, place].map(|at| at * bytes..(at + 1) * bytes);
        gathered[own.clone()].copy_from_slice(&named[other.clone()]);
        scattered[other].copy_from_slice(&listed[own]);
    }

    let mut gather = Gather::values::<u8>().index_type::<I>().width(bytes as u64);
    let mut scatter = Scatter::values::<u8>().index_type::<I>().width(bytes as u64);
    if rows.is_some() {
        gather = gather.row_len(row_len as u64).input_row_len(named_row_len as u64);
        scatter = scatter.row_len(row_len as u64).output_row_len(named_row_len as u64);
    }
    let gather = gather.max_len(3000).build(rig.device())?;
    let scatter = scatter.max_len(3000).build(rig.device())?;
    let scratch = rig.scratch(scatter.scratch())?;
    let (order, offset) = (rig.guarded(&order, 1)?, if bytes % 4 == 0 { 4 } else { 1 });
    for on_device in [false, true] {
        let (given, what) = (AnyLen::new(rig, len, on_device)?, || format!("{form:?}"));
        let (from, to) = (rig.guarded(&named, offset)?, rig.guarded(&listed, 3 * offset)?);
        rig.run(|rec| gather.record(rec, from.slice, order.slice, to.slice, given.len))?;
        same("gathered", &to.read()?, &gathered).with_context(what)?;
        let (from, to) = (rig.guarded(&listed, offset)?, rig.guarded(&named, 3 * offset)?);
        rig.run(|rec| {
            scatter.record(rec, from.slice, order.slice, to.slice, given.len, scratch.slice)
        })?;
        same("scattered", &to.read()?, &scattered).with_context(what)?;
    }
    scratch.read()?;
    probe.take().map(drop)
}

fn round_trip(rig: &Rig) -> Result<()> {
    let (gpu, keys) = (&rig.gpu, random_bits::<u32>(1000, 1));
    let order = gpu.sorting().row_len(30).grade(&keys)?;
    let sorted = gpu.gather_with(Gather::values().row_len(30), &keys, &order)?;
    same("the sorted rows", &sorted, &gpu.sorting().row_len(30).keys(&keys)?)?;
    let mut back = vec![0; keys.len()];
    gpu.scatter(Scatter::values().row_len(30).distinct(), &sorted, &order, &mut back)?;
    same("the keys", &back, &keys)?;
    let (best, indices) = gpu.top_k(TopK::largest(3).row_len(25), &keys)?;
    let gather = Gather::values().row_len(3).input_row_len(25);
    same("the best keys", &gpu.gather_with(gather, &keys, &indices)?, &best)
}

fn cost(rig: &Rig) -> Result<()> {
    const LEN: u64 = 3000;
    let probe = Probe::new(rig)?;
    let (rig, order) = (&probe.rig, Vec::from_iter((0..LEN).rev()));
    let (input, order) = (rig.guarded(&order, 0)?, rig.guarded(&order, 1)?);
    let output = rig.guarded(&[0; LEN as usize], 0)?;
    let describe = || Scatter::values::<u64>().index_type::<u64>().max_len(LEN);
    for scatter in [describe(), describe().distinct()] {
        let scatter = scatter.build(rig.device())?;
        let (scratch, len) = (rig.scratch(scatter.scratch())?, Len::Host(LEN));
        check_cost(&probe, scatter.cost(LEN), &["source", "order", "target"], |rec| {
            scatter.record(rec, input.slice, order.slice, output.slice, len, scratch.slice)
        })?;
    }
    Ok(())
}

fn refusals(rig: &Rig) -> Result<()> {
    let (gpu, device) = (&rig.gpu, rig.device());
    let (gather, scatter) = (Gather::values::<u32>, Scatter::values::<u32>);
    expect_error(gather().input_row_len(2).max_len(9).build(device), "needs row_len")?;
    expect_error(gather().row_len(0).max_len(9).build(device), "at least one index")?;
    let empty_rows = scatter().row_len(2).output_row_len(0).max_len(9);
    expect_error(empty_rows.build(device), "at least one element")?;
    let wide = gather().index_type::<i64>();
    expect_error(gpu.gather_with(wide, &[5, 6], &[-1]), "index -1 is not within 2 elements")?;
    let in_rows = gpu.gather_with(gather().row_len(2), &[5, 6, 7], &[1, 0, 1]);
    expect_error(in_rows, "index 1 is not within 1 elements of row 1")?;
    expect_error(gpu.scatter(scatter(), &[5], &[0, 1], &mut [0; 2]), "2 indices take 2 values")?;
    expect_error(gpu.scatter(scatter(), &[5], &[2], &mut [0; 2]), "index 2 is not within 2")?;

    let scatter = scatter().max_len(2).build(device)?;
    let (short, long) = (rig.guarded(&[0; 2], 0)?, rig.guarded(&[0; 3], 0)?);
    let scratch = rig.scratch(scatter.scratch())?;
    let run = |output| {
        rig.run(|rec| {
            scatter.record(rec, short.slice, short.slice, output, Len::Host(2), scratch.slice)
        })
    };
    expect_error(run(long.slice), "raise max_output_len")?;
    expect_error(run(short.slice), "overlap")
}
