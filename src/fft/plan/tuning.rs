//! The numbers that a profile may set for the classes `fft.f32` and `fft.f64`.

use std::ops::RangeInclusive;

use crate::device::{ProfileEntry, Result};

/// Preferences that shape each pass. `docs/tuning-parameters.md` describes them. Any values
/// within their ranges give a valid plan on any device, since its limits come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FftTuning {
    pub max_radix: u32,
    pub points: u32,
    pub invocations: u32,
    pub max_invocations: u32,
    pub longest_line: u32,
    pub run_bytes: u32,
    pub wide_tile: u32,
    pub shortest_run: u32,
    pub whole_bytes: u32,
    pub twiddle_step: u32,
}

impl FftTuning {
    pub const DEFAULT: Self = Self {
        max_radix: 16,
        points: 16,
        invocations: 128,
        max_invocations: 512,
        longest_line: 8192,
        run_bytes: 128,
        wide_tile: 4096,
        shortest_run: 32,
        whole_bytes: 1 << 16,
        twiddle_step: 0,
    };

    pub(super) fn from_entry(entry: Option<&ProfileEntry>) -> Result<Self> {
        let mut tuning = Self::DEFAULT;
        let Some(entry) = entry else { return Ok(tuning) };
        let parameters: [(&str, &mut u32, RangeInclusive<u32>); 10] = [
            ("max_radix", &mut tuning.max_radix, 4..=32),
            ("points", &mut tuning.points, 4..=32),
            ("invocations", &mut tuning.invocations, 16..=1024),
            ("max_invocations", &mut tuning.max_invocations, 64..=1024),
            ("longest_line", &mut tuning.longest_line, 16..=16384),
            ("run_bytes", &mut tuning.run_bytes, 8..=512),
            ("wide_tile", &mut tuning.wide_tile, 1..=16384),
            ("shortest_run", &mut tuning.shortest_run, 0..=512),
            ("whole_bytes", &mut tuning.whole_bytes, 0..=1 << 20),
            ("twiddle_step", &mut tuning.twiddle_step, 0..=8),
        ];
        entry.allow_only(&parameters.each_ref().map(|parameter| parameter.0))?;
        for (name, value, range) in parameters {
            *value = entry.get(name)?.unwrap_or(*value);
            if !range.contains(value) {
                return Err(entry.illegal(format_args!("{name} must be in {range:?}")));
            }
        }
        Ok(tuning)
    }
}
