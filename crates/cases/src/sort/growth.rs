//! A sort that is built for many keys sorts a few in the scratch of a few.

use anyhow::{Result, ensure};
use vkprim::Algorithm;
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::{Mode, Options, Shape};
use vkprim_suite::{Case, Depth, Rig};

use super::trial::{TILED, Trial, forced};
use crate::growth::{LEN, MAX_LEN};

pub fn cases() -> Vec<Case> {
    const NAME: &str = "scratch_follows_the_length";
    let case = |name: &str, algorithm, shape| {
        let options = Options { algorithm, shape, ..Options::default() };
        Case::new(format!("sort/{name}/{NAME}"), Depth::Normal, move |rig| check(rig, &options))
    };
    let mut all = forced(NAME, Depth::Normal, &TILED, |rig, _| check(rig, &Options::default()));
    all.extend([
        case("rows", Algorithm::Radix, Shape::Rows(4000)),
        case("segments", Algorithm::Radix, Shape::Segments(1000)),
        case("quicksort", Algorithm::Quicksort, Shape::Rows(4000)),
    ]);
    all
}

fn check(rig: &Rig, options: &Options) -> Result<()> {
    let mut trial = Trial::<u32>::new(rig, Mode::Pairs32, options.clone(), MAX_LEN as usize / 4)?;
    let needed = (trial.operation.scratch_for)(LEN as u64);
    ensure!(needed.size < trial.operation.scratch.size / 20, "{LEN} keys need {needed:?}");
    trial.scratch = rig.scratch(needed)?;
    let keys = Pattern::Random.keys(LEN);
    if matches!(options.shape, Shape::Segments(_)) {
        // As many long segments as the keys allow.
        return trial.check_segments(&keys, &[0, 2305, 4610, 6915, 9220, 9300, LEN as u32]);
    }
    trial.check(&keys, 1)?;
    trial.check_device_lens(&keys, 0, &[LEN + 1])
}
