//! Steps that the FFT's cases share.

use std::fmt::Debug;

use anyhow::{Context, Result};
use rayon::prelude::*;
use vkprim::fft::Uninitialized;
use vkprim::{Features, ProfileEntry};

use crate::{Guarded, Rig};

/// With passes of at most 16 points, so that short lengths take two and three of them.
pub fn with_short_passes(rig: &Rig) -> Result<Rig> {
    rig.tuned(ProfileEntry::new("fft.f32").set("longest_line", 16))
}

pub fn has_f64(rig: &Rig) -> bool {
    rig.device().features().contains(Features::FLOAT64)
}

/// Fills tables that start as garbage, between guards.
pub fn initialize<Operation>(
    rig: &Rig,
    built: &Uninitialized<Operation>,
) -> Result<(Operation, Guarded<u8>)> {
    let (tables, mut operation) = (rig.scratch(built.tables())?, None);
    rig.run(|rec| built.initialize(rec, tables.slice).map(|ready| operation = Some(ready)))?;
    Ok((operation.context("nothing was recorded")?, tables))
}

/// Checks every item on all cores, since compiling pipelines takes most of the time.
pub fn check_all<P: Debug + Sync>(
    items: &[P],
    check: impl Fn(&P) -> Result<()> + Sync,
) -> Result<()> {
    items.par_iter().try_for_each(|item| check(item).with_context(|| format!("{item:?}")))
}
