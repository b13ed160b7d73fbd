//! Radix select: finds each row's k-th key a digit at a time, and collects the k in index order.

use super::kernels::constants::threshold::{SLOT_SHARE, THRESHOLD_WORDS};
use super::kernels::{Select, top_k_collect, top_k_count, top_k_pick};
use super::rows::Rows;
use crate::device::{Device, Parameters, Result};
use crate::record::{
    Cost, Grid, Growing, Kernel, Len, Recorder, Region, ScratchLayout, check_workgroups,
};
use crate::sort::{Problem, Run};
use crate::tile::{Grids, LookBack, Order};
use crate::types::PairSlices;

/// Of a tile's entry in look-back: its keys that beat the threshold, and those that tie.
const ENTRY_WORDS: u32 = 4;
/// Of shared memory for each invocation, besides the histogram.
const SHARED_BYTES: u32 = 24;
/// Three passes take a 32-bit key. Rows shorter than this would spend more on such histograms than
/// a fourth pass costs.
const WIDE_DIGIT: u32 = 11;
const NARROW_DIGIT: u32 = 8;
const LONG_ROW: u32 = 1 << 14;

#[derive(Clone, Copy)]
pub(super) struct SelectKernels(top_k_count::Linked, top_k_collect::Linked);

impl SelectKernels {
    pub const fn new(key_words: u32) -> Self {
        Self(
            top_k_count::link(top_k_count::Variant { key_words }),
            top_k_collect::link(top_k_collect::Variant { key_words }),
        )
    }
}

#[derive(Debug)]
pub(super) struct RadixSelect {
    pick: Kernel<top_k_pick::Args>,
    count: Kernel<top_k_count::Args>,
    collect: Kernel<top_k_collect::Args>,
    order: Order,
    sizes: Sizes,
    look_back: LookBack,
    grids: Grids,
    kept: Region,
    /// For each row: thresholds and histograms. For each tile: its slot's keys and indices, and its
    /// status. For each result: its key and its index.
    regions: [Growing; 7],
}

#[derive(Clone, Copy, Debug)]
struct Sizes {
    rows: Rows,
    tile: u32,
    digit_bits: u32,
}

impl Sizes {
    fn rows(self, len: u32) -> u32 {
        len.div_ceil(self.rows.row_len)
    }

    /// As `tiles_of` in `common.glsl`.
    fn tiles(self, len: u32) -> u32 {
        let row_len = self.rows.row_len;
        len / row_len * row_len.div_ceil(self.tile) + (len % row_len).div_ceil(self.tile)
    }
}

