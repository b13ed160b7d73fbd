//! Views of one buffer side by side, and those that no operation can take.

use anyhow::Result;
use vkprim::{Len, Scan, Slice, Sort, testing};
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("views");
    vec![
        case("sort/keys_and_values_are_fields_of_one_struct", Depth::Normal, fields_of_one_struct),
        case("bad_ones_are_refused", Depth::Normal, bad_ones_are_refused),
    ]
}

fn fields_of_one_struct(rig: &Rig) -> Result<()> {
    const LEN: usize = 501;
    let sort = Sort::keys::<u32>().values::<u64>().max_len(LEN as u64);
    let sort = sort.build(&rig.device().strided())?;
    // A word that stays, a value of two words, and a key.
    let mut records = random_bits::<[u32; 4]>(LEN, 1);
    let (held, scratch) = (rig.guarded(&records, 1)?, rig.scratch(sort.scratch())?);
    let (values, keys) = (held.slice.field(4)?, held.slice.field(12)?);
    rig.run(|rec| sort.record_pairs(rec, keys, values, Len::Host(LEN as u64), scratch.slice))?;
    let mut sorted = records.clone();
    sorted.sort_by_key(|record| record[3]);
    records
        .iter_mut()
        .zip(&sorted)
        .for_each(|(record, from)| record[1..].copy_from_slice(&from[1..]));
    same("the records", &held.read()?, &records)?;
    same("the keys", &rig.gpu.read(keys)?, &Vec::from_iter(sorted.iter().map(|record| record[3])))
}

fn bad_ones_are_refused(rig: &Rig) -> Result<()> {
    let rig = &Rig { gpu: testing::never_edited(&rig.gpu), depth: rig.depth };
    let describe = || Scan::sum::<u32>().max_len(9);
    let (plain, strided) =
        (describe().build(rig.device())?, describe().build(&rig.device().strided())?);
    let (structs, output) = (rig.output::<[u32; 3]>(9, 0)?, rig.output(9, 0)?);
    let (structs, output, scratch) = (structs.slice, output.slice, rig.gpu.buffer(1 << 16)?);
    let record = |scan: &Scan<u32>, input, output, scratch| {
        rig.record(|rec| scan.record(rec, input, output, Len::Host(9), scratch))
    };
    let (field, scratch) = (structs.field::<u32>(4)?, scratch.slice());
    record(&strided, field, structs.field(8)?, scratch)?;
    expect_error(record(&plain, field, output, scratch), "Device::strided()")?;
    expect_error(record(&strided, field, structs.cast(), scratch), "overlap")?;
    expect_error(record(&strided, structs.field(2)?, output, scratch), "from byte")?;
    expect_error(
        record(&strided, field, output, scratch.padded_rows(512, 1024)?),
        "scratch cannot be",
    )?;
    expect_error(structs.field::<u64>(8), "does not fit an element of 12")?;
    expect_error(output.padded_rows(4, 3), "does not fit a pitch of 3")?;
    expect_error(rig.gpu.write(field, &[0; 9]), "strided view")?;

    let small = rig.with_bindings_of(32)?;
    for cause in ["over the limit of 32", "maxStorageBufferRange", "Features::DEVICE_ADDRESS"] {
        expect_error(describe().build(small.device()), cause)?;
    }
    expect_error(small.device().addressed(), "bufferDeviceAddress")?;
    if rig.device().addressed().is_ok() {
        // SAFETY: nothing is submitted.
        let bare =
            unsafe { Slice::from_address(testing::address_of(&rig.gpu, structs.bytes()), 9) };
        expect_error(record(&plain, bare, output, scratch), "Device::addressed()")?;
    }
    Ok(())
}
