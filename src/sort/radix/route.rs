//! The route of the data through scratch, pass by pass, and the copy that may end it.

use super::{DROP_KEYS, Move, Tuning, make_indices, passes};
use crate::record::{Region, ScratchLayout};
use crate::sort::kernels::copy;
use crate::sort::problem::{Data, Problem, Run, Shape};
use crate::{Bytes, Device, Grid, Kernel, Recorder, Result};

#[derive(Debug)]
pub(super) struct Route {
    /// A sort alternates between the caller's keys and the first; a grade between these two.
    keys: [Region; 2],
    values: Region,
    /// Where the passes do not leave the result with the caller.
    copy: Option<Kernel<copy::Args>>,
}

/// The bookkeeping that a chain's passes share.
#[derive(Clone, Copy)]
pub(super) struct Tiles {
    pub state: Bytes,
    /// A word per tile and digit: one sweep's status, or the counts.
    pub words: Bytes,
    pub table: Bytes,
    /// A workgroup per tile.
    pub grid: Grid,
}

impl Route {
    pub fn new(
        device: &Device,
        problem: &Problem,
        tuning: Tuning,
        layout: &mut ScratchLayout,
    ) -> Result<Self> {
        let (passes, is_grade) = (passes(problem), problem.is_grade);
        // A grade's last pass writes no keys, and its values go straight to the caller.
        let stored_passes = passes.saturating_sub(is_grade.into());
        let room =
            |needed: bool, bytes: u64| if needed { u64::from(problem.max_len) * bytes } else { 0 };
        let build_copy = || {
            let variant = copy::Variant {
                key_words: problem.order.key_words,
                value_words: problem.value_words,
            };
            let (Tuning { workgroup, keys, .. }, segmented) =
                (tuning, problem.shape != Shape::Whole);
            let spec = copy::Spec { workgroup, keys, segmented, ..Default::default() };
            Kernel::build(device, copy::shader(device, variant, spec)?)
        };
        let needs_copy = if is_grade { passes == 0 } else { passes % 2 == 1 };
        Ok(Self {
            keys: [
                layout.region("the keys", room(stored_passes > 0, problem.key_bytes()))?,
                layout
                    .region("the keys", room(is_grade && stored_passes > 1, problem.key_bytes()))?,
            ],
            values: layout.region("the values", room(stored_passes > 0, problem.value_bytes()))?,
            copy: needs_copy.then(build_copy).transpose()?,
        })
    }

    /// Each pass, and what it reads and writes.
    pub fn passes(&self, problem: &Problem, run: &Run) -> impl Iterator<Item = (u32, Move)> {
        let flag = |flag: u32, set: bool| if problem.is_grade && set { flag } else { 0 };
        (0..passes(problem)).map(move |pass| {
            let flags = flag(make_indices(problem), pass == 0)
                | flag(DROP_KEYS, pass + 1 == passes(problem));
            let [from, to] = [pass, pass + 1].map(|done| self.data_after(done, problem, run));
            (pass, Move { from, to, flags })
        })
    }

    pub fn ends_with_copy(&self) -> bool {
        self.copy.is_some()
    }

    /// Records the copy, if there is one, after a barrier for the passes, if there were any.
    pub fn finish(
        &self,
        rec: &mut Recorder,
        problem: &Problem,
        run: &Run,
        tiles: Tiles,
    ) -> Result<()> {
        let Some(kernel) = &self.copy else { return Ok(()) };
        let own = Data { keys: self.keys[0].of(run.scratch), values: self.values.of(run.scratch) };
        let step = if problem.is_grade {
            let (from, to) =
                (Data { keys: run.data.keys, ..own }, Data { keys: own.keys, ..run.data });
            Move { from, to, flags: make_indices(problem) | DROP_KEYS }
        } else {
            rec.compute_barrier();
            Move { from: own, to: run.data, flags: 0 }
        };
        let args = move_args!(copy, problem.order, step, { sort_len: tiles.state, tile_table: tiles.table });
        rec.dispatch(kernel, args, tiles.grid)
    }

    /// Where the data lie once `done` passes have run.
    fn data_after(&self, done: u32, problem: &Problem, run: &Run) -> Data {
        let (caller, own_values) = (run.data, self.values.of(run.scratch));
        if !problem.is_grade {
            let own = Data { keys: self.keys[0].of(run.scratch), values: own_values };
            return if done.is_multiple_of(2) { caller } else { own };
        }
        Data {
            keys: if done == 0 {
                caller.keys
            } else {
                self.keys[(done as usize - 1) % 2].of(run.scratch)
            },
            values: if (passes(problem) - done).is_multiple_of(2) {
                caller.values
            } else {
                own_values
            },
        }
    }
}
