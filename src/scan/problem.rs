//! A scan without its types, and what its methods have in common.

use super::kernels::Arrays;
use super::kernels::constants::{initial, operator};
use super::tuning::Tuning;
use crate::device::{Bytes, Device, Result, Shader};
use crate::record::Params;
use crate::record::{CarvedScratch, Cost, Recorder, ScratchLayout};
use crate::tile::{CheckedExtent, CustomKernels, Shape};
use crate::types::Format;

/// A built-in operator's result is two words, whatever its type.
pub(super) const RESULT_BYTES: u32 = 8;
/// What an invocation loads at once.
pub(super) const QUAD_BYTES: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Op {
    Sum = operator::SUM,
    Min = operator::MIN,
    Max = operator::MAX,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Problem {
    pub op: Op,
    pub format: Format,
    pub custom: Option<CustomKernels>,
    pub exclusive: bool,
    pub has_initial: bool,
    pub shape: Shape,
    pub max_len: u32,
    /// Of an element of the input, and of the output.
    pub input_bytes: u32,
    pub output_bytes: u32,
}

/// The checked arguments of one run.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub arrays: Arrays,
    pub params: Params,
    pub in_place: bool,
    pub scratch: CarvedScratch,
    pub extent: CheckedExtent,
    /// The elements that it covers. For segments, that is up to the end of the last.
    pub elements: CheckedExtent,
    /// Of the segments' first elements; otherwise a placeholder.
    pub marks: Bytes,
}

/// One way to scan, built for one problem.
pub(super) trait Method: Send + Sync {
    /// For a host length of at most `max_len`.
    fn cost(&self, problem: &Problem, len: u64, in_place: bool) -> Cost;
    fn record(&self, rec: &mut Recorder, run: Run) -> Result<()>;
}

/// Without its fields, whose formatting every program would otherwise link.
impl std::fmt::Debug for dyn Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Method")
    }
}

/// A builder holds one of these, so that a program links only the methods that it can reach.
pub(super) type BuildMethod = fn(&Device, &mut ScratchLayout, &Problem) -> Result<Box<dyn Method>>;

impl Problem {
    pub fn adds_floats(&self) -> bool {
        self.format.is_float() && self.op == Op::Sum
    }

    /// Whether the grouping cannot show in the result, so that timing may decide it.
    pub fn is_exact(&self) -> bool {
        !self.adds_floats() && self.custom.is_none()
    }

    /// Of a result in the kernels, and in scratch.
    pub fn result_bytes(&self) -> u32 {
        if self.custom.is_some() { self.output_bytes } else { RESULT_BYTES }
    }

    /// Of a tile's entry in look-back, whose words hold 16 bits each.
    pub fn entry_words(&self) -> u32 {
        self.format.sum_bytes() / 2
    }

    pub fn tuning(&self, device: &Device) -> Result<Tuning> {
        // Tuning groups a custom operator's elements, so the capacity must not decide it.
        let (class, len) = match self.custom {
            Some(_) => ("scan.custom", u64::MAX),
            None => (if self.format.wide { "scan.64" } else { "scan.32" }, self.max_len.into()),
        };
        Tuning::new(device, class, len, self.result_bytes())
    }

    /// Any kernel of the scan: its operator's form, for its input and its initial value.
    pub fn fit<A>(&self, device: &Device, builtin: Shader<A>) -> Result<Shader<A>> {
        let shader = CustomKernels::replace(self.custom, device, builtin)?;
        let shader = shader.constant(initial::HAS_INITIAL_ID, self.has_initial.into());
        Ok(self.format.storage.fit(shader, "source"))
    }

    /// The bytes of `len` elements in and out, where `reread` of them are read twice.
    pub fn data_bytes(&self, len: u64, reread: u64) -> u64 {
        (len + reread) * u64::from(self.input_bytes) + len * u64::from(self.output_bytes)
    }
}
