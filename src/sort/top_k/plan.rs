//! A top-k without its types. Short rows are sorted whole in shared memory; long ones have their k
//! selected, and then sorted.

use super::select::{RadixSelect, SelectKernels};
use crate::device::ensure;
use crate::record::{Growing, Length, ScratchLayout, check_binding, check_max_len_as_stored};
use crate::sort::key::{Order, words_of};
use crate::sort::linked::Methods;
use crate::sort::method::Method;
use crate::sort::plan::Plan as SortPlan;
use crate::sort::problem::{Payload, Placement, Problem, Request, Shape};
use crate::sort::radix;
use crate::sort::radix_kernels::RadixKernels;
use crate::sort::run::{Data, Given, Run, Slices};
use crate::tile::Workspace;
use crate::{Algorithm, Bytes, Cost, Device, Len, Recorder, Result};

/// A builder's settings.
#[derive(Clone, Debug)]
pub(super) struct Options {
    pub order: Order,
    pub k: u64,
    pub row_len: Option<u64>,
    pub writes_keys: bool,
    pub max_len: Option<u64>,
}

/// What the type of the keys can reach.
pub(super) struct Kernels(SelectKernels, &'static RadixKernels, Methods);

impl Kernels {
    pub fn of<K>() -> Self {
        let (select, short) =
            const { (SelectKernels::new(words_of::<K>()), &RadixKernels::new(words_of::<K>(), 1)) };
        Self(select, short, Methods::of::<K, u32>(Algorithm::Radix))
    }
}

/// Rows, of which `k` keys each are kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    pub row_len: u32,
    pub k: u32,
}

impl Rows {
    /// The results of `len` keys.
    pub fn kept(self, len: u32) -> u32 {
        len / self.row_len * self.k + (len % self.row_len).min(self.k)
    }
}

#[derive(Debug)]
pub(super) struct Plan {
    /// The sort of whole rows, whose start is the result.
    problem: Problem,
    rows: Rows,
    way: Way,
    pub workspace: Workspace,
}

#[derive(Debug)]
enum Way {
    Short(Box<dyn Method>),
    Long { select: Box<RadixSelect>, sort: Box<SortPlan>, sort_scratch: Growing },
}

impl Plan {
    pub fn new(
        device: &Device,
        options: Options,
        Kernels(select, short, sorting): Kernels,
    ) -> Result<Self> {
        let Options { order, k, writes_keys, .. } = options;
        let max_len = check_max_len_as_stored(device, "top-k", options.max_len, order.key_bytes())?;
        let shape = Shape::Rows { len: options.row_len.unwrap_or(u64::MAX) };
        let placement = if writes_keys { Placement::Apart } else { Placement::WithoutKeys };
        let request = |payload, shape, len: u32| Request {
            shape,
            placement,
            max_len: Some(len.into()),
            algorithm: Algorithm::Radix,
            ..Request::new(order.clone(), payload)
        };
        // Only the results have indices, so a sort's limit on those does not hold for the length.
        let mut problem = Problem { max_len, ..request(Payload::INDICES, shape, 0).check(device)? };
        let longest = problem.longest();
        ensure!(
            k <= longest.into(),
            InvalidArgument,
            "k is {k}, but a row has only {longest} keys"
        );
        problem.keep = k as u32;
        let (rows, mut layout) =
            (Rows { row_len: problem.row_len(), k: k as u32 }, ScratchLayout::new(device));
        let results = u64::from(rows.kept(max_len));
        check_binding(device, &format!("the indices of {results} results"), 4 * results)?;
        let way = match radix::short_rows(device, &mut layout, &problem, short)? {
            Some(method) => Way::Short(method),
            None => {
                let shape =
                    if longest == max_len { Shape::Whole } else { Shape::Rows { len: k.max(1) } };
                let request = request(Payload::Values { bytes: 4 }, shape, rows.kept(max_len));
                let sort = SortPlan::new(device, request, sorting)?;
                let inner = sort.clone();
                let sorting = move |len| inner.scratch_for(rows.kept(len as u32).into());
                Way::Long {
                    select: Box::new(RadixSelect::new(
                        device,
                        &mut layout,
                        &problem,
                        rows,
                        select,
                    )?),
                    sort_scratch: layout.nested_growing(max_len, sorting)?,
                    sort: Box::new(sort),
                }
            }
        };
        Ok(Self { problem, rows, way, workspace: Workspace::new("top-k", layout)? })
    }

    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.problem.max_len.into()) as u32;
        let kept = u64::from(self.rows.kept(len));
        match &self.way {
            _ if kept == 0 => Cost::default(),
            Way::Short(_) => {
                let bytes =
                    u64::from(len) * self.problem.key_bytes() + kept * self.problem.result_bytes();
                Cost { dispatches: 1, data_bytes: bytes, status_bytes: 0 }
            }
            Way::Long { select, sort, .. } => select.cost(len).then(sort.cost(kept)),
        }
    }

    /// Refuses `to` unless it holds the results of every row that `length` allows.
    fn check_results(&self, to: Given, length: Length) -> Result<()> {
        let (Rows { row_len, k }, key_bytes) = (self.rows, self.problem.key_bytes());
        ensure!(to.values.is_some(), InvalidArgument, "this top-k needs a slice for the indices");
        let writes_keys = self.problem.writes_keys();
        let why = if writes_keys { "needs a slice for the" } else { "was built to take no" };
        ensure!(to.keys.is_some() == writes_keys, InvalidArgument, "this top-k {why} best keys");
        let held = to.values.map_or(0, |indices| indices.len() / 4);
        let held = to.keys.map_or(held, |keys| held.min(keys.len() / key_bytes));
        let rest = length.capacity % row_len;
        ensure!(
            rest == 0 || rest >= k || length.on_device.is_some(),
            InvalidArgument,
            "k is {k}, but the last row has only {rest} keys"
        );
        let results = self.rows.kept(length.capacity);
        ensure!(
            held >= results.into(),
            InvalidArgument,
            "{}, so the results take {results} elements, but their slices hold {held}",
            length.described()
        );
        Ok(())
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Bytes,
        to: Given,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let (key_bytes, max_len) = (self.problem.key_bytes(), self.problem.max_len);
        let held = [("keys", keys.len() / key_bytes)];
        let (mut call, length) = self.workspace.call_with_length(scratch, len, max_len, &held)?;
        self.check_results(to, length)?;
        let (capacity, kept) = (length.capacity, u64::from(self.rows.kept(length.capacity)));
        let from = Data {
            keys: call.reads("keys", keys, u64::from(capacity) * key_bytes)?,
            values: call.unread,
        };
        let results = Data {
            keys: call.writes("the best keys", to.keys.unwrap_or_default(), kept * key_bytes)?,
            values: call.writes("the indices", to.values.unwrap_or_default(), 4 * kept)?,
        };
        if kept == 0 {
            return Ok(());
        }
        let (given, scratch, room, unread) =
            (call.given(length), call.scratch, call.room, call.unread);
        let run = Run {
            from,
            to: results,
            capacity,
            length,
            given,
            offsets: unread,
            scratch,
            room,
            unread,
            unwritten: call.unwritten(),
        };
        rec.chain(c"vkprim top-k", |rec| match &self.way {
            Way::Short(method) => method.record(rec, &self.problem, run),
            Way::Long { select, sort, sort_scratch } => {
                let (from, kept) = select.record(rec, &run, run.unwritten)?;
                rec.compute_barrier();
                sort.record(rec, Slices::Apart { from, to }, kept.into(), sort_scratch.of(room))
            }
        })
    }
}
