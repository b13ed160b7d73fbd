//! The route of the data through scratch, trip by trip, and the copy that may end it.

use super::trips::Trips;
use super::{Strategy, Tuning};
use crate::record::{Growing, ScratchLayout};
use crate::sort::kernels::constants::data::{ABSOLUTE, DROP_KEYS, MAKE_INDICES, PACKED, UNPACK};
use crate::sort::kernels::copy;
use crate::sort::key::Order;
use crate::sort::linked::PassKernels;
use crate::sort::problem::{Problem, Shape};
use crate::sort::run::{Data, Run};
use crate::{Bytes, Device, Grid, Kernel, Recorder, Result};

/// What one dispatch reads and writes, and how it compares.
#[derive(Clone)]
pub(super) struct Move {
    pub from: Data,
    pub to: Data,
    pub flags: u32,
    pub index_bits: u32,
    pub order: Order,
}

impl Move {
    /// From the caller's input straight to the caller's result.
    pub fn direct(problem: &Problem, run: &Run) -> Self {
        let Run { from, to, .. } = *run;
        let flags = first_flags(problem) | last_flags(problem);
        Self { from, to, flags, index_bits: 0, order: problem.order.clone() }
    }

    pub fn is_packed(&self) -> bool {
        self.flags & PACKED != 0
    }
}

fn packed_order() -> Order {
    Order::of::<u32>()
}

fn first_flags(problem: &Problem) -> u32 {
    flag(MAKE_INDICES, problem.makes_indices) | flag(ABSOLUTE, problem.absolute)
}

fn last_flags(problem: &Problem) -> u32 {
    flag(DROP_KEYS, !problem.writes_keys())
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

/// Something for the data as the caller has them, and for packed words where a trip reads those.
#[derive(Debug)]
pub(super) struct ByForm<T> {
    plain: T,
    packed: Option<T>,
}

impl<T> ByForm<T> {
    pub fn new(
        problem: &Problem,
        (tuning, trips): (Tuning, Trips),
        build: impl Fn(Form) -> Result<T>,
    ) -> Result<Self> {
        let plain = Form { kernels: &tuning.kernels.passes, order: &problem.order };
        let packed = problem.packed.filter(|_| trips.packed > 0);
        Ok(Self {
            plain: build(plain)?,
            packed: packed
                .map(|kernels| build(Form { kernels, order: &packed_order() }))
                .transpose()?,
        })
    }

    pub fn of(&self, step: &Move) -> &T {
        self.packed.as_ref().filter(|_| step.is_packed()).unwrap_or(&self.plain)
    }
}

#[derive(Debug)]
pub(super) struct Route {
    pub trips: Trips,
    /// Keys alternate between the first and the result; where they are no result, between these
    /// two.
    keys: [Growing; 2],
    /// Values and packed words alternate between this and the result.
    values: Growing,
    /// For a last trip that is no pass, and that no sweep can make.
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
        let trips = Trips::new(problem, tuning.digit_bits);
        let build_copy = || {
            let (Tuning { workgroup, keys, .. }, segmented) =
                (tuning, problem.shape != Shape::Whole);
            let half_keys = problem.order.half_keys;
            let spec = copy::Spec { workgroup, keys, segmented, half_keys, ..Default::default() };
            Kernel::build(
                device,
                problem.order.fit(device, tuning.kernels.copy.shader(device, spec)?)?,
            )
        };
        let has_sweeps = tuning.strategy == Strategy::OneSweep && trips.passes > 0;
        let needs_second = !problem.writes_keys() && trips.key_stops() > 1;
        Ok(Self {
            keys: [
                problem.per_key(layout, "the keys", trips.key_stops() > 0, problem.key_bytes())?,
                problem.per_key(layout, "the keys", needs_second, problem.key_bytes())?,
            ],
            values: problem.per_key(
                layout,
                "the values",
                trips.count > 1,
                problem.value_bytes(),
            )?,
            copy: (trips.count > trips.passes && !has_sweeps).then(build_copy).transpose()?,
            trips,
        })
    }

    /// What trip number `trip` reads and writes.
    pub fn step(&self, trip: u32, problem: &Problem, run: &Run) -> Move {
        let Trips { count, index_bits, .. } = self.trips;
        let [from, to] = [trip, trip + 1].map(|done| self.data_after(done, problem, run));
        let (is_first, is_last) = (trip == 0, trip + 1 == count);
        if !self.trips.packed_after(trip) {
            let flags = flag(first_flags(problem), is_first) | flag(last_flags(problem), is_last);
            return Move { from, to, flags, index_bits, order: problem.order.clone() };
        }
        // Packed words lie where the indices would, and move as keys that need no encoding.
        let [from, to] = [from, to].map(|data| Data { keys: data.values, ..Data::default() });
        let order = Order { bits: problem.order.bits.clone(), ..packed_order() };
        Move { from, to, flags: PACKED | flag(UNPACK, is_last), index_bits, order }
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
        if self.trips.passes > 0 {
            rec.compute_barrier();
        }
        let step = self.step(self.trips.passes, problem, run);
        let args = move_args!(copy, step, { state: tiles.state, tile_table: tiles.table });
        rec.dispatch(kernel, args, tiles.grid)
    }

    /// Where the data lie once `done` trips have run. Where there are none, a range that the trip
    /// does not otherwise use stands in.
    fn data_after(&self, done: u32, problem: &Problem, run: &Run) -> Data {
        let at_result = (self.trips.count - done).is_multiple_of(2);
        let keys = match done {
            0 => run.from.keys,
            _ if !problem.writes_keys() => self.keys[(done as usize - 1) % 2].of(run.room),
            _ if at_result => run.to.keys,
            _ => self.keys[0].of(run.room),
        };
        let values = match done {
            0 if !problem.makes_indices => run.from.values,
            _ if at_result => run.to.values,
            _ => self.values.of(run.room),
        };
        Data { keys, values }
    }
}
