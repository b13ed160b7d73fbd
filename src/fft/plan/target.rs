//! What the planner knows of a device.

use super::tuning::FftTuning;
use crate::device::{Device, Result};

/// A device's limits and tuning, and the precision that a plan is made for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub shared_bytes: u64,
    pub max_invocations: u64,
    pub binding_bytes: u64,
    /// As in `Limits`.
    pub invocation_registers: Option<u64>,
    pub workgroup_registers: Option<u64>,
    /// The size of one real number.
    pub real_bytes: u64,
    pub tuning: FftTuning,
}

impl Target {
    /// A profile's `up_to` bounds the longest transformed axis.
    pub fn of(device: &Device, real_bytes: u64, longest_axis: u64) -> Result<Self> {
        let class = if real_bytes == 8 { "fft.f64" } else { "fft.f32" };
        let limits = device.limits();
        Ok(Self {
            shared_bytes: limits.shared_bytes.into(),
            max_invocations: limits.max_invocations.into(),
            binding_bytes: device.max_array_bytes(),
            invocation_registers: limits.invocation_registers.map(u64::from),
            workgroup_registers: limits.workgroup_registers.map(u64::from),
            real_bytes,
            tuning: device.tuned(class, longest_axis, FftTuning::from_entry)?,
        })
    }

    /// What `plan` makes of this target. The tuning is only a preference, so where its passes are
    /// too short for any plan, they grow until there is one.
    pub fn relaxing<T>(&self, plan: impl Fn(&Self) -> Result<T>) -> Result<T> {
        let (mut target, usual) = (*self, FftTuning::DEFAULT);
        loop {
            let planned = plan(&target);
            let (longest_line, tuning) = (target.longest_line(), &mut target.tuning);
            let line_is_tuned = u64::from(tuning.longest_line) == longest_line;
            match planned {
                Err(_) if line_is_tuned && tuning.longest_line < usual.longest_line => {
                    tuning.longest_line *= 2;
                }
                Err(_) if tuning.max_invocations < usual.max_invocations => {
                    tuning.max_invocations *= 2;
                }
                _ => return planned,
            }
        }
    }

    pub fn complex_bytes(&self) -> u64 {
        2 * self.real_bytes
    }

    pub fn invocations(&self) -> u64 {
        self.max_invocations.min(self.tuning.max_invocations.into())
    }

    /// The real numbers that fit an invocation's registers in a workgroup of this size, on a device
    /// that has few.
    pub fn reals_in_registers(&self, invocations: u64) -> Option<u64> {
        /// An Adreno gives registers to so many invocations at once.
        const GROUP: u64 = 128;
        let share = |all| all / invocations.next_multiple_of(GROUP);
        let own = self.invocation_registers?.min(self.workgroup_registers.map_or(u64::MAX, share));
        Some(own * 4 / self.real_bytes)
    }

    /// The shared memory left for the exchange, once the array that is not used has its one slot,
    /// and `hidden_zero` its word.
    pub fn exchange_bytes(&self) -> u64 {
        self.shared_bytes.saturating_sub(2 * self.complex_bytes())
    }

    /// Whether so many points are exchanged whole, and not their two parts in turn.
    pub fn exchanges_whole(&self, points: u64) -> bool {
        let room = self.exchange_bytes().min(self.tuning.whole_bytes.into());
        (points + points / 16) * self.complex_bytes() <= room
    }

    /// The most points in a tile: their real parts must fit shared memory with some padding, and
    /// the whole points the registers.
    pub fn tile_points(&self) -> u64 {
        const MOST_HELD: u64 = 24;
        let exchanged = self.exchange_bytes() / self.real_bytes * 15 / 16;
        exchanged.min(self.invocations() * MOST_HELD)
    }

    /// The longest line of one pass.
    pub fn longest_line(&self) -> u64 {
        self.tile_points().min(self.tuning.longest_line.into())
    }

    /// The lines of `len` points that a tile takes when its lanes run across them: enough for
    /// whole runs of memory, as far as they fit, and a power of two so that runs stay aligned.
    pub fn lines_across(&self, len: u64, element_bytes: u64) -> u64 {
        let fitting = |points: u64| 1 << (points / len).max(1).ilog2();
        let for_run = |bytes: u64| (bytes / element_bytes).max(1).next_power_of_two();
        let wanted = for_run(self.tuning.run_bytes.into());
        let comfortable: u64 = fitting(self.tuning.wide_tile.into());
        // A larger tile costs occupancy, but less than a run below 64 bytes costs bandwidth.
        wanted.min(comfortable.max(for_run(64))).min(fitting(self.tile_points()))
    }
}
