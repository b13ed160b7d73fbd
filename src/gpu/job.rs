//! A recorder that can also copy and time.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use ash::vk;
use bytemuck::Pod;

use super::timer::Timer;
use crate::device::{Error, Operand, RawCommandBuffer, Result, Slice, check_disjoint, ensure};
use crate::record::{Access, Command, Recorder};

/// What [`Gpu::record`](crate::Gpu::record) records with: a [`Recorder`] that adds missing
/// barriers, copies and timestamps.
pub struct Job<'a> {
    pub(super) recorder: Recorder<'a>,
    pub(super) vk: &'a ash::Device,
    pub(super) commands: vk::CommandBuffer,
    pub(super) watch: &'a RefCell<Watch>,
}

/// What is noted about commands as they are written.
pub(super) struct Watch {
    pub timer: Timer,
    /// While each dispatch is timed: the stamp at which the next one starts.
    pub last_stamp: Option<u32>,
    pub failure: Option<Error>,
    #[cfg(feature = "testing")]
    pub trace: Vec<super::trace::Step>,
}

impl Watch {
    /// # Safety
    /// `commands` is being recorded, and `command` was just written to it.
    pub unsafe fn observe(&mut self, commands: vk::CommandBuffer, command: &Command) {
        #[cfg(feature = "testing")]
        self.trace.extend(super::trace::Step::of(command));
        if let (Command::Dispatch(dispatch), Some(from)) = (command, self.last_stamp) {
            match unsafe { self.timer.stamp(commands) } {
                Ok(to) => {
                    self.timer.spans.push((dispatch.pipeline.code.name, from, to));
                    self.last_stamp = Some(to);
                }
                Err(error) => self.failure = Some(error),
            }
        }
    }
}

impl Job<'_> {
    /// The command buffer, for Vulkan commands of your own between the job's. It is being recorded
    /// until the job ends. Barriers round those commands are yours, and so is keeping alive what
    /// only they name.
    pub fn command_buffer(&mut self) -> RawCommandBuffer {
        RawCommandBuffer(self.commands)
    }

    /// Copies `from` to `to`, which must be as long. It is ordered with all that is recorded
    /// before and after it.
    pub fn copy<T: Pod>(&mut self, from: Slice<T>, to: Slice<T>) -> Result<()> {
        let (given, room) = (from.len(), to.len());
        ensure!(
            given == room,
            InvalidArgument,
            "cannot copy {given} elements to a slice of {room}"
        );
        let (source, target) = ("the copy's source", "the copy's target");
        check_disjoint(&[
            Operand::Read(source, from.bytes()),
            Operand::Written(target, to.bytes()),
        ])?;
        if given > 0 {
            from.check_in_buffer(source)?;
            to.check_in_buffer(target)?;
            self.recorder.keep(source, from.lease)?;
            self.recorder.keep(target, to.lease)?;
            let region =
                vk::BufferCopy { src_offset: from.offset, dst_offset: to.offset, size: from.size };
            self.full_barrier();
            // SAFETY: the ranges are disjoint, and lie in buffers that the recording keeps alive.
            unsafe { self.vk.cmd_copy_buffer(self.commands, from.buffer, to.buffer, &[region]) };
            self.full_barrier();
        }
        Ok(())
    }

    /// Records `work` after all earlier commands, and adds a [`Span`](crate::Span) for it.
    pub fn timed(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.full_barrier();
        let from = self.stamp()?;
        work(self)?;
        let to = self.stamp()?;
        self.watch.borrow_mut().timer.spans.push((name, from, to));
        Ok(())
    }

    /// As [`Job::timed`], with a span for each dispatch. The timestamps themselves take time.
    pub fn timed_kernels(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.full_barrier();
        let from = self.stamp()?;
        self.watch.borrow_mut().last_stamp = Some(from);
        let result = work(self);
        self.watch.borrow_mut().last_stamp = None;
        result
    }

    pub(super) fn full_barrier(&mut self) {
        let writes = Access::COMPUTE_WRITE | Access::TRANSFER_WRITE;
        let reads = Access::COMPUTE_READ | Access::TRANSFER_READ | Access::INDIRECT_READ;
        let all = writes | reads | Access::COMPUTE_UNIFORM_READ;
        self.recorder.barrier(all, all);
    }

    fn stamp(&mut self) -> Result<u32> {
        // SAFETY: a job exists only while its command buffer is recorded.
        unsafe { self.watch.borrow_mut().timer.stamp(self.commands) }
    }
}

impl<'a> Deref for Job<'a> {
    type Target = Recorder<'a>;
    fn deref(&self) -> &Recorder<'a> {
        &self.recorder
    }
}

impl DerefMut for Job<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.recorder
    }
}

impl std::fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Job").field(&self.recorder).finish()
    }
}
