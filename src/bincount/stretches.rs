//! How the long runs of an input-order sum are cut over dispatches.

use crate::device::{Parameters, Result};

#[derive(Clone, Copy, Debug)]
pub(super) struct Stretches {
    /// The longest run that one invocation adds alone.
    pub short_run: u32,
    /// The fewest terms of a run that get a dispatch of their own.
    pub span: u32,
    /// The most stretches, unless one would then outgrow `longest`.
    most: u32,
    /// What one dispatch can add on a driver that cuts loops short.
    longest: u32,
}

impl Stretches {
    pub fn new(parameters: &Parameters) -> Result<Self> {
        // Adding a term takes one round of a loop, and fetching it a fraction of one.
        let budget = parameters.limits.loop_budget.map(|rounds| rounds / 2 + 1);
        let longest = budget.unwrap_or(1 << 30);
        Ok(Self {
            short_run: parameters.get("short_run", budget.map_or(1024, |_| 4096), 8, 4096)?,
            // Any device adds denormals in integers, which is slow and must not wake the watchdog.
            span: parameters.get("span", 1 << 19, 1024, longest)?,
            most: parameters.get("stretches", 512, 1, 1 << 16)?,
            longest,
        })
    }

    /// The dispatches for rows of up to `len`. Ignored values of a row stay in its bins, so no run
    /// is longer than a row.
    pub fn count(self, len: u32) -> u32 {
        if len <= self.short_run {
            return 0;
        }
        len.div_ceil(self.span).min(self.most).max(len.div_ceil(self.longest))
    }

    /// Those that look for the runs which reach `stretch`. As in `ordered_grids.comp`.
    pub fn workgroups(self, stretch: u32, len: u32, rows: u32) -> u32 {
        let spacing = self.short_run.max(stretch * self.span);
        if len > spacing { (len * rows).div_ceil(spacing) } else { 0 }
    }
}
