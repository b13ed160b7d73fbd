//! What each frame in flight has for itself.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use gpu_allocator::MemoryLocation;
use vkprim::Recording;

use crate::context::{Context, Owned};
use crate::memory::Buffer;
use crate::pass::{Input, Target};
use crate::renderer::Pipelines;

pub struct Frame {
    context: Rc<Context>,
    pool: Owned<vk::CommandPool>,
    finished: Owned<vk::Fence>,
    pub commands: vk::CommandBuffer,
    /// For the swapchain to signal.
    pub acquired: Owned<vk::Semaphore>,
    pub recording: Recording,
    /// Those of the visible splats, back to front.
    pub indices: Buffer,
    pub visible: Buffer,
    pub draw: Buffer,
    pub mean: Buffer,
    /// The sort and the reduce take turns with it.
    pub scratch: Buffer,
    pub splats: Target,
    pub exposed: Target,
}

impl Frame {
    /// `indices_in` is where the order of the splats is written from.
    pub fn new(
        context: &Rc<Context>,
        pipelines: &Pipelines,
        scene: &Buffer,
        size: vk::Extent2D,
        scratch_size: u64,
        indices_in: MemoryLocation,
    ) -> Result<Self> {
        let len = scene.size / size_of::<splats::Splat>() as u64;
        let buffer = |size| Buffer::new(context, size, MemoryLocation::GpuOnly);
        let (indices, mean) = (Buffer::new(context, 4 * len, indices_in)?, buffer(16)?);
        let splats =
            pipelines.splats.target(size, [Input::Buffer(scene), Input::Buffer(&indices)])?;
        let exposed =
            pipelines.expose.target(size, [Input::Image(&splats.image), Input::Buffer(&mean)])?;
        let (pool, commands) = context.commands()?;
        let signaled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        let finished = unsafe { context.device.create_fence(&signaled, None) }?;
        Ok(Self {
            context: context.clone(),
            pool,
            finished: context.own(finished, ash::Device::destroy_fence),
            commands,
            acquired: context.semaphore()?,
            recording: Recording::new(&pipelines.device),
            indices,
            visible: buffer(4)?,
            draw: buffer(size_of::<vk::DrawIndirectCommand>() as u64)?,
            mean,
            scratch: buffer(scratch_size)?,
            splats,
            exposed,
        })
    }

    /// Waits until the frame's last commands have finished.
    pub fn wait(&self) -> Result<()> {
        Ok(unsafe { self.context.device.wait_for_fences(&[*self.finished], true, u64::MAX) }?)
    }

    pub fn begin(&mut self) -> Result<()> {
        self.wait()?;
        // SAFETY: the commands have finished, and are recorded anew.
        unsafe {
            self.recording.reset();
            self.context.device.reset_command_pool(*self.pool, Default::default())?;
            Ok(self.context.device.begin_command_buffer(self.commands, &Default::default())?)
        }
    }

    /// With `drawn`, copies wait for `acquired`, and `drawn` is signalled at the end.
    pub fn submit(&self, drawn: Option<vk::Semaphore>) -> Result<()> {
        let (device, commands) = (&self.context.device, [self.commands]);
        let mut submit = vk::SubmitInfo::default().command_buffers(&commands);
        if drawn.is_some() {
            submit = submit
                .wait_semaphores(std::slice::from_ref(&self.acquired))
                .wait_dst_stage_mask(&[vk::PipelineStageFlags::TRANSFER])
                .signal_semaphores(drawn.as_slice());
        }
        unsafe {
            device.end_command_buffer(self.commands)?;
            device.reset_fences(&[*self.finished])?;
            Ok(device.queue_submit(self.context.queue, &[submit], *self.finished)?)
        }
    }
}
