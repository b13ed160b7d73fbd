//! Wrong arguments and profiles get an error, and record nothing.

use anyhow::{Result, ensure};
use vkprim::{Grade, Len, ProfileEntry, Sort, testing};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::Mode;
use vkprim_suite::sort::twin::Order;
use vkprim_suite::{Case, Rig, expect_error};

use super::trial::{STRATEGIES, Trial, capacity, forced, forcing};

pub fn cases() -> Vec<Case> {
    let mut all = forced("bad_arguments_record_nothing", Normal, &STRATEGIES, bad_arguments);
    all.extend(forced("one_operation_serves_several_threads", Normal, &["one-sweep"], threads));
    all.push(Case::new("sort/default/bad_descriptions_are_refused", Brief, bad_descriptions));
    all.push(Case::new("sort/default/illegal_tuning_is_refused", Brief, illegal_tuning));
    all
}

fn bad_arguments(rig: &Rig, strategy: &str) -> Result<()> {
    let most = capacity::<u32>(strategy) as u64;
    let sort = Sort::keys::<u32>().values::<u32>().max_len(most).build(rig.device())?;
    let (words, room) =
        (rig.gpu.buffer::<u32>(4 * most)?, rig.gpu.buffer::<u8>(sort.scratch().size + 256)?);
    let (keys, values, scratch) =
        (words.slice().slice(..2 * most)?, words.slice().slice(2 * most..)?, room.slice());
    let nothing = testing::trace(&rig.record(|_| Ok(()))?).len();
    let refused = |keys, values, len, scratch, cause| {
        let mut outcome = Ok(());
        let commands = rig.record(|rec| {
            outcome = sort.record_pairs(rec, keys, values, len, scratch);
            Ok(())
        })?;
        ensure!(testing::trace(&commands).len() == nothing, "commands were left after `{cause}`");
        expect_error(outcome, cause)
    };
    let some = Len::Host(100);
    refused(keys, values, Len::Host(most + 1), scratch, "raise max_len")?;
    refused(keys.slice(..99)?, values, some, scratch, "keys holds 99")?;
    refused(keys, values.slice(..99)?, some, scratch, "values holds 99")?;
    refused(keys, keys.slice(99..)?, some, scratch, "overlap")?;
    refused(scratch.cast(), values, Len::Host(4), scratch, "overlap")?;
    refused(keys, values, Len::Device(keys), scratch, "the device length")?;
    refused(keys, values, Len::Device(keys.slice(..0)?), scratch, "slice is empty")?;
    refused(keys, values, some, scratch.slice(..8)?, "scratch holds 8 bytes")?;
    refused(keys, values, some, scratch.slice(4..)?, "scratch starts at byte 4")?;
    // Found only at a later dispatch of the chain.
    refused(keys, values.bytes().slice(2..)?.cast(), some, scratch, "not a multiple of 4")
}

fn threads(rig: &Rig, strategy: &str) -> Result<()> {
    let trial = Trial::<u32>::new(rig, Mode::Pairs32, Order::default(), capacity::<u32>(strategy))?;
    let frame = |len: usize| {
        let (loaded, scratch) =
            (trial.load(&Pattern::Random.keys(len), 0)?, rig.scratch(trial.operation.scratch)?);
        rig.run(|rec| {
            (trial.operation.record)(
                rec,
                loaded.slices(),
                Len::Host(len as u64).into(),
                scratch.slice,
            )
        })?;
        trial.verify(&loaded, len)
    };
    std::thread::scope(|scope| {
        let threads = [9000, 9001, 9002, 9003].map(|len| scope.spawn(move || frame(len)));
        threads
            .into_iter()
            .try_for_each(|t| t.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn bad_descriptions(rig: &Rig) -> Result<()> {
    let (device, sort) = (rig.device(), || Sort::keys::<u32>().max_len(10));
    let backwards = std::ops::Range { start: 9, end: 8 };
    expect_error(Sort::keys::<u32>().build(device), "call max_len")?;
    expect_error(sort().bits(0..33).build(device), "bits 0..33")?;
    expect_error(sort().bits(backwards).build(device), "bits 9..8")?;
    expect_error(sort().values::<[u32; 3]>().build(device), "4 or 8 bytes, not 12")?;
    expect_error(sort().max_len(u64::MAX).build(device), "over the limit")?;
    let over = device.max_slice_bytes() / 8 + 1;
    expect_error(Grade::keys::<f64>().max_len(over).build(device), "over the limit")?;
    expect_error(sort().values::<u64>().max_len(over).build(device), "values would take")?;
    let few = rig.limited(|limits| limits.max_workgroups = 2)?;
    expect_error(sort().max_len(1 << 20).build(few.device()), "workgroups are needed")?;
    expect_error(rig.gpu.sorting().bits(0..9).keys(&[1u8]), "0..8")?;
    expect_error(rig.gpu.sorting().pairs(&[1u32], &[1u32, 2]), "1 keys but 2 values")
}

fn illegal_tuning(rig: &Rig) -> Result<()> {
    let entry = |name, value: &str| ProfileEntry::new("sort").set(name, value);
    for (entry, cause) in [
        (entry("wrokgroup", "128"), "wrokgroup is not one of"),
        (entry("workgroup", "many"), "workgroup cannot be many"),
        (entry("workgroup", "0"), "workgroup must be"),
        (entry("workgroup", "4294967295"), "workgroup must be"),
        (entry("keys", "0"), "keys must be"),
        (entry("keys", "4294967295"), "keys must be"),
        (entry("keys", "129").set("workgroup", 128), "shared memory"),
        (entry("digit_bits", "11"), "digit_bits must be 8 to 9"),
        (entry("poll", "0"), "poll must be"),
        (entry("spin", "4294967295"), "spin must be"),
        (entry("ranking", "luck"), "ranking must be"),
        (forcing("bubble"), "strategy must be"),
        (forcing("one-workgroup"), "one workgroup cannot hold"),
    ] {
        let rig = rig.tuned(entry)?.limited(|limits| limits.shared_bytes = 16 << 10)?;
        expect_error(Sort::keys::<u32>().max_len(1 << 20).build(rig.device()), cause)?;
    }
    // These fit, and would take a driver minutes to compile.
    let rig = rig.tuned(ProfileEntry::new("subgroups").set("emulate", 16))?;
    let rig = rig.tuned(entry("keys", "65").set("workgroup", 48).set("ranking", "atomics"))?;
    expect_error(Sort::keys::<u32>().max_len(10).build(rig.device()), "at most 33 compile")
}
