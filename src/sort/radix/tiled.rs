//! Long inputs, a tile per workgroup: one sweep, or count, accumulate and distribute.

use super::layout::Layout;
use super::{RADIX, Strategy, Tuning, passes};
use crate::record::{Faults, Length, check_workgroups};
use crate::sort::kernels::{copy, count, distribute, histogram, prepare, sweep};
use crate::sort::problem::{Data, Problem};
use crate::{Bytes, Device, Grid, Kernel, Len, Recorder, Result, Scan};

pub(super) const PREPARE_WORKGROUP: u32 = 128;
/// Keeps a histogram workgroup's loops far below any driver's cap.
const MAX_TILES_PER_HISTOGRAM: u32 = 32;

#[derive(Debug)]
pub(in crate::sort) struct Tiled {
    pub(super) problem: Problem,
    pub(super) tuning: Tuning,
    pub(super) layout: Layout,
    pub(super) passes: Option<Passes>,
    pub(super) histogram_workgroups: u32,
    prepare: Kernel<prepare::Args>,
    copy: Option<Kernel<copy::Args>>,
    max_workgroups: u32,
}

#[derive(Debug)]
pub(super) enum Passes {
    OneSweep {
        histogram: Kernel<histogram::Args>,
        sweep: Kernel<sweep::Args>,
    },
    ThreeStep {
        count: Kernel<count::Args>,
        accumulate: Box<Scan<u32>>,
        distribute: Kernel<distribute::Args>,
    },
}

/// What `prepare` leaves for the rest of the chain.
struct Prepared {
    per_tile: Grid,
    histogram: Grid,
    counts_len: Len,
}

impl Tiled {
    pub(super) fn new(device: &Device, problem: &Problem, tuning: Tuning) -> Result<Self> {
        let tiles = problem.max_len.div_ceil(tuning.tile());
        check_workgroups(device.limits(), tiles.into())?;
        let passes = (passes(problem) > 0)
            .then(|| Passes::new(device, problem, tuning, tiles))
            .transpose()?;
        let accumulate = match &passes {
            Some(Passes::ThreeStep { accumulate, .. }) => Some(accumulate.scratch()),
            _ => None,
        };
        let layout = Layout::new(device, problem, tiles, accumulate)?;
        let build_copy = || {
            let variant = copy::Variant {
                key_words: problem.order.key_words,
                value_words: problem.value_words,
            };
            let spec =
                copy::Spec { workgroup: tuning.workgroup, keys: tuning.keys, ..Default::default() };
            Kernel::build(device, copy::shader(device, variant, spec)?)
        };
        let spec = prepare::Spec { workgroup: PREPARE_WORKGROUP };
        Ok(Self {
            problem: problem.clone(),
            prepare: Kernel::build(device, prepare::shader(device, prepare::Variant {}, spec)?)?,
            copy: layout.ends_with_copy().then(build_copy).transpose()?,
            histogram_workgroups: tuning
                .histogram_workgroups
                .max(tiles.div_ceil(MAX_TILES_PER_HISTOGRAM)),
            max_workgroups: device.limits().max_workgroups,
            tuning,
            layout,
            passes,
        })
    }

    pub(super) fn record(
        &self,
        rec: &mut Recorder,
        data: Data,
        length: Length,
        scratch: Bytes,
    ) -> Result<()> {
        let (order, layout) = (&self.problem.order, &self.layout);
        let (encoding, bit_range) = (order.encoding(), order.bit_range());
        let (sort_len, table) = (layout.state.of(scratch), layout.table.of(scratch));
        let steps = (0..passes(&self.problem)).map(|pass| (pass, layout.pass(pass, data, scratch)));
        let prepared = self.prepare(rec, length, scratch)?;
        match &self.passes {
            Some(Passes::OneSweep { histogram: counting, sweep: moving }) => {
                let args = histogram::Args {
                    source_keys: data.keys,
                    sort_len,
                    status: table,
                    encoding,
                    bit_range,
                };
                rec.dispatch(counting, &args, prepared.histogram)?;
                for (pass, step) in steps {
                    rec.compute_barrier();
                    let args = move_args!(sweep, order, step, { sort_len, status: table, pass });
                    rec.dispatch(moving, args, prepared.per_tile)?;
                }
            }
            Some(Passes::ThreeStep { count: counting, accumulate, distribute: moving }) => {
                for (pass, step) in steps {
                    if pass > 0 {
                        rec.compute_barrier();
                    }
                    let source_keys = step.from.keys;
                    let args = count::Args {
                        source_keys,
                        sort_len,
                        counts: table,
                        encoding,
                        bit_range,
                        pass,
                    };
                    rec.dispatch(counting, &args, prepared.per_tile)?;
                    rec.compute_barrier();
                    accumulate.record_in_place(
                        rec,
                        table.cast(),
                        prepared.counts_len,
                        layout.accumulate.of(scratch),
                    )?;
                    rec.compute_barrier();
                    let args =
                        move_args!(distribute, order, step, { sort_len, offsets: table, pass });
                    rec.dispatch(moving, args, prepared.per_tile)?;
                }
            }
            None => {}
        }
        if let Some((kernel, step)) = self.copy.as_ref().zip(layout.last_copy(data, scratch)) {
            if self.passes.is_some() {
                rec.compute_barrier();
            }
            rec.dispatch(kernel, move_args!(copy, order, step, { sort_len }), prepared.per_tile)?;
        }
        Ok(())
    }

