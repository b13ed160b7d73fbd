//! A bincount without its types.

use super::clear::Clear;
use super::input_order::InputOrder;
use super::kernels::Binning;
use super::order_free::OrderFree;
use super::pass::{Pass, Step, Totals};
use super::problem::{Options, Problem, Run, Summation, check_ignored, check_output};
use crate::device::{Bytes, Device, Result, Slice};
use crate::record::{Cost, Len, Recorder, Region, ScratchLayout};
use crate::tile::{Call, Workspace};
use crate::types::Kind;

#[derive(Debug)]
pub(super) struct Plan {
    method: Method,
    clear: Clear,
    pub problem: Problem,
    /// Takes the count of ignored values when the caller does not.
    unwanted_count: Region,
    pub workspace: Workspace,
}

#[derive(Debug)]
enum Method {
    /// Counts and integer weights, straight into the output.
    Atomic(Box<Pass>),
    OrderFree(Box<OrderFree>),
    InputOrder(Box<InputOrder>),
}

/// The caller's slices. Without weights, that one is empty.
pub(super) struct Slices {
    pub values: Bytes,
    pub weights: Bytes,
    pub output: Bytes,
    pub ignored: Option<Slice<u32>>,
}

impl Plan {
    pub fn new(device: &Device, options: Options) -> Result<Self> {
        let problem = options.check(device)?;
        let mut layout = ScratchLayout::new(device);
        let method = match (options.weights.map(|format| format.kind), options.summation) {
            (Some(Kind::Float), Summation::InputOrder) => {
                Method::InputOrder(Box::new(InputOrder::new(device, &mut layout, problem)?))
            }
            (Some(Kind::Float), Summation::OrderFree) => {
                Method::OrderFree(Box::new(OrderFree::new(device, &mut layout, problem)?))
            }
            (kind, _) => {
                let step = if kind.is_some() { Step::Integer } else { Step::Count };
                Method::Atomic(Box::new(Pass::new(device, &mut layout, problem, step)?))
            }
        };
        Ok(Self {
            clear: Clear::new(device, 8 * u64::from(problem.outputs()))?,
            unwanted_count: layout.region("the ignored values", 4)?,
            workspace: Workspace::new("bincount", layout, problem.shape(), problem.capacity)?,
            method,
            problem,
        })
    }

    pub fn cost(&self, len: u64) -> Cost {
        let Problem { capacity, value_bytes, weight_bytes, accumulate, .. } = self.problem;
        let (len, elements) = self.problem.lens(len.min(capacity.into()) as u32);
        let (elements, sum_bytes) = (u64::from(elements), self.problem.sum_bytes());
        let clears = u32::from(!accumulate);
        let cleared = u64::from(clears) * u64::from(self.problem.outputs()) * sum_bytes;
        let mut cost = match &self.method {
            _ if len == 0 => Cost { dispatches: clears, data_bytes: 0, status_bytes: cleared },
            Method::OrderFree(method) => method.cost(len, elements),
            Method::InputOrder(method) => method.cost(len, elements),
            Method::Atomic(pass) => Cost {
                dispatches: clears + 1,
                data_bytes: elements * (value_bytes + weight_bytes),
                status_bytes: cleared + pass.most_atomic_bytes(len),
            },
        };
        cost.status_bytes += 4 * u64::from(clears);
        cost
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        slices: Slices,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let (mut call, run) = self.check(slices, len, scratch)?;
        let (is_empty, overwrites) = (run.extent.is_empty(), !self.problem.accumulate);
        rec.chain(c"vkprim bincount", |rec| {
            // The sums of floats add up in scratch, and write every bin in their last step.
            let added_to = match &self.method {
                Method::OrderFree(method) if !is_empty => method.totals(run.scratch),
                Method::InputOrder(method) if !is_empty => {
                    [Some(method.runs(run)), None, None, None]
                }
                _ => [overwrites.then_some(run.output), None, None, None],
            };
            let ignored = run.clears_ignored.then_some(run.binning.ignored);
            self.clear.record(rec, &mut call, added_to.into_iter().flatten().chain(ignored))?;
            match &self.method {
                _ if is_empty => Ok(()),
                Method::OrderFree(method) => method.record(rec, run),
                Method::InputOrder(method) => method.record(rec, run),
                Method::Atomic(pass) => {
                    let grid = pass.prepare(rec, run)?;
                    if overwrites || run.extent.on_device {
                        run.setup_barrier(rec);
                    }
                    pass.record(rec, run, Totals { sums: run.output, ..Totals::default() }, grid)
                }
            }
        })
    }

    fn check(&self, slices: Slices, len: Len, scratch: Bytes) -> Result<(Call, Run)> {
        let Problem { range, bins, rows, weight_bytes, terms_each, columns, .. } = self.problem;
        let value_bytes = self.problem.value_bytes;
        // A length counts values, and each of those has `width` weights.
        let width = u64::from(terms_each * columns);
        let bytes_each = width * weight_bytes;
        let values_with_weights = slices.weights.len().checked_div(bytes_each).unwrap_or(u64::MAX);
        let weights_name = if width == 1 { "weights" } else { "weights, in rows," };
        let inputs =
            [("values", slices.values.len() / value_bytes), (weights_name, values_with_weights)];
        let (mut call, extent) = self.workspace.call_over(scratch, len, &inputs, &[])?;

        let values = call.reads("values", slices.values, u64::from(extent.len) * value_bytes)?;
        let weights = call.reads("weights", slices.weights, u64::from(extent.len) * bytes_each)?;
        let output = check_output(
            &mut call,
            slices.output,
            self.problem.sum_bytes(),
            self.problem.outputs(),
        )?;
        let wanted_count = check_ignored(&mut call, slices.ignored)?;
        let ignored = wanted_count.unwrap_or(self.unwanted_count.of(call.scratch));
        let (longest_row, elements) = self.problem.lens(extent.len);
        let run = Run {
            binning: Binning { range, bins, rows, values, weights, ignored },
            extent,
            output,
            clears_ignored: wanted_count.is_some() && !self.problem.accumulate,
            longest_row,
            elements,
            scratch: call.scratch,
        };
        Ok((call, run))
    }
}
