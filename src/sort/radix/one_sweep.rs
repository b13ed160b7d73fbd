//! One sweep: one histogram for all digits, then a dispatch per pass. For a whole input, the
//! histogram also finds which digits need a pass. The others' workgroups return at once; where they
//! would be many, the first pass gives them empty grids.

use super::route::{ByForm, Form, Route, Tiles};
use super::tile_shape::TileShape;
use super::tuning::{Tuning, Waits};
use crate::device::{Bytes, Device, Result};
use crate::record::{Grid, Kernel, Recorder, ScratchLayout};
use crate::sort::kernels::constants::state::MAX_PASSES;
use crate::sort::kernels::{histogram, sweep};
use crate::sort::problem::Problem;
use crate::sort::run::Run;
use crate::sort::tiling::Tiling;
use crate::tile::{Grids, Shape};

#[derive(Debug)]
pub(super) struct OneSweep {
    histogram: Kernel<histogram::Args>,
    sweep: ByForm<Kernel<sweep::Args>>,
    /// `None` where no pass can drop out.
    own_grids: Option<OwnGrids>,
}

/// Grids by which a pass that drops out launches nothing.
#[derive(Debug)]
struct OwnGrids {
    /// By the number of the pass.
    grids: Grids,
    tiling: Tiling,
    /// With fewer tiles, the barrier that the grids need would cost more than they save.
    from_tiles: u32,
}

impl OneSweep {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        tuning: Tuning,
    ) -> Result<Self> {
        let TileShape { workgroup, keys, digit_bits, ranking } = tuning.shape;
        let Waits { poll, wide_poll, few_tiles, spin } = tuning.waits;
        let faults = device.faults();
        let (withhold_every, reverse_atomics) = (faults.withhold_every, faults.reverse_atomics);
        let (segmented, passes) = (problem.shape != Shape::Whole, tuning.shape.passes(problem));
        let spec =
            histogram::Spec { workgroup, keys, digit_bits, digits: passes.digits, segmented };
        let histogram =
            problem.order.kernel(device, tuning.kernels.histogram.shader(device, spec)?)?;
        let sweep = |Form { kernels, order }: Form| {
            let spec = sweep::Spec {
                workgroup,
                keys,
                digit_bits,
                ranking: ranking as u32,
                reverse_atomics,
                poll,
                wide_poll,
                few_tiles,
                spin,
                withhold_every,
                segmented,
            };
            order.kernel(device, kernels.sweep.shader(device, spec)?)
        };
        let own_grids = match passes.droppable() {
            droppable if droppable == 0 || segmented => None,
            droppable => Some(OwnGrids {
                grids: Grids::new(device, layout, MAX_PASSES.into())?,
                tiling: tuning.tiling,
                from_tiles: tuning.skip_from.div_ceil(droppable),
            }),
        };
        Ok(Self { histogram, sweep: ByForm::new(problem, tuning, sweep)?, own_grids })
    }

    fn own_grids(&self, run: &Run) -> Option<&OwnGrids> {
        let pays = |own_grids: &&OwnGrids| {
            own_grids.tiling.tiles(run.extent.capacity) >= own_grids.from_tiles
        };
        self.own_grids.as_ref().filter(pays)
    }

    /// The later passes' grids, if this run has them.
    pub fn pass_grids(&self, run: &Run) -> Option<Bytes> {
        self.own_grids(run).map(|own_grids| own_grids.grids.args(run.scratch).0)
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        (problem, run, route): (&Problem, &Run, &Route),
        tiles: Tiles,
        histogram_grid: Grid,
    ) -> Result<()> {
        let Tiles { state, words: status, table: tile_table, .. } = tiles;
        let args = &histogram::Args {
            order: problem.order.words(),
            source_keys: run.from.keys,
            leading_keys: run.from.keys.truncate(problem.key_bytes()),
            encodes: problem.order.has_encoding().into(),
            state,
            status,
            tile_table,
        };
        rec.dispatch(&self.histogram, args, histogram_grid)?;
        for pass in 0..route.passes.count {
            let later_grids =
                self.own_grids(run).filter(|_| pass > 0).map(|own_grids| own_grids.grids);
            match later_grids {
                Some(_) if pass == 1 => rec.indirect_barrier(),
                _ => rec.compute_barrier(),
            }
            let step = route.step(pass, problem, run);
            let written_grids = self.pass_grids(run).filter(|_| pass == 0);
            let args = &sweep::Args {
                order: step.order.words(),
                data: step.data(),
                state,
                status,
                tile_table,
                pass,
                passes: route.passes.count,
                packed_passes: route.passes.packed,
                pass_grids: written_grids.unwrap_or(run.written_placeholder),
                writes_grids: written_grids.is_some().into(),
            };
            let grid = match later_grids {
                Some(grids) => grids.at(run.scratch, pass as usize)?,
                None => tiles.grid,
            };
            rec.dispatch(self.sweep.of(&step), args, grid)?;
        }
        Ok(())
    }
}
