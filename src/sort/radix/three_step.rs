//! Count, accumulate, distribute: no workgroup ever looks at another's result.

use super::route::{Route, Tiles};
use super::{RADIX, Tuning};
use crate::record::{Faults, Region, ScratchLayout};
use crate::sort::kernels::{count, distribute};
use crate::sort::prepare::COUNTS_LEN_AT;
use crate::sort::problem::{Problem, Run};
use crate::{Device, Grid, Kernel, Len, Recorder, Result, Scan};

#[derive(Debug)]
pub(super) struct ThreeStep {
    count: Kernel<count::Args>,
    pub accumulate: Scan<u32>,
    distribute: Kernel<distribute::Args>,
    scratch: Region,
}

impl ThreeStep {
    pub fn new(
        device: &Device,
        problem: &Problem,
        tuning: Tuning,
        layout: &mut ScratchLayout,
    ) -> Result<Self> {
        let (key_words, value_words) = (problem.order.key_words, problem.value_words);
        let Tuning { workgroup, keys, by_atomics, .. } = tuning;
        let count =
            count::shader(device, count::Variant { key_words }, count::Spec { workgroup, keys })?;
        let reverse_atomics = Faults::of(device).reverse_atomics;
        let spec = distribute::Spec { workgroup, keys, by_atomics, reverse_atomics };
        let distribute =
            distribute::shader(device, distribute::Variant { key_words, value_words }, spec)?;
        let counts = u64::from(problem.max_len.div_ceil(tuning.tile())) * u64::from(RADIX);
        let accumulate = Scan::sum::<u32>().exclusive().max_len(counts).build(device)?;
        Ok(Self {
            count: Kernel::build(device, count)?,
            distribute: Kernel::build(device, distribute)?,
            scratch: layout.nested(accumulate.scratch()),
            accumulate,
        })
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        (problem, run, route): (&Problem, &Run, &Route),
        tiles: Tiles,
    ) -> Result<()> {
        let Tiles { state: sort_len, words: counts, grid, .. } = tiles;
        let (encoding, bit_range) = (problem.order.encoding(), problem.order.bit_range());
        let counts_len = match grid {
            Grid::Linear(tiles) => Len::Host(u64::from(tiles) * u64::from(RADIX)),
            _ => Len::Device(sort_len.cast().slice(COUNTS_LEN_AT..)?),
        };
        for (pass, step) in route.passes(problem, run) {
            if pass > 0 {
                rec.compute_barrier();
            }
            let args = count::Args {
                source_keys: step.from.keys,
                sort_len,
                counts,
                encoding,
                bit_range,
                pass,
            };
            rec.dispatch(&self.count, &args, grid)?;
            rec.compute_barrier();
            self.accumulate.record_in_place(
                rec,
                counts.cast(),
                counts_len,
                self.scratch.of(run.scratch),
            )?;
            rec.compute_barrier();
            let args =
                move_args!(distribute, problem.order, step, { sort_len, offsets: counts, pass });
            rec.dispatch(&self.distribute, args, grid)?;
        }
        Ok(())
    }
}
