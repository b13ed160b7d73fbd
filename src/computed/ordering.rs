//! What takes the computed keys: a sort, a grade or a top-k, without its types.

use super::keys::{Carried, Kept};
use crate::device::{Bytes, Device, Result};
use crate::record::{CarvedScratch, Cost, Extent, Growing, Len, Recorder, ScratchLayout};
use crate::select::Gather;
use crate::sort::{Methods, Payload, Plan as SortPlan, Request, Slices};
use crate::tile::{CheckedExtent, Shape};
use crate::top_k::{Kernels, Options, Plan as TopKPlan};
use crate::types::PairSlices;

/// An operation that was built to take keys from scratch.
pub(super) trait Ordering: std::fmt::Debug + Send + Sync {
    fn traits(&self) -> Traits;

    /// The most results of an extent.
    fn results(&self, extent: CheckedExtent) -> u32;

    /// For so many keys.
    fn cost(&self, len: u64) -> Cost;

    fn record(&self, rec: &mut Recorder, run: Run) -> Result<()>;
}

/// What the rest of the plan needs to know of it.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub name: &'static str,
    pub shape: Shape,
    pub max_len: u32,
    pub carried: Carried,
    /// Of one result: its key, and its value or index. Either may be 0.
    pub result_bytes: [u64; 2],
}

/// The arguments of one run, where `from` and `extent` are already those of the kept elements.
pub(super) struct Run {
    pub from: PairSlices,
    pub to: PairSlices,
    pub extent: Extent,
    pub kept: Option<Kept>,
    pub scratch: CarvedScratch,
}

#[derive(Debug)]
pub(super) struct Sorting {
    plan: SortPlan,
    carried: Carried,
    scratch: Growing,
}

impl Sorting {
    /// With `has_keep`, indices come with the keys, where a sort would otherwise count them itself.
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        (mut request, methods): (Request, Methods),
        has_keep: bool,
    ) -> Result<Self> {
        let carried = match &mut request.payload {
            Payload::None => Carried::Nothing,
            Payload::Values { bytes } => Carried::Value { words: (*bytes / 4) as u32 },
            Payload::Indices { are_given, .. } => {
                *are_given = has_keep;
                Carried::Index
            }
        };
        let plan = SortPlan::new(device, request, methods)?;
        let inner = plan.workspace.clone();
        let scratch = layout.nested_growing(inner.max_len, move |len| inner.scratch_for(len))?;
        Ok(Self { plan, carried, scratch })
    }
}

impl Ordering for Sorting {
    fn traits(&self) -> Traits {
        let problem = &self.plan.problem;
        Traits {
            name: if problem.is_grade() { "grade" } else { "sort" },
            shape: problem.shape,
            max_len: problem.max_len,
            carried: self.carried,
            result_bytes: [problem.result_bytes() - problem.value_bytes(), problem.value_bytes()],
        }
    }

    fn results(&self, extent: CheckedExtent) -> u32 {
        extent.capacity
    }

    fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len)
    }

    fn record(&self, rec: &mut Recorder, Run { from, to, extent, scratch, .. }: Run) -> Result<()> {
        self.plan.record(rec, Slices::Apart { from, to }, extent, self.scratch.of(scratch))
    }
}

#[derive(Debug)]
pub(super) struct Selecting {
    plan: TopKPlan,
    scratch: Growing,
    /// With `keep`, the top-k finds places among the kept keys. This looks up their indices.
    lookup: Option<(Gather<u32>, Growing)>,
}

impl Selecting {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        (options, kernels): (Options, Kernels),
        has_keep: bool,
    ) -> Result<Self> {
        let (k, plan) = (options.k, TopKPlan::new(device, options.clone(), kernels)?);
        let inner = plan.workspace.clone();
        let (max_len, is_whole) = (inner.max_len, options.shape == Shape::Whole);
        let scratch = layout.nested_growing(max_len, move |len| inner.scratch_for(len))?;
        let mut lookup = || {
            let places =
                layout.growing("the best keys' places", max_len, move |len| 4 * len.min(k))?;
            Ok((Gather::values().max_len(k).build(device)?, places))
        };
        let lookup: Option<Result<_>> = (has_keep && is_whole).then(&mut lookup);
        Ok(Self { lookup: lookup.transpose()?, plan, scratch })
    }
}

impl Ordering for Selecting {
    fn traits(&self) -> Traits {
        Traits {
            name: "top-k",
            shape: self.plan.shape,
            max_len: self.plan.workspace.max_len,
            carried: Carried::Index,
            result_bytes: self.plan.result_bytes(),
        }
    }

    fn results(&self, extent: CheckedExtent) -> u32 {
        self.plan.results(extent)
    }

    fn cost(&self, len: u64) -> Cost {
        let looked_up = self.lookup.as_ref().map(|(gather, _)| gather.cost(len));
        self.plan.cost(len).then(looked_up.unwrap_or_default())
    }

    fn record(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let Run { from, to, extent, kept, scratch } = run;
        let (keys, own_scratch) = (from.keys.unwrap_or_default(), self.scratch.of(scratch));
        let (Some((gather, places)), Some(kept), Some(indices)) = (&self.lookup, kept, to.values)
        else {
            return self.plan.record(rec, keys, to, extent, own_scratch);
        };
        let kept_indices = kept.carried.unwrap_or_default().cast::<u32>();
        let most = self.plan.results(CheckedExtent::first(kept_indices.len() as u32));
        let places: Bytes = places.of(scratch).truncate(4 * u64::from(most));
        self.plan.record(
            rec,
            keys,
            PairSlices { values: Some(places), ..to },
            extent,
            own_scratch,
        )?;
        rec.compute_barrier();
        gather.record(rec, kept_indices, places.cast(), indices.cast(), Len::Device(kept.results))
    }
}
