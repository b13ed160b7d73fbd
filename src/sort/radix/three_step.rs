//! Count, accumulate, distribute: no workgroup ever looks at another's result.

use super::route::{ByForm, Form, Route, Tiles};
use super::tile_shape::TileShape;
use super::tuning::Tuning;
use crate::device::{Device, Result};
use crate::record::{Grid, Growing, Kernel, Len, Recorder, ScratchLayout};
use crate::scan::{Scan, ScanBuilder};
use crate::sort::kernels::constants::state::STATE_COUNTS_LEN_AT;
use crate::sort::kernels::{count, distribute};
use crate::sort::problem::Problem;
use crate::sort::run::Run;

#[derive(Debug)]
pub(super) struct ThreeStep {
    kernels: ByForm<(Kernel<count::Args>, Kernel<distribute::Args>)>,
    pub accumulate: Scan<u32>,
    scratch: Growing,
    shape: TileShape,
}

impl ThreeStep {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        tuning: Tuning,
    ) -> Result<Self> {
        let shape @ TileShape { workgroup, keys, digit_bits, ranking } = tuning.shape;
        let reverse_atomics = device.faults().reverse_atomics;
        let kernels = |Form { kernels, order }: Form| {
            let spec = count::Spec { workgroup, keys, digit_bits };
            let count = order.kernel(device, kernels.count.shader(device, spec)?)?;
            let spec = distribute::Spec {
                workgroup,
                keys,
                digit_bits,
                ranking: ranking as u32,
                reverse_atomics,
            };
            Ok((count, order.kernel(device, kernels.distribute.shader(device, spec)?)?))
        };
        let counts_of = move |len: u32| shape.words_of(len.div_ceil(shape.len()));
        let counts = counts_of(problem.max_len);
        let accumulate = ScanBuilder::sum_in_place().exclusive().max_len(counts).build(device)?;
        let scan = accumulate.clone();
        let scratch = move |len| scan.scratch_for(counts_of(len as u32));
        Ok(Self {
            kernels: ByForm::new(problem, tuning, kernels)?,
            scratch: layout.nested_growing(problem.max_len, scratch)?,
            accumulate,
            shape,
        })
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        (problem, run, route): (&Problem, &Run, &Route),
        tiles: Tiles,
    ) -> Result<()> {
        let Tiles { state, words: counts, grid, .. } = tiles;
        let counts_len = match grid {
            Grid::Linear(tiles) => Len::Host(self.shape.words_of(tiles)),
            _ => Len::Device(state.cast().slice(STATE_COUNTS_LEN_AT..)?),
        };
        for pass in 0..route.passes.digits {
            if pass > 0 {
                rec.compute_barrier();
            }
            let (mut step, mut digit_number) = (route.step(pass, problem, run), pass);
            if step.is_packed() {
                // The word holds the digits from the first packed pass's on, above the index.
                let sorted = route.passes.digits - route.passes.packed;
                let unsorted_bits = step.order.bits.len() as u32 - sorted * self.shape.digit_bits;
                step.order.bits = step.index_bits..step.index_bits + unsorted_bits;
                digit_number -= sorted;
            }
            let (count, distribute) = self.kernels.of(&step);
            let (source_keys, encodes) = (step.from.keys, step.encodes());
            let args = &count::Args {
                order: step.order.words(),
                source_keys,
                encodes,
                state,
                counts,
                digit_number,
            };
            rec.dispatch(count, args, grid)?;
            rec.compute_barrier();
            let scratch = self.scratch.of(run.scratch);
            self.accumulate.record_in_place(rec, counts.cast(), counts_len, scratch)?;
            rec.compute_barrier();
            let packs = route.passes.packed_after(pass + 1).into();
            let args = &distribute::Args {
                order: step.order.words(),
                data: step.data(),
                state,
                offsets: counts,
                digit_number,
                packs,
            };
            rec.dispatch(distribute, args, grid)?;
        }
        Ok(())
    }
}
