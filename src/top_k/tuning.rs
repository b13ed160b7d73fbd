//! The tuning of a top-k of long rows.

use crate::device::{Device, Parameters, Result};
use crate::tile::LookBack;

/// Of shared memory for each invocation, besides the histogram.
const SHARED_BYTES: u32 = 24;
/// Three passes take a 32-bit key. Rows shorter than `LONG_ROW` would spend more on such histograms
/// than a fourth pass costs.
const WIDE_DIGIT: u32 = 11;
const NARROW_DIGIT: u32 = 8;
const LONG_ROW: u32 = 1 << 14;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub workgroup: u32,
    /// The keys of an invocation.
    pub items: u32,
    pub digit_bits: u32,
    pub look_back: LookBack,
}

impl Tuning {
    pub fn new(device: &Device, key_words: u32, row_len: u32) -> Result<Self> {
        device.tuned(&format!("topk.k{}", 32 * key_words), row_len.into(), |entry| {
            let known = [&["workgroup", "rows", "digit_bits"][..], &LookBack::PARAMETERS].concat();
            let parameters = Parameters::new(device, entry, &known)?;
            let workgroup = parameters.workgroup(256, SHARED_BYTES)?;
            let usual = if row_len >= LONG_ROW { WIDE_DIGIT } else { NARROW_DIGIT };
            Ok(Self {
                workgroup,
                items: parameters.get("rows", 16 / key_words, 1, u32::BITS)?,
                digit_bits: parameters.get("digit_bits", usual, NARROW_DIGIT, WIDE_DIGIT)?,
                look_back: LookBack::new(&parameters, workgroup)?,
            })
        })
    }

    pub fn tile(self) -> u32 {
        self.workgroup * self.items
    }
}
