//! A scan without its types.

use super::kernels::Arrays;
use super::marks::Marks;
use super::problem::{BuildMethod, Method, Problem, Run};
use crate::device::{Bytes, Device, Result, ensure};
use crate::record::{Cost, Extent, Recorder, ScratchLayout};
use crate::tile::{Params, Shape, Workspace};
use crate::types::require_float64;

#[derive(Debug)]
pub(super) struct Plan {
    problem: Problem,
    method: Box<dyn Method>,
    marks: Option<Marks>,
    pub workspace: Workspace,
}

impl Plan {
    pub fn new(device: &Device, problem: Problem, build: BuildMethod) -> Result<Self> {
        problem.shape.check(device, "element")?;
        ensure!(
            problem.custom.is_none() || !problem.format.in_halves(),
            InvalidArgument,
            "a custom operator reads its own Element; unpack the halves in its `load`"
        );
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

    /// The input is `None` in place.
    pub fn record(
        &self,
        rec: &mut Recorder,
        (input, output, total): (Option<Bytes>, Bytes, Option<Bytes>),
        params: Params,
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
        let arrays = Arrays {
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
        rec.chain(c"vkprim scan", |rec| {
            if let Some(marks) = &self.marks {
                (run.elements, run.marks) = marks.record(rec, scratch, extent)?;
            }
            self.method.record(rec, run)
        })
    }
}
