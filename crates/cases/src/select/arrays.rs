//! A gather of several arrays by one order.

use anyhow::{Context, Result};
use vkprim::{Gather, Len};
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::numbers::{AnyLen, random_bits};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

const HELD: usize = 700;
const LEN: usize = 3001;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("select/gather_of_arrays");
    vec![
        case("three_take_one_dispatch", Depth::Brief, |rig| check(rig, &[12, 4, 16], 1)),
        case("of_any_sizes", Depth::Normal, |rig| check(rig, &[8, 1, 4, 6, 200], 3)),
        case("bad_arguments_are_refused", Depth::Normal, bad_arguments),
    ]
}

fn check(rig: &Rig, sizes: &[u64], dispatches: u32) -> Result<()> {
    // So few workgroups that each takes several turns.
    let probe = Probe::new(&rig.limited(|limits| limits.max_workgroups = 10)?)?;
    let rig = &probe.rig;
    let gather = Gather::arrays(sizes).max_len(LEN as u64).build(rig.device())?;
    same("dispatches", &[gather.cost(LEN as u64).dispatches], &[dispatches])?;
    // Some are past the inputs.
    let order =
        Vec::from_iter(random_bits::<u32>(LEN, 1).iter().map(|bits| bits % (HELD as u32 + 9)));
    let indices = rig.guarded(&order, 1)?;
    let array = |&size: &u64| {
        let (size, elements) = (size as usize, random_bits::<u8>(HELD * size as usize, size));
        Ok((size, rig.guarded(&elements, size)?, rig.output(LEN * size, size)?, elements))
    };
    let arrays = sizes.iter().map(array).collect::<Result<Vec<_>>>()?;
    let slices = Vec::from_iter(arrays.iter().map(|(_, from, to, _)| (from.slice, to.slice)));
    for (len, on_device) in [(LEN, false), (LEN - 5, true), (0, true)] {
        let given = AnyLen::new(rig, len, on_device)?;
        rig.run(|rec| gather.record_arrays(rec, &slices, indices.slice, given.len))?;
        for (size, _, output, elements) in &arrays {
            let named = |&index: &u32| {
                elements.chunks(*size).nth(index as usize).map_or(vec![0; *size], <[u8]>::to_vec)
            };
            let expected = Vec::from_iter(order[..len].iter().flat_map(named));
            output.holds("the elements", &expected).with_context(|| format!("of {size} bytes"))?;
        }
    }
    probe.take().map(drop)
}

fn bad_arguments(rig: &Rig) -> Result<()> {
    let build = |sizes| Gather::arrays(sizes).max_len(2).build(rig.device());
    expect_error(build(&[4; 9]), "8 arrays at most")?;
    expect_error(build(&[4, 0]), "0 bytes")?;
    let (gather, order) = (build(&[4, 4])?, rig.guarded(&[0, 1], 0)?);
    let (input, output) = (rig.output(8, 0)?, rig.output(8, 0)?);
    let record = |arrays: &[_]| {
        rig.record(|rec| gather.record_arrays(rec, arrays, order.slice, Len::Host(2)))
    };
    expect_error(record(&[(input.slice, output.slice)]), "built for 2 arrays but was given 1")?;
    expect_error(record(&[(input.slice, output.slice); 2]), "overlap")
}
