//! A scan's tuning.

use crate::device::{Device, Limits, Parameters, Result};
use crate::tile::LookBack;

/// What a built-in operator keeps in shared memory besides its quads' sums. For each invocation, a
/// workgroup scan and a workgroup reduce; and for look-back, the tile and a window of 32 parts.
const BUILT_IN_BYTES: u32 = 17;
const LOOK_BACK_BYTES: u32 = 16 + 32 * 16;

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
            let known = [&["workgroup", "rows", "sweep"][..], &LookBack::PARAMETERS].concat();
            let parameters = Parameters::new(device, entry, &known)?;
            let workgroup = parameters.workgroup(256, shared_bytes(result_bytes))?;
            Ok(Self {
                workgroup,
                rows: parameters.get("rows", 4, 1, 32)?,
                look_back: LookBack::new(&parameters, workgroup)?,
                sweep: parameters.get("sweep", 1, 0, 1)? == 1,
            })
        })
    }

    /// With no more rows than shared memory holds where subgroups are emulated. `row_prefix.glsl`
    /// then keeps a sum there for each quad, at an odd pitch.
    pub fn fitting_quads(self, limits: &Limits, sum_bytes: u32) -> Self {
        if !limits.emulated_subgroups {
            return self;
        }
        let each = limits.shared_bytes.saturating_sub(LOOK_BACK_BYTES) / self.workgroup;
        let most_pitch = (each.saturating_sub(BUILT_IN_BYTES) / sum_bytes).saturating_sub(1) | 1;
        Self { rows: self.rows.min(most_pitch), ..self }
    }

    /// Whether a custom operator's results pass through shared memory. One that fills a 32-byte
    /// sector gains nothing by it. Half of the shared memory is left for a second workgroup.
    pub fn stages(&self, limits: &Limits, result_bytes: u32) -> bool {
        let results = self.workgroup * (self.rows | 1) + self.workgroup / 16 * 17;
        result_bytes < 32 && results * result_bytes <= limits.shared_bytes / 2
    }
}

/// For each invocation: a workgroup scan and a workgroup reduce, and what subgroups exchange.
fn shared_bytes(result_bytes: u32) -> u32 {
    2 * result_bytes + result_bytes / 16 + 12
}
