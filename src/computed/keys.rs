//! The dispatch that computes the keys, and leaves them in scratch.
//!
//! Dropped elements go before any pass of the sort. A pass is bound by its instructions, not by
//! memory, so ranking them once would cost more than writing the kept ones' indices does.

use super::kernels::constants::kept_keys::{KEPT_AT, PAYLOAD_AT, RESULTS_AT};
use super::kernels::{computed_kept_keys, computed_keys};
use crate::device::{Bytes, Device, Parameters, Result, Slice};
use crate::record::{CarvedScratch, Cost, Growing, Kernel, Params, Recorder, ScratchLayout};
use crate::tile::{CheckedExtent, CustomKernels, LookBack, Tiler};
use crate::types::Storage;

/// Of a tile's entry in look-back.
const ENTRY_WORDS: u32 = 2;
/// Of shared memory for each invocation.
const SHARED_BYTES: u32 = 14;
/// An element may be a large struct, so an invocation takes fewer than a select's does.
const MOST_ITEMS: u32 = 8;

/// A user's `key`, and how its input is stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeyOperator {
    pub kernels: CustomKernels,
    pub element_bytes: u64,
    pub storage: Storage,
    pub key_bytes: u64,
}

/// What goes with each key that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Carried {
    Nothing,
    Index,
    Value { words: u32 },
}

#[derive(Debug)]
pub(super) struct Keys {
    method: Method,
    tiler: Tiler,
    operator: KeyOperator,
    keys: Growing,
}

#[derive(Debug)]
enum Method {
    All(Kernel<computed_keys::Args>),
    Kept {
        kernel: Kernel<computed_kept_keys::Args>,
        look_back: LookBack,
        carried: Carried,
        payload: Growing,
    },
}

/// The checked arguments of one run.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub extent: CheckedExtent,
    pub source: Bytes,
    pub values: Bytes,
    pub count: Bytes,
    pub most_results: u32,
    pub params: Params,
    pub scratch: CarvedScratch,
}

/// What is left in scratch of the elements that were kept.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    /// Their indices or values, if they carry any.
    pub carried: Option<Bytes>,
    /// Their number, and the number of results that they give.
    pub len: Slice<u32>,
    pub results: Slice<u32>,
}

impl KeyOperator {
    pub fn has_keep(self, device: &Device) -> bool {
        self.kernels.has(device, "computed_kept_keys")
    }
}

impl Carried {
    pub fn bytes(self) -> u64 {
        match self {
            Self::Nothing => 0,
            Self::Index => 4,
            Self::Value { words } => 4 * u64::from(words),
        }
    }
}

impl Keys {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        operator: KeyOperator,
        carried: Carried,
        max_len: u32,
    ) -> Result<Self> {
        // It is a select with other stores, so it takes that one's tuning.
        let (workgroup, items, look_back) = device.tuned("select", max_len.into(), |entry| {
            let known = [&["workgroup", "rows"][..], &LookBack::PARAMETERS].concat();
            let parameters = Parameters::new(device, entry, &known)?;
            let workgroup = parameters.workgroup(256, SHARED_BYTES)?;
            let items = parameters.get("rows", MOST_ITEMS, 1, u32::BITS)?.min(MOST_ITEMS);
            Ok((workgroup, items, LookBack::new(&parameters, workgroup)?))
        })?;
        let (KeyOperator { kernels, storage, key_bytes, .. }, tile) = (operator, workgroup * items);
        let keys = layout.growing("the computed keys", max_len, move |len| len * key_bytes)?;
        if !operator.has_keep(device) {
            let spec = computed_keys::Spec { workgroup, items, storage: storage as u32 };
            let builtin = computed_keys::shader(device, Default::default(), spec)?;
            let shader =
                storage.fit(CustomKernels::replace(Some(kernels), device, builtin)?, "source");
            let method = Method::All(Kernel::build(device, shader)?);
            return Ok(Self {
                method,
                tiler: Tiler::new(device, layout, max_len, tile)?,
                operator,
                keys,
            });
        }
        let spec = computed_kept_keys::Spec {
            workgroup,
            items,
            value_words: if let Carried::Value { words } = carried { words } else { 0 },
            indices: carried == Carried::Index,
            poll: look_back.poll,
            spin: look_back.spin,
            withhold_every: device.faults().withhold_every,
            ..Default::default()
        };
        let builtin = computed_kept_keys::shader(device, Default::default(), spec)?;
        let shader = storage.fit(CustomKernels::replace(Some(kernels), device, builtin)?, "source");
        let payload_bytes = move |len| 4 * u64::from(PAYLOAD_AT) + len * carried.bytes();
        let method = Method::Kept {
            payload: layout.growing(
                "the kept elements' indices or values",
                max_len,
                payload_bytes,
            )?,
            kernel: Kernel::build(device, shader)?,
            look_back,
            carried,
        };
        let tiler = Tiler::with_status(device, layout, max_len, tile, ENTRY_WORDS)?;
        Ok(Self { method, tiler, operator, keys })
    }

    pub fn drops_some(&self) -> bool {
        matches!(self.method, Method::Kept { .. })
    }

    /// For a host length, if the operator reads all of each element.
    pub fn cost(&self, len: u64, kept: u64) -> Cost {
        let KeyOperator { element_bytes, key_bytes, .. } = self.operator;
        let read = len * element_bytes + 4;
        match &self.method {
            Method::All(_) => Cost { data_bytes: read + len * key_bytes, ..Cost::bookkeeping(1) },
            Method::Kept { look_back, carried, .. } => {
                let value_bytes = if *carried == Carried::Index { 0 } else { carried.bytes() };
                Cost {
                    dispatches: 2,
                    data_bytes: read + kept * (key_bytes + carried.bytes() + value_bytes),
                    status_bytes: 8 + look_back.status_bytes(self.tiler.tiles(len), ENTRY_WORDS),
                }
            }
        }
    }

    /// Gives room for as many keys as the extent's capacity. The barrier after it is the caller's.
    pub fn record(&self, rec: &mut Recorder, run: Run) -> Result<(Bytes, Option<Kept>)> {
        let Run { extent, source, values, count, most_results, params, scratch } = run;
        let (keys, capacity) = (self.keys.of(scratch), u64::from(extent.capacity));
        let per_tile = self.tiler.begin(rec, scratch, extent)?;
        let kept = match &self.method {
            Method::All(kernel) => {
                let args =
                    computed_keys::Args { extent, source, keys, count, most_results, params };
                rec.dispatch(kernel, &args, per_tile)?;
                None
            }
            Method::Kept { kernel, carried, payload, .. } => {
                let (payload, status) = (payload.of(scratch), self.tiler.status.of(scratch));
                let args = computed_kept_keys::Args {
                    extent,
                    source,
                    values,
                    keys,
                    payload,
                    count,
                    status,
                    most_results,
                    params,
                };
                rec.dispatch(kernel, &args, per_tile)?;
                let from = |word: u32| payload.cast::<u32>().slice(u64::from(word)..);
                let each = from(PAYLOAD_AT)?.bytes().truncate(capacity * carried.bytes());
                let carried = (*carried != Carried::Nothing).then_some(each);
                Some(Kept { carried, len: from(KEPT_AT)?, results: from(RESULTS_AT)? })
            }
        };
        Ok((keys.truncate(capacity * self.operator.key_bytes), kept))
    }
}