    /// The digit offsets that `prepare` clears.
    pub(super) fn offsets(&self) -> u32 {
        if self.tuning.strategy == Strategy::OneSweep { passes(&self.problem) * RADIX } else { 0 }
    }

    fn prepare(&self, rec: &mut Recorder, length: Length, scratch: Bytes) -> Result<Prepared> {
        let (state, grids) = (self.layout.state.of(scratch), self.layout.grids.of(scratch));
        let args = prepare::Args {
            device_len: length.on_device.unwrap_or(self.layout.table.of(scratch)),
            sort_len: state,
            grids,
            len_on_device: length.on_device.is_some().into(),
            capacity: length.capacity,
            tile: self.tuning.tile(),
            radix: RADIX,
            offsets: self.offsets(),
            histogram_workgroups: self.histogram_workgroups,
            max_workgroups: self.max_workgroups,
        };
        rec.dispatch(&self.prepare, &args, Grid::Linear(1))?;
        if length.on_device.is_some() {
            rec.indirect_barrier();
            return Ok(Prepared {
                per_tile: Grid::Indirect(grids.cast()),
                histogram: Grid::Indirect(grids.cast().slice(4..)?),
                counts_len: Len::Device(state.cast().slice(1..2)?),
            });
        }
        rec.compute_barrier();
        let tiles = length.capacity.div_ceil(self.tuning.tile());
        Ok(Prepared {
            per_tile: Grid::Linear(tiles),
            histogram: Grid::Linear(tiles.min(self.histogram_workgroups)),
            counts_len: Len::Host(u64::from(tiles) * u64::from(RADIX)),
        })
    }
}

impl Passes {
    fn new(device: &Device, problem: &Problem, tuning: Tuning, tiles: u32) -> Result<Self> {
        let (key_words, value_words) = (problem.order.key_words, problem.value_words);
        let Tuning { workgroup, keys, by_atomics, poll, spin, .. } = tuning;
        let Faults { withhold_every, reverse_atomics } = Faults::of(device);
        if tuning.strategy == Strategy::OneSweep {
            let spec = histogram::Spec { workgroup, keys, passes: passes(problem) };
            let histogram = histogram::shader(device, histogram::Variant { key_words }, spec)?;
            let spec = sweep::Spec {
                workgroup,
                keys,
                by_atomics,
                reverse_atomics,
                poll,
                spin,
                withhold_every,
            };
            let sweep = sweep::shader(device, sweep::Variant { key_words, value_words }, spec)?;
            return Ok(Self::OneSweep {
                histogram: Kernel::build(device, histogram)?,
                sweep: Kernel::build(device, sweep)?,
            });
        }
        let count =
            count::shader(device, count::Variant { key_words }, count::Spec { workgroup, keys })?;
        let spec = distribute::Spec { workgroup, keys, by_atomics, reverse_atomics };
        let distribute =
            distribute::shader(device, distribute::Variant { key_words, value_words }, spec)?;
        let accumulate =
            Scan::sum::<u32>().exclusive().max_len(u64::from(tiles) * u64::from(RADIX));
        Ok(Self::ThreeStep {
            count: Kernel::build(device, count)?,
            accumulate: Box::new(accumulate.build(device)?),
            distribute: Kernel::build(device, distribute)?,
        })
    }
}
