//! The route of the data through scratch, pass by pass, and the copy that may end it.

use super::passes::Passes;
use super::tile_shape::{Strategy, TileShape};
use super::tuning::{Short, Tuning};
use crate::device::{Bytes, Device, Result};
use crate::record::{Grid, Growing, Kernel, Recorder, ScratchLayout};
use crate::sort::kernels::constants::data::{
    ABSOLUTE, DECODE, DROP_KEYS, ENCODE, MAKE_INDICES, PACKED, UNPACK,
};
use crate::sort::kernels::{Move, copy};
use crate::sort::problem::Problem;
use crate::sort::radix_kernels::PassKernels;
use crate::sort::run::Run;
use crate::tile::{Order, Shape};
use crate::types::Data;

/// What one dispatch reads and writes, and how it compares.
#[derive(Clone)]
pub(super) struct Step {
    pub from: Data,
    pub to: Data,
    pub flags: u32,
    pub index_bits: u32,
    pub order: Order,
}

/// Whether a step reads the caller's input, and whether it writes the caller's result.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub is_first: bool,
    pub is_last: bool,
}

impl Step {
    /// From the caller's input straight to the caller's result.
    pub fn direct(problem: &Problem, run: &Run) -> Self {
        Self::new(problem, run.from, run.to, Ends { is_first: true, is_last: true })
    }

    /// Of whole keys, with their values.
    pub fn new(problem: &Problem, from: Data, to: Data, Ends { is_first, is_last }: Ends) -> Self {
        let order = problem.order.clone();
        // Keys stay encoded from the first step to the last. But 16-bit keys are widened by their
        // sign, so they are stored as the caller has them.
        let has_encoding = order.has_encoding();
        let flags = flag(MAKE_INDICES, is_first && problem.makes_indices)
            | flag(ABSOLUTE, is_first && problem.absolute)
            | flag(DROP_KEYS, is_last && !problem.writes_keys())
            | flag(ENCODE, has_encoding && (is_first || order.half_keys))
            | flag(DECODE, has_encoding && (is_last || order.half_keys));
        Self { from, to, flags, index_bits: 0, order }
    }

    pub fn data(&self) -> Move {
        Move {
            source_keys: self.from.keys,
            source_values: self.from.values,
            target_keys: self.to.keys,
            target_values: self.to.values,
            flags: self.flags,
            index_bits: self.index_bits,
        }
    }

    pub fn is_packed(&self) -> bool {
        self.flags & PACKED != 0
    }

    /// As `visit.glsl` takes it.
    pub fn encodes(&self) -> u32 {
        self.flags & ENCODE
    }
}

fn packed_order() -> Order {
    Order::of::<u32>()
}

fn flag(flag: u32, is_set: bool) -> u32 {
    if is_set { flag } else { 0 }
}

/// What a kernel has to be built for, to move the data in one form.
#[derive(Clone, Copy)]
pub(super) struct Form<'a> {
    pub kernels: &'static PassKernels,
    pub order: &'a Order,
}

/// Something for the data as the caller has them, and for packed words where a pass reads those.
#[derive(Debug)]
pub(super) struct ByForm<T> {
    plain: T,
    packed: Option<T>,
}

impl<T> ByForm<T> {
    pub fn new(
        problem: &Problem,
        tuning: Tuning,
        build: impl Fn(Form) -> Result<T>,
    ) -> Result<Self> {
        let plain = Form { kernels: &tuning.kernels.passes, order: &problem.order };
        let packed = problem.packed.filter(|_| tuning.shape.passes(problem).packed > 0);
        Ok(Self {
            plain: build(plain)?,
            packed: packed
                .map(|kernels| build(Form { kernels, order: &packed_order() }))
                .transpose()?,
        })
    }

    pub fn of(&self, step: &Step) -> &T {
        self.packed.as_ref().filter(|_| step.is_packed()).unwrap_or(&self.plain)
    }
}

/// A copy of the keys and of the values in scratch. A call's passes or its merge by ranks use them,
/// never both.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spare {
    keys: Growing,
    /// Packed words go here too.
    values: Growing,
}

