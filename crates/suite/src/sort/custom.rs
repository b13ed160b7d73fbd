//! Custom orderings, sound and unsound.

use std::cmp::Ordering;

use anyhow::{Result, ensure};
use vkprim::{Algorithm, Grade, ProfileEntry, Sort};

use super::keys::Pattern;
use super::operation::{Mode, Operation, Options, Shape};
use super::trial::Trial;
use super::twin::{Order, TwinKey, gather};
use crate::Depth::{Brief, Normal};
use crate::operators::{fickle, layered};
use crate::probe::Probe;
use crate::{Case, Rig, expect_error, same};

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("compare/custom/two_fields_sort_stably", Brief, two_fields),
        Case::new("compare/custom/nonsense_gives_a_permutation", Normal, nonsense),
        Case::new("compare/custom/only_quicksort_and_no_bits", Brief, refusals),
    ]
}

impl TwinKey for layered::Key {
    const EDGES: &[Self] = &[Self { layer: i32::MIN, depth: f32::INFINITY, tag: 0 }];

    fn compare(&self, other: &Self) -> Ordering {
        self.layer.cmp(&other.layer).then(other.depth.total_cmp(&self.depth))
    }

    fn encoded(self) -> u64 {
        self.layer.encoded() << 32 | (-self.depth).encoded()
    }

    fn from_low_bits(bits: u64) -> Self {
        Self {
            layer: (bits % 5) as i32 - 2,
            depth: (bits >> 8 & 63) as f32,
            tag: (bits >> 32) as u32,
        }
    }
}

fn two_fields(rig: &Rig) -> Result<()> {
    const LEN: usize = 2500;
    let trial = |mode, descending, shape| {
        let options = Options { shape, ..Order { descending, bits: None, range: None }.into() };
        // SAFETY: here and below, the orderings have no loops, arrays or optional features.
        let builders = unsafe { (Sort::by(layered::OPERATOR), Grade::by(layered::OPERATOR)) };
        Trial::of(
            rig,
            Operation::from_builders(rig.device(), builders, mode, &options, LEN)?,
            mode,
            options,
        )
    };
    let modes = if rig.depth == Brief { &[Mode::Pairs32][..] } else { &Mode::ALL };
    for (&mode, descending) in modes.iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let whole = trial(mode, descending, Shape::Whole)?;
        Pattern::ALL.iter().try_for_each(|pattern| whole.check(&pattern.keys(LEN), 5))?;
        let keys = Pattern::Random.keys(LEN);
        whole.check_device_lens(&keys, 0, &[0, 1, 1500])?;
        trial(mode, descending, Shape::Rows(700))?.check(&keys, 1)?;
        trial(mode, descending, Shape::Segments(4))?
            .check_segments(&keys, &[2, 2, 9, 2000, 2400])?;
    }
    Ok(())
}

fn nonsense(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    for (short, len) in [(8, 150u32), (512, 2500)] {
        let rig = probe.rig.tuned(ProfileEntry::new("quicksort").set("short", short))?;
        let sort = unsafe { Sort::by(fickle::OPERATOR) }
            .values::<u32>()
            .max_len(len.into())
            .build(rig.device())?;
        let (scratch, indices) = (rig.scratch(sort.scratch())?, (0..len).collect::<Vec<_>>());
        for (keep, set) in (0..4).map(|kind| (!0 >> 2, kind << 30)).chain([(!0, 0)]) {
            let input: Vec<u32> =
                Pattern::Random.keys::<u32>(len as usize).iter().map(|k| k & keep | set).collect();
            let (keys, values) = (rig.guarded(&input, 1)?, rig.guarded(&indices, 2)?);
            let all = vkprim::Len::Host(len.into());
            rig.run(|rec| sort.record_pairs(rec, keys.slice, values.slice, all, scratch.slice))?;
            let order = values.read()?;
            let mut sorted = order.clone();
            sorted.sort();
            ensure!(sorted == indices, "the values are no longer a permutation");
            same("keys", &keys.read()?, &gather(&input, &order))?;
            scratch.read()?;
        }
    }
    probe.take().map(drop)
}

fn refusals(rig: &Rig) -> Result<()> {
    let sort = || unsafe { Sort::by(layered::OPERATOR) }.max_len(10);
    expect_error(sort().algorithm(Algorithm::Radix).build(rig.device()), "only by quicksort")?;
    expect_error(sort().bits(0..8).build(rig.device()), "no bit range")
}