impl RadixSelect {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        shape: Rows,
        SelectKernels(count, collect): SelectKernels,
    ) -> Result<Self> {
        let (order, max_len) = (problem.order.clone(), problem.max_len);
        let class = format!("topk.k{}", 32 * order.key_words);
        let (workgroup, rows, digit_bits, look_back) =
            device.tuned(&class, shape.row_len.into(), |entry| {
                let known =
                    [&["workgroup", "rows", "digit_bits"][..], &LookBack::PARAMETERS].concat();
                let parameters = Parameters::new(device, entry, &known)?;
                let workgroup = parameters.workgroup(256, SHARED_BYTES)?;
                let usual = if shape.row_len >= LONG_ROW { WIDE_DIGIT } else { NARROW_DIGIT };
                Ok((
                    workgroup,
                    parameters.get("rows", 16 / order.key_words, 1, u32::BITS)?,
                    parameters.get("digit_bits", usual, NARROW_DIGIT, WIDE_DIGIT)?,
                    LookBack::new(&parameters, workgroup)?,
                ))
            })?;
        let sizes = Sizes { rows: shape, tile: workgroup * rows, digit_bits };
        check_workgroups(device.limits(), sizes.tiles(max_len).into())?;

        let LookBack { poll, spin } = look_back;
        let withhold_every = device.faults().withhold_every;
        let pick = top_k_pick::shader(
            device,
            Default::default(),
            top_k_pick::Spec { workgroup, digit_bits },
        )?;
        let count = count.shader(device, top_k_count::Spec { workgroup, rows, digit_bits })?;
        let collect = collect
            .shader(device, top_k_collect::Spec { workgroup, rows, poll, spin, withhold_every })?;

        let mut each = |name, count: fn(Sizes, u32) -> u32, bytes: u64| {
            let size = move |len| (bytes * u64::from(count(sizes, len as u32))).next_multiple_of(4);
            layout.growing(name, max_len, size)
        };
        let (slot, kept) =
            (u64::from(sizes.tile / SLOT_SHARE), |sizes: Sizes, len| sizes.rows.kept(len));
        let regions = [
            each("the rows' thresholds", Sizes::rows, 4 * THRESHOLD_WORDS)?,
            each("the rows' histograms", Sizes::rows, 4 << digit_bits)?,
            each("the candidates", Sizes::tiles, slot * 4 * u64::from(order.key_words))?,
            each("the candidates' indices", Sizes::tiles, slot * 4)?,
            each("the tiles' status", |sizes, len| sizes.tiles(len) + 1, (4 * ENTRY_WORDS).into())?,
            each("the best keys", kept, order.key_bytes())?,
            each("the best keys' indices", kept, 4)?,
        ];
        Ok(Self {
            pick: Kernel::build(device, pick)?,
            count: order.kernel(device, count)?,
            collect: order.kernel(device, collect)?,
            grids: Grids::new(device, layout, 1)?,
            kept: layout.region("the number of results", 4)?,
            order,
            sizes,
            look_back,
            regions,
        })
    }

    /// The bits of each pass, from the top down.
    fn digits(&self) -> impl Iterator<Item = [u32; 2]> {
        let (bits, width) = (self.order.bits.clone(), self.sizes.digit_bits);
        let tops = (bits.start + 1..=bits.end).rev().step_by(width as usize);
        tops.map(move |top| [top.saturating_sub(width).max(bits.start), top])
    }

    pub fn cost(&self, len: u32) -> Cost {
        let (passes, key) = (self.digits().count() as u64, self.order.key_bytes());
        let [rows, tiles, kept] =
            [self.sizes.rows(len), self.sizes.tiles(len), self.sizes.rows.kept(len)].map(u64::from);
        let (radix, slot) = (1 << self.sizes.digit_bits, u64::from(self.sizes.tile / SLOT_SHARE));
        // A histogram is read and cleared, and a tile adds to no more of it than it has places for.
        let counts =
            rows * radix * (2 * passes + 1) + tiles * passes * radix.min(self.sizes.rows.k.into());
        // At worst a slot is filled by the last pass, and then read in place of the tile.
        let slots = tiles * slot * (4 * u64::from(self.order.key_words) + 4);
        Cost {
            dispatches: 2 * passes as u32 + 2,
            data_bytes: (passes + 1) * u64::from(len) * key + kept * (key + 4),
            status_bytes: 4 * counts + slots + self.look_back.status_bytes(tiles, ENTRY_WORDS),
        }
    }

    /// Gives the results in index order, and their number.
    pub fn record(&self, rec: &mut Recorder, run: &Run) -> Result<(PairSlices, Len)> {
        let (Sizes { rows, tile, .. }, Run { extent, scratch, .. }) = (self.sizes, *run);
        let [thresholds, histograms, slot_keys, slot_indices, status, target_keys, target_indices] =
            self.regions.map(|region| region.of(scratch));
        let ((grids, max_workgroups), kept) = (self.grids.args(scratch), self.kept.of(scratch));
        let select = Select { k: rows.k, tile, source_keys: run.from.keys, target_keys };
        let order = self.order.words();
        let pick = |rec: &mut Recorder, digit_bits, grids| {
            let args = top_k_pick::Args {
                order,
                extent,
                select,
                digit_bits,
                max_workgroups,
                thresholds,
                histograms,
                kept,
                grids,
            };
            rec.dispatch(&self.pick, &args, Grid::Linear(extent.parts()))
        };
        let mut digit_bits = [self.order.bits.end; 2];
        pick(rec, digit_bits, grids)?;
        let results = u64::from(rows.kept(extent.len));
        let (per_tile, kept_len) = if extent.on_device {
            rec.indirect_barrier();
            (self.grids.at(scratch, 0)?, Len::Device(kept.cast()))
        } else {
            rec.compute_barrier();
            (Grid::Linear(self.sizes.tiles(extent.len)), Len::Host(results))
        };
        for digit in self.digits() {
            digit_bits = digit;
            let args = top_k_count::Args {
                order,
                extent,
                select,
                digit_bits,
                max_workgroups,
                thresholds,
                slot_keys,
                slot_indices,
                status,
                histograms,
            };
            rec.dispatch(&self.count, &args, per_tile)?;
            rec.compute_barrier();
            pick(rec, digit_bits, run.written_placeholder)?;
            rec.compute_barrier();
        }
        let args = top_k_collect::Args {
            order,
            extent,
            select,
            digit_bits,
            max_workgroups,
            thresholds,
            slot_keys,
            slot_indices,
            status,
            target_indices,
        };
        rec.dispatch(&self.collect, &args, per_tile)?;
        let values = Some(target_indices.truncate(4 * results));
        Ok((PairSlices { keys: Some(target_keys), values }, kept_len))
    }
}