impl Spare {
    pub fn new(
        layout: &mut ScratchLayout,
        problem: &Problem,
        passes: Option<Passes>,
        short: Option<Short>,
    ) -> Result<Self> {
        // One tile goes straight to the result.
        let merged = short.filter(|short| problem.max_len > short.tiling.full_len);
        let merged = merged.map_or(0, |short| u64::from(short.up_to));
        let mut region = |name, has_passes: bool, bytes: u64| {
            let most = if has_passes { u64::MAX } else { merged };
            let size = move |len: u64| (len.min(most) * bytes).next_multiple_of(4);
            layout.growing(name, problem.max_len, size)
        };
        let passes_keep_keys = passes.is_some_and(|passes| passes.key_stops() > 0);
        let passes_keep_values = passes.is_some_and(|passes| passes.count > 1);
        Ok(Self {
            keys: region("the keys", passes_keep_keys, problem.key_bytes())?,
            values: region("the values", passes_keep_values, problem.value_bytes())?,
        })
    }

    pub fn of(self, run: &Run) -> Data {
        Data { keys: self.keys.of(run.scratch), values: self.values.of(run.scratch) }
    }
}

#[derive(Debug)]
pub(super) struct Route {
    pub passes: Passes,
    /// The data alternate between this and the result.
    pub spare: Spare,
    /// Takes the result's turn for keys that are no part of it.
    second_keys: Growing,
    /// For a last pass that sorts no digit, where no sweep can make it.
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
        let passes = tuning.shape.passes(problem);
        let build_copy = || {
            let TileShape { workgroup, keys, .. } = tuning.shape;
            let segmented = problem.shape != Shape::Whole;
            let spec = copy::Spec { workgroup, keys, segmented, ..Default::default() };
            let shader = tuning.kernels.copy.shader(device, spec)?;
            problem.order.kernel(device, shader)
        };
        let has_sweeps = tuning.strategy == Strategy::OneSweep && passes.digits > 0;
        let needs_second = !problem.writes_keys() && passes.key_stops() > 1;
        Ok(Self {
            spare: Spare::new(layout, problem, Some(passes), tuning.short)?,
            second_keys: problem.per_key(layout, "the keys", needs_second, problem.key_bytes())?,
            copy: (passes.count > passes.digits && !has_sweeps).then(build_copy).transpose()?,
            passes,
        })
    }

    /// What pass number `pass` reads and writes.
    pub fn step(&self, pass: u32, problem: &Problem, run: &Run) -> Step {
        let Passes { count, index_bits, .. } = self.passes;
        let [from, to] = [pass, pass + 1].map(|done| self.data_after(done, problem, run));
        let ends = Ends { is_first: pass == 0, is_last: pass + 1 == count };
        if !self.passes.packed_after(pass) {
            return Step { index_bits, ..Step::new(problem, from, to, ends) };
        }
        // Packed words lie where the indices would, and move as keys that need no encoding.
        let [from, to] = [from, to].map(|data| Data { keys: data.values, ..Data::default() });
        let order = Order { bits: problem.order.bits.clone(), ..packed_order() };
        Step { from, to, flags: PACKED | flag(UNPACK, ends.is_last), index_bits, order }
    }

    /// Records the copy, if there is one, after a barrier for the other passes, if there were any.
    pub fn finish(
        &self,
        rec: &mut Recorder,
        problem: &Problem,
        run: &Run,
        tiles: Tiles,
    ) -> Result<()> {
        let Some(kernel) = &self.copy else { return Ok(()) };
        if self.passes.digits > 0 {
            rec.compute_barrier();
        }
        let step = self.step(self.passes.digits, problem, run);
        let args = &copy::Args {
            order: step.order.words(),
            data: step.data(),
            state: tiles.state,
            tile_table: tiles.table,
        };
        rec.dispatch(kernel, args, tiles.grid)
    }

    /// Where the data lie once `done` passes have run. Where there are none, it gives a range that
    /// the pass does not otherwise use, as a placeholder.
    fn data_after(&self, done: u32, problem: &Problem, run: &Run) -> Data {
        let (spare, at_result) = (self.spare.of(run), (self.passes.count - done).is_multiple_of(2));
        let keys = match done {
            0 => run.from.keys,
            _ if problem.writes_keys() && at_result => run.to.keys,
            _ if !problem.writes_keys() && done.is_multiple_of(2) => {
                self.second_keys.of(run.scratch)
            }
            _ => spare.keys,
        };
        let values = match done {
            0 if !problem.makes_indices => run.from.values,
            _ if at_result => run.to.values,
            _ => spare.values,
        };
        Data { keys, values }
    }
}
