//! What a reduction computes, as its kernels are told.

use super::element::Reducible;
use super::kernels::constants::operator;
use super::kernels::reduce_finish;
use crate::device::{Device, Limits, Parameters, Result};
use crate::record::{Kernel, check_loops};
use crate::tile::CustomKernels;
use crate::types::{Format, Sealed, require_float64};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Op {
    Sum = operator::SUM,
    WideSum = operator::WIDE_SUM,
    Mean = operator::MEAN,
    Min = operator::MIN,
    Max = operator::MAX,
    MinMax = operator::MIN_MAX,
    Argmin = operator::ARGMIN,
    Argmax = operator::ARGMAX,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reduction {
    pub op: Op,
    pub format: Format,
    pub channels: u32,
    pub custom: Option<CustomKernels>,
    /// Of one channel's partial result.
    pub partial_bytes: u32,
}

/// Builds a kernel of `$reduction`, with more constants and variant fields.
macro_rules! build_kernel {
    ($device:expr, $reduction:expr, $kernel:ident { $($spec:tt)* }, $($variant:tt)*) => {{
        let $crate::reduce::operator::Reduction { op, format, channels, custom, .. } = $reduction;
        let (kind, wide, operator) = (format.kind as u32, format.wide, op as u32);
        let spec = $kernel::Spec { kind, wide, operator, channels, $($spec)* };
        let builtin = $kernel::shader($device, $kernel::Variant { $($variant)* }, spec)?;
        let builtin = builtin.precise_only_for_order();
        let shader = $crate::tile::CustomKernels::replace(custom, $device, builtin)?;
        $crate::record::Kernel::build($device, shader.in_halves(format.in_halves(), "source"))?
    }};
}
pub(super) use build_kernel;

impl Reduction {
    pub fn builtin<T: Reducible>(op: Op) -> Self {
        let channels = (size_of::<T>() / size_of::<T::Channel>()) as u32;
        Self { op, format: T::Channel::FORMAT, channels, custom: None, partial_bytes: 16 }
    }

    pub fn custom<R>(kernels: CustomKernels) -> Self {
        let partial_bytes = CustomKernels::element_bytes::<(), R>(Some(kernels))[1] as u32;
        Self {
            op: Op::Sum,
            format: Format::UNUSED,
            channels: 1,
            custom: Some(kernels),
            partial_bytes,
        }
    }

    /// Whether the kernels need f64 arithmetic. It is an error if the device then lacks it.
    pub fn float64(&self, device: &Device) -> Result<bool> {
        let adds_floats = self.format.is_float() && matches!(self.op, Op::Sum | Op::WideSum);
        let needed = self.format.wide && (adds_floats || self.op == Op::Mean);
        if needed {
            require_float64(device, "a reduction that gives a sum or mean in f64")?;
        }
        Ok(needed)
    }

    /// Whether it rounds, or may. As in `common.glsl`.
    pub fn grouping_shows(&self) -> bool {
        let adds = matches!(self.op, Op::Sum | Op::WideSum | Op::Mean);
        self.custom.is_some() || (self.format.is_float() && adds)
    }

    /// The length to look tuning up by. Where the grouping can show in the result, the capacity
    /// must not decide it.
    pub fn size_class(&self, max_len: u64) -> u64 {
        if self.format.is_float() || self.custom.is_some() { u64::MAX } else { max_len }
    }

    pub fn workgroup(&self, parameters: &Parameters) -> Result<u32> {
        // A partial result, a segment and its range for each invocation. The workgroup has one more
        // result and a few words.
        parameters.workgroup(256, self.partial_bytes + self.partial_bytes.div_ceil(16) + 16)
    }

    /// As in `source.glsl`. Half of the shared memory is left for a second workgroup.
    pub fn bands(&self, limits: &Limits, workgroup: u32, rows: u32) -> u32 {
        let room = limits.shared_bytes / 2 / (workgroup * self.partial_bytes).max(1);
        let fits = |&bands: &u32| rows.is_multiple_of(bands) && bands < room;
        self.custom.and([4, 2].into_iter().find(fits)).unwrap_or(1)
    }

    /// What `source.glsl` counts the input in.
    pub fn unit_bytes(&self) -> usize {
        self.format.stored_bytes().min(4) as usize
    }

    /// The bytes of one tile's partial results.
    pub fn tile_bytes(&self) -> u64 {
        u64::from(self.channels) * u64::from(self.partial_bytes)
    }

    /// The second level, for at most `tiles` of `items` elements per invocation.
    pub fn finish(
        &self,
        device: &Device,
        workgroup: u32,
        items: u32,
        tiles: u64,
    ) -> Result<Kernel<reduce_finish::Args>> {
        check_loops(device, tiles / u64::from(workgroup))?;
        let float64 = self.float64(device)?;
        Ok(build_kernel!(device, *self, reduce_finish { workgroup, items }, float64))
    }
}
