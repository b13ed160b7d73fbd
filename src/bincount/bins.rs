//! How values become bins.

use super::kernels::constants::bins::{CLAMPED_FLOATS, FLOATS, INTEGERS, WIDE_INTEGERS};
use crate::device::{Result, ensure};

/// Narrower bins would let a driver's rule for denormals move a value to another bin.
const MIN_BIN_WIDTH: f64 = 1e-30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bins {
    pub count: u64,
    /// For float values: the ends of the range.
    pub range: Option<[f32; 2]>,
    pub clamp: bool,
    /// Of one value.
    pub value_bytes: u64,
}

impl Bins {
    /// `VALUES` of `bins.glsl`.
    pub fn values(&self) -> u32 {
        match self.range {
            None if self.value_bytes == 8 => WIDE_INTEGERS,
            None => INTEGERS,
            Some(_) if self.clamp => CLAMPED_FLOATS,
            Some(_) => FLOATS,
        }
    }

    /// Checks the bins, and gives `range` of `bins.glsl`.
    pub fn check(&self) -> Result<[f32; 3]> {
        let count = self.count;
        ensure!(count > 0, InvalidArgument, "there must be at least one bin");
        let Some([low, high]) = self.range else { return Ok([0.0; 3]) };
        ensure!(
            low < high && (high - low).is_finite(),
            InvalidArgument,
            "the range {low}..={high} must rise, and have a finite width"
        );
        let exact = count as f64 / (f64::from(high) - f64::from(low));
        ensure!(
            (MIN_BIN_WIDTH..1.0 / MIN_BIN_WIDTH).contains(&exact),
            InvalidArgument,
            "{count} bins over {low}..={high} are {:e} wide; scale the values to bring that \
             between 1e-30 and 1e30",
            1.0 / exact
        );
        // Rounded up, so that a value on an edge falls in the bin that starts there.
        let scale = exact as f32;
        Ok([low, high, if f64::from(scale) < exact { scale.next_up() } else { scale }])
    }
}
