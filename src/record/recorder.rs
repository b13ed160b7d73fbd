//! Writes dispatches and barriers to the caller's command buffer.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::{self, Handle};

use super::args::{ArgWriter, Args};
use super::barrier::Access;
use super::command::{Command, Dispatch, Workgroups};
use super::grid::{Grid, check_folding, check_workgroups, linear};
use super::hazards::Hazards;
use super::kernel::Kernel;
use super::operator::OperatorInputs;
use super::placing::place;
use super::recording::Recording;
use crate::device::{
    Bytes, Device, Error, Forms, Lease, PARAMS_BINDING, PLACES_BINDING, RawCommandBuffer, Result,
    ensure,
};

/// Called after each command is written.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&Command);

/// Records operations, the caller's own kernels and barriers into a command buffer.
///
/// Recording submits nothing and compiles nothing, and all that it allocates is in its [`Recording`]. A call that fails
/// leaves the command buffer as it was. A dispatch overwrites the bound compute pipeline, the
/// compute descriptor sets and the push constants; nothing else.
///
/// One from [`Recorder::new`] records just the barriers that it is given. That of a `Gpu`'s or
/// wgpu's job also adds those that are missing.
pub struct Recorder<'a> {
    device: &'a Device,
    pub(crate) commands: vk::CommandBuffer,
    recording: &'a mut Recording,
    /// Within a chain, commands wait in the recording until all of it is checked.
    in_chain: bool,
    /// What barriers may name. Other accesses cannot happen on the queue, and are left out.
    pub(crate) possible: Access,
    pub(crate) observer: Option<Observer<'a>>,
    pub(super) confined: Option<Confined>,
    /// Where missing barriers are added.
    pub(crate) hazards: Option<Hazards>,
    /// Within [`chain_with`](Self::chain_with).
    operator: Option<OperatorInputs>,
}

struct BegunChain {
    /// Its first staged command.
    start: usize,
    is_nested: bool,
}

impl<'a> Recorder<'a> {
    /// A recorder on the caller's command buffer.
    ///
    /// # Safety
    /// `command_buffer` belongs to `device` and to a queue family with compute, and with graphics
    /// if a barrier names a graphics stage. While the recorder
    /// is used it is in the recording state, outside a render pass, and no other thread uses its
    /// pool. `recording` is not reset or dropped while the command buffer is pending or may still
    /// be submitted. Barriers order all commands that access the same memory where one writes it:
    /// an operation that races with another on its scratch can write out of bounds.
    pub unsafe fn new(
        device: &'a Device,
        command_buffer: impl Into<RawCommandBuffer>,
        recording: &'a mut Recording,
    ) -> Self {
        // A chain that a panic ended may have left commands behind.
        recording.staged.clear();
        Self {
            device,
            commands: command_buffer.into().0,
            recording,
            in_chain: false,
            possible: Access::ALL_KINDS,
            observer: None,
            confined: None,
            hazards: None,
            operator: None,
        }
    }

    /// Makes the accesses `before`, recorded earlier, finish before the accesses `after`.
    pub fn barrier(&mut self, before: Access, after: Access) {
        self.push(Command::Barrier(before & self.possible, after & self.possible));
    }

    /// The barrier between two dispatches where the second depends on the first.
    ///
    /// It is also all that two operations need to share scratch. The first may have read a grid
    /// from there, but waiting for a dispatch includes waiting for that read.
    pub fn compute_barrier(&mut self) {
        self.barrier(Access::COMPUTE_WRITE, Access::COMPUTE);
    }

    /// As [`compute_barrier`](Self::compute_barrier), where the first dispatch wrote a later one's
    /// grid. It costs more: write all grids in one kernel and pay once.
    pub fn indirect_barrier(&mut self) {
        self.barrier(Access::COMPUTE_WRITE, Access::COMPUTE | Access::INDIRECT_READ);
    }

    /// Dispatches `kernel`. Bindings that overlap where one is written are an error.
    pub fn dispatch<A: Args>(&mut self, kernel: &Kernel<A>, args: &A, grid: Grid) -> Result<()> {
        self.dispatch_dyn(&kernel.forms, args, grid)
    }

    /// Apart, so that it is compiled once and not for each type of arguments.
    fn dispatch_dyn(&mut self, forms: &Forms, args: &dyn Args, grid: Grid) -> Result<()> {
        let pipeline = &forms.plain;
        ensure!(
            Arc::ptr_eq(&pipeline.core, &self.device.core)
                && Arc::ptr_eq(&pipeline.core, &self.recording.core),
            InvalidArgument,
            "kernel {}, the recorder and its recording must come from one Device",
            pipeline.code.name
        );
        let workgroups = self.resolve(grid)?;
        check_folding(pipeline, grid, self.device.limits())?;
        if matches!(workgroups, Workgroups::Direct(counts) if counts.contains(&0)) {
            return Ok(());
        }
        let mut args = ArgWriter::collect(args, self.operator.as_ref(), &pipeline.code)?;
        let mut uniforms = Vec::new();
        for binding in &pipeline.code.bindings {
            self.keep(binding.name, args.resource(binding.index).lease())?;
            if binding.index == PARAMS_BINDING {
                args.params = self.uniform(
                    PARAMS_BINDING,
                    self.operator.unwrap_or_default().all_params(),
                    &mut uniforms,
                )?;
            }
        }
        let (pipeline, places) = place(self.device, forms, &mut args)?;
        if let Some(places) = places {
            args.places =
                self.uniform(PLACES_BINDING, bytemuck::cast_slice(&places.0), &mut uniforms)?;
        }
        let set = match self.device.core.is_detached {
            true => vk::DescriptorSet::null(),
            false => self.recording.pools.reserve(pipeline)?,
        };
        self.recording.shares.push(pipeline.clone());
        self.push(Command::Dispatch(Dispatch {
            pipeline: pipeline.clone(),
            args,
            set,
            workgroups,
            uniforms,
        }));
        Ok(())
    }

