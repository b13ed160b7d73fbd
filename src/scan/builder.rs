//! Describing and building a scan.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::kernels::{scan_spine, scan_sweep, scan_tiles, scan_totals};
use super::tuning::Tuning;
use super::{Plan, Scan, Sweep};
use crate::record::{Faults, ScratchLayout, check_loops, check_max_len};
use crate::tile::{CustomKernels, Format, Kind, Tiler, Workspace, operators, require_float64};
use crate::{Device, Kernel, Number, Operator, Result};

/// A built-in operator's result is two words, whatever its type. A row is one load of four.
const RESULT_BYTES: u32 = 8;
const QUAD_BYTES: u32 = 16;
/// The spine keeps two runs of totals in registers, each of at most this many bytes and totals.
const RUN_BYTES: u32 = 64;
const MOST_IN_RUN: u32 = 4;
/// A bound on the loop rounds of the spine for one chunk: those over its runs and the levels of a
/// workgroup scan, and one for each this many invocations, whose totals that scan adds in turn.
const CHUNK_ROUNDS: u32 = 40;
const INVOCATIONS_PER_ROUND: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
enum Op {
    Sum = operators::SUM,
    Min = operators::MIN,
    Max = operators::MAX,
}

/// The description of a [`Scan`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ScanBuilder<T, R = T, P = ()> {
    op: Op,
    format: Format,
    custom: Option<CustomKernels>,
    exclusive: bool,
    max_len: Option<u64>,
    types: PhantomData<fn(T, P) -> R>,
}

impl Scan<()> {
    /// Running sums. Integers wrap.
    pub fn sum<T: Number>() -> ScanBuilder<T> {
        ScanBuilder::new(Op::Sum, T::FORMAT, None)
    }

    /// Running minima. NaN is skipped, and the identity is the type's maximum or infinity.
    pub fn min<T: Number>() -> ScanBuilder<T> {
        ScanBuilder::new(Op::Min, T::FORMAT, None)
    }

    /// Running maxima. NaN is skipped, and the identity is the type's minimum or minus infinity.
    pub fn max<T: Number>() -> ScanBuilder<T> {
        ScanBuilder::new(Op::Max, T::FORMAT, None)
    }

    /// A scan with a custom buffer operator, which must be associative.
    ///
    /// # Safety
    /// The operator's GLSL ends for all inputs, indexes its own arrays within bounds, and uses
    /// only features that the device has enabled.
    pub unsafe fn custom<T: Pod, R: Pod, P: Pod>(
        operator: Operator<T, R, P>,
    ) -> ScanBuilder<T, R, P> {
        let unused = Format { kind: Kind::Unsigned, wide: false };
        ScanBuilder::new(Op::Sum, unused, Some(operator.kernels))
    }
}

impl<T: Pod, R: Pod, P: Pod> ScanBuilder<T, R, P> {
    fn new(op: Op, format: Format, custom: Option<CustomKernels>) -> Self {
        Self { op, format, custom, exclusive: false, max_len: None, types: PhantomData }
    }

    /// Leaves each element out of its own result, so that the first result is the identity.
    pub fn exclusive(mut self) -> Self {
        self.exclusive = true;
        self
    }

    /// The most elements that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Scan<T, R, P>> {
        let Self { op, format, custom, exclusive, .. } = self;
        let largest = size_of::<T>().max(size_of::<R>()) as u64;
        let max_len = check_max_len(device, "scan", self.max_len, largest)?;
        let float_sum = format.is_float() && op == Op::Sum;
        // By the type, so that a program with no 64-bit sum does not link those variants.
        let float64 = float_sum && size_of::<R>() == 8;
        if float64 {
            require_float64(device, "a sum of f64")?;
        }
        // Where the grouping shows in the result, neither timing nor capacity may decide it.
        let exact = !float_sum && custom.is_none();
        let (class, result_bytes, per_row) = match custom {
            Some(_) => ("scan.custom", size_of::<R>() as u32, 1),
            None => {
                let class = if format.wide { "scan.64" } else { "scan.32" };
                (class, RESULT_BYTES, QUAD_BYTES / format.stored_bytes())
            }
        };
        let size_class = if exact { max_len.into() } else { u64::MAX };
        let tuning = Tuning::new(device, class, size_class, result_bytes)?;
        let Tuning { workgroup, rows, look_back, .. } = tuning;
        let tile = workgroup * rows * per_row;
        let staged = custom.is_some() && tuning.stages(device.limits(), result_bytes);

        let mut layout = ScratchLayout::new(device);
        let tiler = Tiler::new(device, &mut layout, max_len, tile, 1, 0)?;
        let tiles = tiler.tiles(max_len.into());
        let run = (RUN_BYTES / result_bytes.max(1)).clamp(1, MOST_IN_RUN);
        let chunks = tiles.div_ceil((run * workgroup).into());
        check_loops(device, chunks * u64::from(CHUNK_ROUNDS + workgroup / INVOCATIONS_PER_ROUND))?;
        let totals = tiler.per_tile(&mut layout, "the tiles' totals", result_bytes.into())?;
        let prefixes = tiler.per_tile(&mut layout, "the tiles' prefixes", result_bytes.into())?;

        let (kind, wide, operator) = (format.kind as u32, format.wide, op as u32);
        macro_rules! shader {
            ($kernel:ident, $($spec:tt)*) => {{
                let spec = $kernel::Spec { workgroup, rows, kind, wide, operator, $($spec)* };
                let builtin = $kernel::shader(device, $kernel::Variant { float64 }, spec)?;
                CustomKernels::replace(custom, device, builtin)?
            }};
        }
        let mut sweep = None;
        if exact && tuning.sweep && tiles > 1 {
            let spec = scan_sweep::Spec {
                workgroup,
                rows,
                exclusive,
                kind,
                wide,
                operator,
                poll: look_back.poll,
                spin: look_back.spin,
                withhold_every: Faults::of(device).withhold_every,
            };
            let shader = scan_sweep::shader(device, Default::default(), spec)?;
            let entry_words = format.sum_bytes() / 2;
            let tiler = Tiler::new(device, &mut layout, max_len, tile, 1, entry_words)?;
            sweep = Some(Sweep { kernel: Kernel::build(device, shader)?, tiler, look_back });
        }
        let plan = Plan {
            totals_kernel: Kernel::build(device, shader!(scan_totals, exclusive: false))?,
            spine: Kernel::build(device, shader!(scan_spine, exclusive: false, run))?,
            tiles: Kernel::build(device, shader!(scan_tiles, exclusive, staged).in_place())?,
            sweep,
            tiler,
            totals,
            prefixes,
            max_len,
            workgroup,
            result_bytes,
            workspace: Workspace::new("scan", layout)?,
        };
        Ok(Scan { plan: plan.into(), params: Default::default(), types: PhantomData })
    }
}
