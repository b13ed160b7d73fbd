//! Recording and submitting command buffers.

use std::cell::RefCell;
use std::sync::Arc;

use ash::vk::{self, Handle};

use super::context::Context;
use super::job::{Job, Watch};
use super::open::Gpu;
use super::timer::{Span, Timer};
use crate::device::{RawCommandBuffer, Result, failed, lock};
use crate::record::{Access, Command, Recorder, Recording};

/// Boxed, so that what runs it is compiled once and not for each closure.
type Work<'a> = Box<dyn FnOnce(&mut Job) -> Result<()> + 'a>;

/// A recorded command buffer, which can be submitted any number of times.
pub struct Commands {
    pool: Pool,
    commands: vk::CommandBuffer,
    pub(super) watch: Watch,
    _recording: Recording,
}

/// A pool for each command buffer lets any threads record at once.
struct Pool {
    context: Arc<Context>,
    handle: vk::CommandPool,
    fence: vk::Fence,
}

impl Gpu {
    /// Records `work`. It is ordered with everything submitted before and after it.
    ///
    /// Its results are those of running its operations one at a time: the job adds a barrier
    /// wherever two of them would race on a buffer, an image or shared scratch, and nowhere else.
    pub fn record(&self, work: impl FnOnce(&mut Job) -> Result<()>) -> Result<Commands> {
        self.record_boxed(Box::new(work))
    }

    fn record_boxed(&self, work: Work) -> Result<Commands> {
        let (pool, vk) = (Pool::new(&self.context)?, &*self.context.vk);
        let commands = pool.begin()?;
        let mut recording = Recording::new(&self.device);
        let watch = RefCell::new(Watch {
            timer: Timer::new(self.context.clone()),
            last_stamp: None,
            failure: None,
            #[cfg(feature = "testing")]
            trace: Vec::new(),
        });
        // SAFETY: the command buffer is being recorded, and `Commands` keeps all that it names.
        let mut observe =
            |command: &Command| unsafe { watch.borrow_mut().observe(commands, command) };
        let raw = RawCommandBuffer::from_raw(commands.as_raw());
        let mut recorder = unsafe { Recorder::new(&self.device, raw, &mut recording) };
        if !self.context.adapter.has_graphics {
            recorder.possible = Access::WITHOUT_GRAPHICS;
        }
        recorder.observer = Some(&mut observe);
        recorder.add_missing_barriers();

        let mut job = Job { recorder, vk, commands, watch: &watch };
        job.full_barrier();
        work(&mut job)?;
        job.barrier(Access::COMPUTE_WRITE | Access::TRANSFER_WRITE, Access::HOST_READ);
        unsafe { vk.end_command_buffer(commands) }.map_err(failed("vkEndCommandBuffer"))?;

        let mut watch = watch.into_inner();
        watch.failure.take().map_or(Ok(()), Err)?;
        self.context.instance.check_messages()?;
        Ok(Commands { pool, commands, watch, _recording: recording })
    }

    /// Records `work`, submits it and waits for it.
    pub fn run(&self, work: impl FnOnce(&mut Job) -> Result<()>) -> Result<()> {
        self.run_boxed(Box::new(work))
    }

    fn run_boxed(&self, work: Work) -> Result<()> {
        self.record_boxed(work)?.submit().map(drop)
    }
}

impl Commands {
    /// Runs the commands, waits for them, and gives the times of the parts that were timed.
    pub fn submit(&mut self) -> Result<Vec<Span>> {
        let Pool { context, fence, .. } = &self.pool;
        let submit =
            vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&self.commands));
        // SAFETY: the last submission was waited for, and the queue is locked.
        unsafe {
            context.vk.reset_fences(&[*fence]).map_err(failed("vkResetFences"))?;
            let submitted = context.vk.queue_submit(*lock(&context.queue), &[submit], *fence);
            submitted.map_err(failed("vkQueueSubmit"))?;
            context
                .vk
                .wait_for_fences(&[*fence], true, u64::MAX)
                .map_err(failed("vkWaitForFences"))?;
        }
        context.instance.check_messages()?;
        self.watch.timer.read()
    }
}

impl std::fmt::Debug for Commands {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Commands").field(&self.commands).finish()
    }
}

impl Pool {
    fn new(context: &Arc<Context>) -> Result<Self> {
        let info =
            vk::CommandPoolCreateInfo::default().queue_family_index(context.adapter.queue_family);
        // SAFETY: the create infos are complete.
        unsafe {
            let handle = context.vk.create_command_pool(&info, None);
            let handle = handle.map_err(failed("vkCreateCommandPool"))?;
            let mut this = Self { context: context.clone(), handle, fence: vk::Fence::null() };
            let fence = context.vk.create_fence(&vk::FenceCreateInfo::default(), None);
            this.fence = fence.map_err(failed("vkCreateFence"))?;
            Ok(this)
        }
    }

    fn begin(&self) -> Result<vk::CommandBuffer> {
        let vk = &self.context.vk;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.handle);
        // SAFETY: only this thread knows the pool.
        unsafe {
            let commands = vk.allocate_command_buffers(&info.command_buffer_count(1));
            let commands = commands.map_err(failed("vkAllocateCommandBuffers"))?[0];
            let begun = vk.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default());
            begun.map(|()| commands).map_err(failed("vkBeginCommandBuffer"))
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // SAFETY: submissions are waited for.
        unsafe {
            self.context.vk.destroy_fence(self.fence, None);
            self.context.vk.destroy_command_pool(self.handle, None);
        }
    }
}
