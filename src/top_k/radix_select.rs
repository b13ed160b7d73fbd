//! The selection for a large k. Each pass counts one digit of a row's keys, and so finds that digit
//! of its k-th key. A last dispatch collects the keys up to that one.

use super::kernels::constants::{
    count::STATUS_WORDS, slots::SLOT_SHARE, threshold::THRESHOLD_ROOM,
};
use super::kernels::{Select, top_k_collect, top_k_count};
use super::rows::Rows;
use super::selection::{SelectKernels, Selection};
use super::start::Start;
use super::tuning::Tuning;
use crate::device::{Device, Result};
use crate::record::{Cost, Growing, Kernel, Recorder, ScratchLayout};
use crate::sort::{Problem, Run};
use crate::tile::{CheckedExtent, LookBack, Order};
use crate::types::Data;

#[derive(Debug)]
pub(super) struct RadixSelect {
    start: Start,
    count: Kernel<top_k_count::Args>,
    collect: Kernel<top_k_collect::Args>,
    order: Order,
    rows: Rows,
    tuning: Tuning,
    passes: u32,
    /// For each pass of each row.
    histograms: Growing,
    /// For each tile: its slot of candidates, and its entry in look-back.
    slot_keys: Growing,
    slot_indices: Growing,
    status: Growing,
    /// For each result.
    best_keys: Growing,
    best_indices: Growing,
}

/// The digits that a histogram counts, and their groups; see `groups.glsl`.
fn digits_and_groups(tuning: Tuning) -> (u32, u32) {
    let digits = 1 << tuning.digit_bits;
    (digits, digits.min(tuning.workgroup))
}

fn histogram_words(tuning: Tuning) -> u32 {
    let (digits, groups) = digits_and_groups(tuning);
    digits + groups + THRESHOLD_ROOM
}

impl RadixSelect {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        (problem, rows): (&Problem, Rows),
        tuning: Tuning,
        kernels: SelectKernels,
    ) -> Result<Self> {
        let Tuning { workgroup, items, digit_bits, look_back: LookBack { poll, spin } } = tuning;
        let (order, tile) = (problem.order.clone(), tuning.tile());
        let passes = (order.bits.len() as u32).div_ceil(digit_bits);
        let withhold_every = device.faults().withhold_every;
        let count = top_k_count::Spec { workgroup, items, digit_bits };
        let collect =
            top_k_collect::Spec { workgroup, items, digit_bits, poll, spin, withhold_every };

        let start = Start::new(device, layout, (rows.k, tuning), 1)?;
        // A region with `bytes` for each of some things, which `count` counts in a number of keys.
        let mut region = |name, bytes: u64, count: fn(Rows, u32, u32) -> u32| {
            let size = move |len| bytes * u64::from(count(rows, len as u32, tile));
            layout.growing(name, problem.max_len, move |len| size(len).next_multiple_of(4))
        };
        let each_row = |rows: Rows, len, _| rows.count(len);
        let each_result = |rows: Rows, len, _| rows.kept(len);
        // The first entry is the tile counter.
        let each_entry = |rows: Rows, len, tile| rows.tiles(len, tile) + 1;
        let (all_passes, slot) = (u64::from(passes), u64::from(tile / SLOT_SHARE));
        let histogram_bytes = 4 * u64::from(histogram_words(tuning));
        Ok(Self {
            histograms: region("the rows' histograms", all_passes * histogram_bytes, each_row)?,
            slot_keys: region(
                "the candidates",
                slot * 4 * u64::from(order.key_words),
                Rows::tiles,
            )?,
            slot_indices: region("the candidates' indices", slot * 4, Rows::tiles)?,
            status: region("the tiles' status", 4 * u64::from(STATUS_WORDS), each_entry)?,
            best_keys: region("the best keys", order.key_bytes(), each_result)?,
            best_indices: region("the best keys' indices", 4, each_result)?,
            count: order.kernel(device, kernels.count.shader(device, count)?)?,
            collect: order.kernel(device, kernels.collect.shader(device, collect)?)?,
            start,
            order,
            rows,
            tuning,
            passes,
        })
    }
}

impl Selection for RadixSelect {
    fn cost(&self, len: u32) -> Cost {
        let (passes, key_bytes) = (u64::from(self.passes), self.order.key_bytes());
        let (tile, (digits, groups)) = (self.tuning.tile(), digits_and_groups(self.tuning));
        let [rows, tiles, kept] =
            [self.rows.count(len), self.rows.tiles(len, tile), self.rows.kept(len)].map(u64::from);
        let cleared = rows * u64::from(histogram_words(self.tuning));
        // A tile adds to no more digits than it has places for. It later reads the groups, the
        // digits of one, and with each invocation the number in its slot.
        let added = digits.min(self.rows.k) + groups;
        let read = groups + digits / groups + self.tuning.workgroup;
        let counts = passes * (cleared + tiles * u64::from(added + read));
        // At worst a slot is filled by the last pass, and then read in place of the tile.
        let slot_words = tiles * u64::from(tile / SLOT_SHARE * (self.order.key_words + 1));
        Cost {
            dispatches: self.passes + 2,
            data_bytes: (passes + 1) * u64::from(len) * key_bytes + kept * (key_bytes + 4),
            status_bytes: 4 * (counts + slot_words)
                + self.tuning.look_back.status_bytes(tiles, STATUS_WORDS),
        }
    }

    fn record(&self, rec: &mut Recorder, run: &Run) -> Result<(Data, CheckedExtent)> {
        let (Run { extent, scratch, .. }, order) = (*run, self.order.words());
        let [histograms, slot_keys, slot_indices, status] =
            [self.histograms, self.slot_keys, self.slot_indices, self.status]
                .map(|region| region.of(scratch));
        let (target_keys, target_indices) =
            (self.best_keys.of(scratch), self.best_indices.of(scratch));
        let select =
            |step| Select { k: self.rows.k, step, source_keys: run.from.keys, target_keys };

        let words_of_row = self.passes * histogram_words(self.tuning);
        self.start.record(rec, run, 1, Some((histograms, words_of_row)))?;
        let per_tile = self.start.grid(run, 0, self.rows.tiles(extent.len, self.tuning.tile()))?;
        for pass in 0..self.passes {
            let args = top_k_count::Args {
                order,
                extent,
                select: select(pass),
                histograms,
                slot_keys,
                slot_indices,
                status,
            };
            rec.dispatch(&self.count, &args, per_tile)?;
            rec.compute_barrier();
        }
        let args = top_k_collect::Args {
            order,
            extent,
            select: select(self.passes),
            histograms,
            slot_keys,
            slot_indices,
            status,
            target_indices,
        };
        rec.dispatch(&self.collect, &args, per_tile)?;
        let best = Data { keys: target_keys, values: target_indices };
        Ok((best, self.start.left_by(run, 0, self.rows.kept(extent.len))?))
    }
}
