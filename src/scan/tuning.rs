//! The shape of a tile, and look-back's parameters.

use crate::{Device, ProfileEntry, Result};

/// A profile entry's parameters, each with its default and legal range.
pub(crate) struct Parameters<'a> {
    device: &'a Device,
    entry: Option<&'a ProfileEntry>,
}

impl<'a> Parameters<'a> {
    pub fn new(
        device: &'a Device,
        entry: Option<&'a ProfileEntry>,
        known: &[&str],
    ) -> Result<Self> {
        entry.map_or(Ok(()), |entry| entry.allow_only(known))?;
        Ok(Self { device, entry })
    }

    /// The default is brought into the range; an entry's value outside it is an error.
    pub fn get(&self, name: &str, default: u32, least: u32, most: u32) -> Result<u32> {
        let Some((entry, value)) = self.given(name)? else {
            return Ok(default.min(most).max(least));
        };
        if !(least..=most).contains(&value) {
            return Err(entry.illegal(format_args!("{name} must be {least} to {most} here")));
        }
        Ok(value)
    }

    /// A power of two that holds whole subgroups, and whose invocations can each have
    /// `shared_bytes` of shared memory.
    pub fn workgroup(&self, default: u32, shared_bytes: u32) -> Result<u32> {
        let limits = self.device.limits();
        let most = limits.max_invocations.min(limits.shared_bytes / shared_bytes.max(1)).max(1);
        let most = 1 << most.min(1024).ilog2();
        self.power_of_two("workgroup", default, limits.max_lanes.max(32).min(most), most)
    }

    pub fn power_of_two(&self, name: &str, default: u32, least: u32, most: u32) -> Result<u32> {
        let value = self.get(name, default, least, most)?;
        match self.entry {
            Some(entry) if !value.is_power_of_two() => {
                Err(entry.illegal(format_args!("{name} must be a power of two")))
            }
            _ => Ok(value),
        }
    }

    pub fn look_back(&self, workgroup: u32) -> Result<LookBack> {
        // Each lane of a subgroup may spin in turn, and all of it counts against the budget.
        let most_spins = self.device.limits().loop_budget.map_or(1 << 16, |budget| budget / 64);
        Ok(LookBack {
            window: self.get("window", 32, 1, workgroup)?,
            spins: self.get("spins", 1000, 0, most_spins)?,
        })
    }

    fn given(&self, name: &str) -> Result<Option<(&ProfileEntry, u32)>> {
        let value = self.entry.map(|entry| entry.get(name)).transpose()?;
        Ok(self.entry.zip(value.flatten()))
    }
}

/// The constants of `look_back.glsl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LookBack {
    pub window: u32,
    pub spins: u32,
}

impl LookBack {
    /// The least status traffic: clearing, taking a tile, publishing twice, and one window's polls.
    pub fn status_bytes(self, tiles: u64, entry_words: u32) -> u64 {
        let ramp = tiles.min(self.window.into());
        let polls = ramp * (ramp - 1) / 2 + (tiles - ramp) * u64::from(self.window);
        4 * (tiles + (3 * tiles + 1 + polls) * u64::from(entry_words))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub workgroup: u32,
    pub rows: u32,
    pub look_back: LookBack,
    /// Whether to take one pass where the operator allows it.
    pub sweep: bool,
}

impl Tuning {
    pub fn new(device: &Device, class: &str, len: u64, result_bytes: u32) -> Result<Self> {
        device.tuned(class, len, |entry| {
            let known = ["workgroup", "rows", "window", "spins", "sweep"];
            let parameters = Parameters::new(device, entry, &known)?;
            // A workgroup scan and a workgroup reduce, and what subgroups exchange.
            let workgroup = parameters.workgroup(256, 2 * result_bytes + result_bytes / 16 + 12)?;
            Ok(Self {
                workgroup,
                rows: parameters.get("rows", 4, 1, 32)?,
                look_back: parameters.look_back(workgroup)?,
                sweep: parameters.get("sweep", 1, 0, 1)? == 1,
            })
        })
    }
}
