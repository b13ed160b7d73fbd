//! A top-k without its types. Short rows are sorted whole in shared memory; long ones have their k
//! selected, and then sorted.

use super::best_of_tiles::BestOfTiles;
use super::radix_select::RadixSelect;
use super::rows::Rows;
use super::segments::OfSegments;
use super::selection::{SelectKernels, Selection};
use super::tuning::Tuning;
use crate::device::{Bytes, Device, Result, ensure};
use crate::record::{
    Cost, Extent, Growing, Len, Recorder, ScratchLayout, check_binding, check_workgroups,
};
use crate::sort::{
    Algorithm, Method, Methods, Payload, Placement, Plan as SortPlan, Problem, RadixKernels,
    Request, Run, Slices, sort_of_short_rows,
};
use crate::tile::{CheckedExtent, Column, Order, Shape, Workspace, check_max_len_as_stored};
use crate::types::{Data, PairSlices, words_of};

/// Up to this many are sorted as a row even if it is the only one, which takes no radix passes.
const FEW_RESULTS: u64 = 128;

/// A builder's settings.
#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub order: Order,
    pub k: u64,
    pub shape: Shape,
    pub max_segment_len: Option<u64>,
    pub writes_keys: bool,
    pub max_len: Option<u64>,
}

/// What the type of the keys can reach.
#[derive(Clone, Copy)]
pub(crate) struct Kernels(SelectKernels, &'static RadixKernels, Methods);

impl Kernels {
    pub fn of<K>() -> Self {
        let (select, short) =
            const { (SelectKernels::new(words_of::<K>()), &RadixKernels::new(words_of::<K>(), 1)) };
        Self(select, short, Methods::of::<K, u32>(Algorithm::Radix))
    }
}

#[derive(Debug)]
pub(crate) struct Plan {
    /// The sort of whole rows, whose start is the result.
    problem: Problem,
    rows: Rows,
    way: Way,
    /// As the builder was told. The workspace takes a whole input as one row.
    pub shape: Shape,
    pub workspace: Workspace,
}

#[derive(Debug)]
enum Way {
    Short(Box<dyn Method>),
    Long { select: Box<dyn Selection>, sort: Box<SortPlan>, sort_scratch: Growing },
    Segments(Box<OfSegments>),
}

impl Plan {
    pub fn new(device: &Device, options: Options, kernels: Kernels) -> Result<Self> {
        device.or_addressed(&|device| Self::build(device, options.clone(), kernels))
    }

    fn build(
        device: &Device,
        options: Options,
        Kernels(select, short, sorting): Kernels,
    ) -> Result<Self> {
        let Options { order, k, writes_keys, max_segment_len, shape: asked, .. } = options;
        let max_len = check_max_len_as_stored(device, "top-k", options.max_len, order.key_bytes())?;
        let shape = if asked == Shape::Whole { Shape::Rows { len: u64::MAX } } else { asked };
        let placement = if writes_keys { Placement::Apart } else { Placement::WithoutKeys };
        let request = |payload, shape, len: u32| Request {
            shape,
            placement,
            max_len: Some(len.into()),
            algorithm: Algorithm::Radix,
            ..Request::new(order.clone(), payload)
        };
        // Only the results have indices, so a sort's limit on those does not hold for the length.
        let longest = shape.row_len(max_len).min(max_len);
        let of_all = |len| Request { max_segment_len, ..request(Payload::INDICES, shape, len) };
        let mut problem = Problem { max_len, longest, ..of_all(0).check(device)? };
        let mut layout = ScratchLayout::new(device);
        if shape.has_offsets() {
            let grade = Request { placement: Placement::WithoutKeys, ..of_all(max_len) };
            let grade = SortPlan::new(device, grade, sorting)?;
            let way = Way::Segments(Box::new(OfSegments::new(
                device,
                &mut layout,
                grade,
                k,
                select.take,
            )?));
            let workspace = Workspace::new("top-k", layout, shape, max_len)?;
            return Ok(Self {
                problem,
                rows: Rows { row_len: 1, k: k as u32 },
                way,
                shape,
                workspace,
            });
        }
        ensure!(
            k <= longest.into(),
            InvalidArgument,
            "k is {k}, but a row has only {longest} keys"
        );
        problem.keep = k as u32;
        let rows = Rows { row_len: problem.row_len(), k: k as u32 };
        let results = u64::from(rows.kept(max_len));
        check_binding(device, &format!("the indices of {results} results"), 4 * results)?;
        let way = match sort_of_short_rows(device, &mut layout, &problem, short)? {
            Some(method) => Way::Short(method),
            None => {
                let is_whole = longest == max_len && k > FEW_RESULTS;
                let shape = if is_whole { Shape::Whole } else { Shape::Rows { len: k.max(1) } };
                let request = request(Payload::Values { bytes: 4 }, shape, rows.kept(max_len));
                let sort = SortPlan::new(device, request, sorting)?;
                let inner = sort.clone();
                let sorting = move |len| inner.workspace.scratch_for(rows.kept(len as u32).into());
                Way::Long {
                    select: selection(device, &mut layout, (&problem, rows), select)?,
                    sort_scratch: layout.nested_growing(max_len, sorting)?,
                    sort: Box::new(sort),
                }
            }
        };
        let workspace = Workspace::new("top-k", layout, shape, max_len)?;
        Ok(Self { problem, rows, way, shape: asked, workspace })
    }

    /// The most results of an extent.
    pub fn results(&self, extent: CheckedExtent) -> u32 {
        if extent.has_offsets { extent.len * self.rows.k } else { self.rows.kept(extent.len) }
    }

    /// Of a result's key, which may be left out, and of its index.
    pub fn result_bytes(&self) -> [u64; 2] {
        [self.problem.result_bytes() - 4, 4]
    }

    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.problem.max_len.into()) as u32;
        if let Way::Segments(of_segments) = &self.way {
            return of_segments.cost(len, self.result_bytes());
        }
        let kept = u64::from(self.rows.kept(len));
        match &self.way {
            _ if kept == 0 => Cost::default(),
            Way::Short(_) | Way::Segments(_) => {
                let bytes =
                    u64::from(len) * self.problem.key_bytes() + kept * self.problem.result_bytes();
                Cost { dispatches: 1, data_bytes: bytes, status_bytes: 0 }
            }
            Way::Long { select, sort, .. } => select.cost(len).then(sort.cost(kept)),
        }
    }

    /// Refuses `to` unless it holds the results of every row that `extent` allows.
    fn check_results(&self, to: PairSlices, extent: CheckedExtent) -> Result<[Column; 2]> {
        let Rows { row_len, k } = self.rows;
        let [key_bytes, index_bytes] = self.result_bytes();
        let indices = Column::new("top-k", "indices", to.values, index_bytes)?;
        let keys = Column::new("top-k", "best keys", to.keys, key_bytes)?;
        let rest = extent.len % row_len;
        ensure!(
            rest == 0 || rest >= k || extent.on_device,
            InvalidArgument,
            "k is {k}, but the last row has only {rest} keys"
        );
        let (results, holds) = (self.results(extent), keys.len().1.min(indices.len().1));
        ensure!(
            holds >= results.into(),
            InvalidArgument,
            "{}, so the results take {results} elements, but their slices hold {holds}",
            match extent.has_offsets {
                true => format!("there can be {} segments", extent.len),
                false => extent.described(),
            }
        );
        Ok([keys, indices])
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Bytes,
        to: PairSlices,
        given_extent: Extent,
        scratch: Bytes,
    ) -> Result<()> {
        let key_bytes = self.problem.key_bytes();
        let inputs = [("keys", keys.len() / key_bytes)];
        let (mut call, extent) = self.workspace.call_over(scratch, given_extent, &inputs, &[])?;
        let (columns, kept) = (self.check_results(to, extent)?, self.results(extent));
        let keys = call.reads("keys", keys, u64::from(extent.capacity) * key_bytes)?;
        let from = Data { keys, values: call.placeholder };
        let results = call.writes_pairs(columns, kept)?;
        if kept == 0 {
            return Ok(());
        }
        let run = Run::new(&mut call, from, results, extent);
        rec.chain(c"vkprim top-k", |rec| match &self.way {
            Way::Segments(of_segments) => {
                of_segments.record(rec, &run, given_extent, to.keys.is_some())
            }
            Way::Short(method) => method.record(rec, &self.problem, run),
            Way::Long { select, sort, sort_scratch } => {
                let (best, extent) = select.record(rec, &run)?;
                let values = best.values.truncate(4 * u64::from(kept));
                let from = PairSlices { keys: Some(best.keys), values: Some(values) };
                let kept = match extent.on_device {
                    true => Len::Device(extent.device_len.cast()),
                    false => Len::Host(kept.into()),
                };
                rec.compute_barrier();
                sort.record(
                    rec,
                    Slices::Apart { from, to },
                    kept.into(),
                    sort_scratch.of(run.scratch),
                )
            }
        })
    }
}

fn selection(
    device: &Device,
    layout: &mut ScratchLayout,
    (problem, rows): (&Problem, Rows),
    kernels: SelectKernels,
) -> Result<Box<dyn Selection>> {
    let tuning = Tuning::new(device, problem.order.key_words, rows.row_len)?;
    check_workgroups(device.limits(), rows.tiles(problem.max_len, tuning.tile()).into())?;
    Ok(if BestOfTiles::suits(rows.k, tuning) {
        Box::new(BestOfTiles::new(device, layout, (problem, rows), tuning, kernels.best)?)
    } else {
        Box::new(RadixSelect::new(device, layout, (problem, rows), tuning, kernels)?)
    })
}