    /// What to bind for a uniform buffer with these contents. A detached device lists them.
    fn uniform(
        &mut self,
        binding: u32,
        bytes: &[u8],
        listed: &mut Vec<(u32, Vec<u8>)>,
    ) -> Result<Bytes> {
        if !self.device.core.is_detached {
            return self.recording.constants.add(bytes);
        }
        listed.push((binding, bytes.to_vec()));
        Ok(Bytes::default())
    }

    /// Records all of `steps` or, if they return an error, none. Debuggers show them under `label`.
    ///
    /// The commands reach the command buffer when the outermost chain ends, so record nothing
    /// directly into it meanwhile.
    pub fn chain(
        &mut self,
        label: &'static CStr,
        steps: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        // Only this much is compiled for each closure.
        let begun = self.begin_chain(label);
        let result = steps(self);
        self.end_chain(begun, result.is_ok());
        result
    }

    /// A [`chain`](Self::chain) whose kernels may have a custom operator in them.
    pub(crate) fn chain_with(
        &mut self,
        label: &'static CStr,
        operator: &OperatorInputs,
        steps: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = self.operator.replace(*operator);
        let result = self.chain(label, steps);
        self.operator = outer;
        result
    }

    /// A slice that holds `bytes` for as long as the commands may run.
    pub(crate) fn constants(&mut self, bytes: &[u8]) -> Result<Bytes> {
        self.recording.constants.add(bytes)
    }

    fn begin_chain(&mut self, label: &'static CStr) -> BegunChain {
        let begun = BegunChain { start: self.recording.staged.len(), is_nested: self.in_chain };
        self.in_chain = true;
        self.push(Command::BeginLabel(label));
        begun
    }

    fn end_chain(&mut self, begun: BegunChain, succeeded: bool) {
        self.in_chain = begun.is_nested;
        if succeeded {
            self.push(Command::EndLabel);
        } else {
            self.recording.staged.truncate(begun.start);
        }
    }

    /// From here on, adds a barrier before each dispatch that would race with an earlier one.
    #[doc(hidden)]
    pub fn add_missing_barriers(&mut self) {
        self.hazards.get_or_insert_with(Hazards::new);
    }

    /// Holds a share in the resource that `lease` names, if any.
    pub(crate) fn keep(&mut self, name: &str, lease: Option<Lease>) -> Result<()> {
        // A detached device runs nothing, so nothing need stay alive.
        let lease = lease.filter(|_| !self.device.core.is_detached);
        if let Some(lease) = lease.filter(|&lease| !self.confined.is_some_and(|own| own.has(lease)))
        {
            let share = self.device.core.leases.share(lease).ok_or_else(|| {
                Error::InvalidArgument(format!(
                    "{name} was dropped, or belongs to another Gpu or another wgpu command buffer"
                ))
            })?;
            self.recording.shares.push(share);
        }
        Ok(())
    }

    fn resolve(&mut self, grid: Grid) -> Result<Workgroups> {
        let limits = self.device.limits();
        match grid {
            Grid::Linear(count) => {
                check_workgroups(limits, count.into())?;
                Ok(Workgroups::Direct(linear(count, limits)))
            }
            Grid::Xyz(counts) => {
                let (along_x, others) = (limits.max_workgroups_x, limits.max_workgroups);
                ensure!(
                    counts[0] <= along_x && counts[1].max(counts[2]) <= others,
                    LimitExceeded,
                    "a grid of {counts:?} is over the limit of {along_x} along x, or of {others} \
                     along y and z; use Grid::Linear"
                );
                Ok(Workgroups::Direct(counts))
            }
            Grid::Indirect(slice) => {
                slice.truncate(3).check_plain("an indirect grid")?;
                ensure!(
                    slice.len() >= 3 && slice.offset.is_multiple_of(4) && !slice.buffer.is_null(),
                    InvalidArgument,
                    "an indirect grid needs three aligned words but was given {slice:?}"
                );
                ensure!(
                    self.confined.is_none_or(|own| slice.lease != Some(own.storage_only)),
                    InvalidArgument,
                    "scratch and indirect grids need a buffer with INDIRECT usage"
                );
                self.keep("the indirect grid", slice.lease)?;
                Ok(Workgroups::Indirect(slice.truncate(3)))
            }
        }
    }

    fn push(&mut self, command: Command) {
        self.recording.staged.push(command);
        if self.in_chain {
            return;
        }
        let mut write = |command: &Command| {
            // SAFETY: `new` vouches for the command buffer, and the recording holds the rest.
            unsafe { command.emit(self.device, self.commands) };
            if let Some(observer) = &mut self.observer {
                observer(command);
            }
        };
        for command in self.recording.staged.drain(..) {
            // Only now, so that a chain that failed has left no hazards behind.
            if let Some(hazards) = &mut self.hazards
                && let Some(barrier) = hazards.barrier_before(&command)
            {
                write(&barrier);
            }
            write(&command);
        }
    }
}

/// The leases of one recorder.
#[derive(Clone, Copy)]
pub(super) struct Confined {
    pub any_use: Lease,
    /// For buffers that cannot hold a grid.
    pub storage_only: Lease,
}

impl Confined {
    pub fn has(self, lease: Lease) -> bool {
        lease == self.any_use || lease == self.storage_only
    }
}

impl std::fmt::Debug for Recorder<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Recorder({:?})", self.commands)
    }
}
