//! A scan without its types.

use super::kernels::Arrays;
use super::marks::Marks;
use super::problem::{BuildMethod, Method, Problem, Run};
use crate::device::{Bytes, Device, Result, ensure};
use crate::record::{Cost, Extent, OperatorInputs, Recorder, ScratchLayout};
use crate::tile::{Call, Shape, Workspace, check_max_len};
use crate::types::require_float64;

#[derive(Debug)]
pub(super) struct Plan {
    problem: Problem,
    method: Box<dyn Method>,
    marks: Option<Marks>,
    pub workspace: Workspace,
}

/// The caller's slices. The input is `None` in place.
pub(super) struct Slices {
    pub input: Option<Bytes>,
    pub output: Bytes,
    pub total: Option<Bytes>,
    pub initial: Option<Initial>,
}

/// The value that a scan starts from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Initial {
    /// As many of its bytes as fit.
    Host([u8; MOST_HOST_BYTES]),
    Device(Bytes),
}

const MOST_HOST_BYTES: usize = 64;

impl Initial {
    pub fn of_host(value: &[u8]) -> Self {
        Self::Host(std::array::from_fn(|at| value.get(at).copied().unwrap_or(0)))
    }
}

impl Plan {
    /// `max_len` is checked, and takes the place of the problem's.
    pub fn new(
        device: &Device,
        problem: Problem,
        max_len: Option<u64>,
        build: BuildMethod,
    ) -> Result<Self> {
        let element_bytes = problem.input_bytes.max(problem.output_bytes).into();
        device.or_addressed(&|device| {
            let max_len = check_max_len(device, "scan", max_len, element_bytes)?;
            Self::build(device, Problem { max_len, ..problem }, build)
        })
    }

    fn build(device: &Device, problem: Problem, build: BuildMethod) -> Result<Self> {
        problem.shape.check(device, "element")?;
        if problem.adds_floats() && problem.format.wide {
            require_float64(device, "a sum of f64")?;
        }
        let mut layout = ScratchLayout::new(device);
        let method = build(device, &mut layout, &problem)?;
        let marks = match problem.shape {
            Shape::Segments { most } => {
                Some(Marks::new(device, &mut layout, problem.max_len, most as u32)?)
            }
            _ => None,
        };
        Ok(Self {
            problem,
            method,
            marks,
            workspace: Workspace::new("scan", layout, problem.shape, problem.max_len)?,
        })
    }

    pub fn cost(&self, len: u64, in_place: bool) -> Cost {
        let len = len.min(self.problem.max_len.into());
        let cost = self.method.cost(&self.problem, len, in_place);
        let Some(marks) = self.marks.as_ref().filter(|_| len > 0) else { return cost };
        marks.cost(len as u32).then(cost)
    }

    /// Gives what to bind for the initial value. A built-in operator's goes to `params`, if the host
    /// has it.
    fn initial(
        &self,
        rec: &mut Recorder,
        call: &mut Call,
        initial: Option<Initial>,
        params: &mut [u32],
    ) -> Result<Option<Bytes>> {
        ensure!(
            initial.is_some() == self.problem.has_initial,
            InvalidArgument,
            "a scan takes starting_at or starting_from if, and only if, it was built with_initial"
        );
        match initial {
            None => Ok(None),
            Some(Initial::Device(slice)) => {
                ensure!(!slice.is_empty(), InvalidArgument, "the initial value's slice is empty");
                call.reads("the initial value", slice, self.problem.output_bytes).map(Some)
            }
            Some(Initial::Host(value)) => {
                let bytes = self.problem.output_bytes as usize;
                ensure!(
                    bytes <= MOST_HOST_BYTES,
                    InvalidArgument,
                    "starting_at takes {MOST_HOST_BYTES} bytes at most, not {bytes}; use starting_from"
                );
                if self.problem.custom.is_some() {
                    return rec.constants(&value[..bytes]).map(Some);
                }
                bytemuck::cast_slice_mut(params)[..bytes].copy_from_slice(&value[..bytes]);
                Ok(None)
            }
        }
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        Slices { input, output, total, initial }: Slices,
        operator: &OperatorInputs,
        extent: Extent,
        scratch: Bytes,
    ) -> Result<()> {
        let Problem { shape, input_bytes, output_bytes, .. } = self.problem;
        let [input_bytes, output_bytes] = [input_bytes, output_bytes].map(u64::from);
        let name = if input.is_some() { "output" } else { "data" };
        let outputs = [(name, output.len() / output_bytes)];
        let inputs = input.map_or(outputs, |input| [("input", input.len() / input_bytes)]);
        let (mut call, extent) = self.workspace.call_over(scratch, extent, &inputs, &outputs)?;
        let capacity = u64::from(extent.capacity);
        let source = input.map(|input| call.reads("input", input, capacity * input_bytes));
        let (source, target) =
            (source.transpose()?, call.writes(name, output, capacity * output_bytes)?);
        if let Some(total) = total {
            let why = "rows and segments have no one total; reduce them, or take each one's last";
            ensure!(shape == Shape::Whole, InvalidArgument, "{why}");
            ensure!(!total.is_empty(), InvalidArgument, "total is empty but must hold one element");
        }
        call.reads_extras(operator)?;
        let mut params = operator.pushed();
        let initial = self.initial(rec, &mut call, initial, &mut params)?;
        let arrays = Arrays {
            initial: initial.unwrap_or(call.placeholder),
            reads_initial: initial.is_some(),
            source: source.unwrap_or(target),
            target,
            total: call.writes("total", total.unwrap_or_default(), output_bytes)?,
            writes_total: total.is_some(),
        };
        if extent.is_empty() && total.is_none() {
            return Ok(());
        }
        let (scratch, in_place) = (call.scratch, input.is_none());
        let mut run = Run {
            arrays,
            params,
            in_place,
            scratch,
            extent,
            elements: extent,
            marks: call.placeholder,
        };
        rec.chain_with(c"vkprim scan", operator, |rec| {
            if let Some(marks) = &self.marks {
                (run.elements, run.marks) = marks.record(rec, scratch, extent)?;
            }
            self.method.record(rec, run)
        })
    }
}
