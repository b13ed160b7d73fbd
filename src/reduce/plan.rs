//! The reduction of a buffer, without its types: checks the arguments, and hands over to a method.

use super::columns::Columns;
use super::request::{Request, Run};
use super::tiles::Tiles;
use crate::device::{Bytes, Device, Result, ensure};
use crate::record::{Cost, Extent, OperatorInputs, Recorder, ScratchLayout};
use crate::tile::{Call, CheckedExtent, Shape, Workspace, check_host_len, check_max_len};

#[derive(Debug)]
pub(super) struct Plan {
    request: Request,
    /// As the builder was told.
    pub width: u64,
    method: Method,
    pub workspace: Workspace,
}

#[derive(Debug)]
enum Method {
    Tiles(Box<Tiles>),
    Columns(Columns),
}

impl Plan {
    pub fn new(device: &Device, request: Request) -> Result<Self> {
        device.or_addressed(&|device| Self::build(device, request.checked()?, request.width))
    }

    fn build(device: &Device, request: Request, width: u64) -> Result<Self> {
        let ([element_bytes, result_bytes], shape) = (request.row_bytes(), request.shape);
        let max_len = check_max_len(device, "reduction", request.max_len, element_bytes)?;
        shape.check(device, "element")?;
        let parts = shape.most_parts(max_len).max(1).into();
        check_max_len(device, "reduction's output", Some(parts), result_bytes)?;
        let mut layout = ScratchLayout::new(device);
        let method = match request.width {
            1 => Method::Tiles(Box::new(Tiles::new(device, &mut layout, request, max_len)?)),
            _ => Method::Columns(Columns::new(device, &mut layout, request, max_len)?),
        };
        Ok(Self {
            request,
            width,
            method,
            workspace: Workspace::new("reduction", layout, shape, max_len)?,
        })
    }

    pub fn cost(&self, len: u64) -> Cost {
        match &self.method {
            Method::Tiles(tiles) => tiles.cost(len),
            Method::Columns(columns) => columns.cost(len, None),
        }
    }

    pub fn cost_of_parts(&self, len: u64, parts: u64) -> Cost {
        match &self.method {
            Method::Tiles(tiles) => tiles.cost_of_parts(len, parts),
            Method::Columns(columns) => columns.cost(len, Some(parts)),
        }
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        [input, output]: [Bytes; 2],
        operator: &OperatorInputs,
        extent: Extent,
        scratch: Bytes,
    ) -> Result<()> {
        let [element_bytes, result_bytes] = self.request.row_bytes();
        let inputs = [("input", input.len() / element_bytes)];
        let (mut call, extent) = self.workspace.call_over(scratch, extent, &inputs, &[])?;
        if extent.has_offsets {
            // Cut to max_len, the input would give short sums with no sign of it.
            check_host_len(inputs[0].1, self.workspace.max_len, &[])?;
        }
        let source = call.reads("input", input, u64::from(extent.capacity) * element_bytes)?;
        let (label, target) = match self.request.shape {
            Shape::Whole => (c"vkprim reduce", check_one_result(&mut call, output, result_bytes)?),
            _ => (
                c"vkprim segmented reduce",
                check_results(&mut call, output, result_bytes, extent)?,
            ),
        };
        call.reads_extras(operator)?;
        if extent.len == 0 && self.request.shape != Shape::Whole {
            return Ok(());
        }
        let run = Run { extent, source, target, params: operator.pushed(), scratch: call.scratch };
        rec.chain_with(label, operator, |rec| match &self.method {
            Method::Tiles(tiles) => tiles.record(rec, run),
            Method::Columns(columns) => columns.record(rec, run),
        })
    }
}

/// The part of `output` that takes the result of a whole input or a texture.
pub(super) fn check_one_result(call: &mut Call, output: Bytes, result_bytes: u64) -> Result<Bytes> {
    let why = "output is empty but the result takes";
    ensure!(!output.is_empty(), InvalidArgument, "{why} {result_bytes} bytes");
    let holds = output.len();
    ensure!(
        holds >= result_bytes,
        InvalidArgument,
        "output holds {holds} bytes but the results take {result_bytes}"
    );
    call.writes("output", output, result_bytes)
}

/// The same for all the rows or segments that `extent` can have.
fn check_results(
    call: &mut Call,
    output: Bytes,
    result_bytes: u64,
    extent: CheckedExtent,
) -> Result<Bytes> {
    let (count, holds) = (u64::from(extent.parts()), output.len() / result_bytes);
    let there_are = if extent.on_device { "the device may give" } else { "there are" };
    let parts = if extent.has_offsets { "segments" } else { "rows" };
    ensure!(
        count <= holds,
        InvalidArgument,
        "{there_are} {count} {parts} but output holds {holds} results"
    );
    call.writes("output", output, count * result_bytes)
}
