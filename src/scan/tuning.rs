//! A scan's tuning.

use crate::device::{Device, Limits, Parameters, Result};
use crate::tile::LookBack;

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
