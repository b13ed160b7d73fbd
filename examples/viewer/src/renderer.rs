//! One frame in one command buffer: cull, sort, draw, measure, expose. Nothing is read back.

use std::mem::offset_of;
use std::rc::Rc;

use anyhow::{Result, ensure};
use ash::vk;
use gpu_allocator::MemoryLocation;
use splats::kernels::depth;
use splats::{Camera, Splat};
use vkprim::{
    Access, Computed, Device, Grade, Host, ImageView, Indirect, Len, Recorder, Reduce, Scratch,
    Texture, TextureReduce,
};

use crate::context::Context;
use crate::frame::Frame;
use crate::memory::Buffer;
use crate::pass::{Description, Pass};
use crate::reference;

const FRAMES_IN_FLIGHT: usize = 2;
const QUAD_VERTICES: u32 = 4;
const SAMPLED: vk::ImageLayout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;

/// Who orders the splats. All but `Gpu` are there to compare with.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Gpu,
    Cpu,
    Unsorted,
}

pub struct Pipelines {
    pub device: Device,
    cull_and_sort: Computed<Grade<f32>, depth::Element, depth::Params>,
    draw_command: Indirect,
    pub splats: Pass,
    pub expose: Pass,
}

pub struct Renderer {
    frames: Vec<Frame>,
    mean: TextureReduce<f32, [f32; 4]>,
    pipelines: Pipelines,
    scene: Vec<Splat>,
    splats: Buffer,
    order: Order,
    size: vk::Extent2D,
    /// Last, since vkprim's objects must go before the device that they borrow.
    context: Rc<Context>,
}

macro_rules! spirv {
    ($($name:literal),*) => { [$(include_bytes!(concat!(env!("OUT_DIR"), "/", $name))),*] };
}

impl Pipelines {
    fn new(context: &Rc<Context>, scene: &[Splat]) -> Result<Self> {
        let len = scene.len() as u64;
        use vk::DescriptorType as Binding;
        use vk::PipelineStageFlags as Stage;
        let host =
            Host::from_ash(&context.entry, &context.instance, context.physical, &context.device);
        // SAFETY: the renderer drops all that is made from the device before the context.
        let device = unsafe { Device::adopt(host) }?;
        let back_to_front =
            Grade::keys::<f32>().descending().key_range(Camera::depth_range(scene)).max_len(len);
        let splats = Description {
            shaders: spirv!("splat.vert", "splat.frag"),
            bindings: [Binding::STORAGE_BUFFER, Binding::STORAGE_BUFFER],
            format: vk::Format::R16G16B16A16_SFLOAT,
            afterwards: (
                SAMPLED,
                Stage::COMPUTE_SHADER | Stage::FRAGMENT_SHADER,
                vk::AccessFlags::SHADER_READ,
            ),
        };
        let expose = Description {
            shaders: spirv!("expose.vert", "expose.frag"),
            bindings: [Binding::SAMPLED_IMAGE, Binding::STORAGE_BUFFER],
            format: vk::Format::R8G8B8A8_UNORM,
            afterwards: (
                vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
                Stage::TRANSFER,
                vk::AccessFlags::TRANSFER_READ,
            ),
        };
        Ok(Self {
            // SAFETY: the GLSL has no loops, optional features or indices that vary.
            cull_and_sort: unsafe { back_to_front.computed_by(depth::OPERATOR) }
                .build(&device.strided())?,
            draw_command: Indirect::instances(QUAD_VERTICES).max_len(len).build(&device)?,
            splats: Pass::new(context, splats)?,
            expose: Pass::new(context, expose)?,
            device,
        })
    }

    fn mean_of(&self, size: vk::Extent2D) -> Result<TextureReduce<f32, [f32; 4]>> {
        Ok(Reduce::mean::<[f32; 4]>()
            .texture()
            .max_size([size.width, size.height])
            .build(&self.device)?)
    }
}

impl Renderer {
    pub fn new(
        context: &Rc<Context>,
        scene: &[Splat],
        order: Order,
        size: vk::Extent2D,
    ) -> Result<Self> {
        let pipelines = Pipelines::new(context, scene)?;
        let mut renderer = Self {
            frames: Vec::new(),
            mean: pipelines.mean_of(size)?,
            pipelines,
            scene: scene.to_vec(),
            splats: Buffer::upload(context, bytemuck::cast_slice(scene))?,
            order,
            size,
            context: context.clone(),
        };
        renderer.resize(size)?;
        Ok(renderer)
    }

    pub fn resize(&mut self, size: vk::Extent2D) -> Result<()> {
        let Context { instance, physical, .. } = &*self.context;
        let limit = unsafe { instance.get_physical_device_properties(*physical) }
            .limits
            .max_image_dimension2_d;
        ensure!(
            size.width.max(size.height) <= limit,
            "this device draws at most {limit} pixels each way"
        );
        self.context.wait_idle();
        self.frames.clear();
        if size != self.size {
            (self.mean, self.size) = (self.pipelines.mean_of(size)?, size);
        }
        let scratch =
            Scratch::shared_by([self.pipelines.cull_and_sort.scratch(), self.mean.scratch()]).size;
        let indices_in = match self.order {
            Order::Gpu => MemoryLocation::GpuOnly,
            Order::Cpu | Order::Unsorted => MemoryLocation::CpuToGpu,
        };
        for _ in 0..FRAMES_IN_FLIGHT {
            let frame = Frame::new(
                &self.context,
                &self.pipelines,
                &self.splats,
                size,
                scratch,
                indices_in,
            )?;
            self.frames.push(frame);
        }
        Ok(())
    }

    /// Records the next frame, up to the image in `exposed`. The caller copies that, and submits.
    pub fn record(&mut self, camera: &Camera) -> Result<&Frame> {
        let [width, height] = [self.size.width, self.size.height].map(|pixels| pixels as f32);
        let mut rows = camera.rows();
        rows[0] = rows[0].map(|value| value * height / width);
        let push = [rows[0], rows[1], rows[2], [width / 2.0, height / 2.0, 0.0, 0.0]];

        self.frames.rotate_left(1);
        let (vk, pipelines, frame) = (&self.context.device, &self.pipelines, &mut self.frames[0]);
        frame.begin()?;
        let commands = frame.commands;
        // SAFETY: the frame owns the command buffer, the recording and the resources, and waits
        // for its commands before it reuses or drops any.
        unsafe {
            let mut rec = Recorder::new(&pipelines.device, commands, &mut frame.recording);
            let (visible, scratch) = (frame.visible.slice(), frame.scratch.slice());

            if self.order == Order::Gpu {
                let positions = self.splats.slice::<Splat>().field(offset_of!(Splat, position))?;
                let len = Len::Host(self.scene.len() as u64);
                let grade = pipelines.cull_and_sort.with(&depth::Params { camera: rows })?;
                grade.count_to(visible).record(
                    &mut rec,
                    positions,
                    frame.indices.slice(),
                    len,
                    scratch,
                )?;
                rec.compute_barrier();
            } else {
                let order = reference::order(&self.scene, rows, self.order == Order::Cpu);
                frame.indices.mapped()?[..4 * order.len()]
                    .copy_from_slice(bytemuck::cast_slice(&order));
                vk.cmd_fill_buffer(commands, *frame.visible.handle, 0, 4, order.len() as u32);
                rec.barrier(Access::TRANSFER_WRITE, Access::COMPUTE_READ);
            }
            pipelines.draw_command.record(&mut rec, visible, frame.draw.slice())?;
            rec.barrier(Access::COMPUTE_WRITE, Access::INDIRECT_READ | Access::VERTEX_SHADER_READ);

            let draw = || vk.cmd_draw_indirect(commands, *frame.draw.handle, 0, 1, 0);
            pipelines.splats.record(commands, &frame.splats, push.as_flattened(), draw);

            // The sort wrote the scratch, and read its own grids from there.
            rec.barrier(
                Access::COMPUTE_WRITE | Access::INDIRECT_READ,
                Access::COMPUTE_READ | Access::COMPUTE_WRITE,
            );
            let view = ImageView::from_raw(*frame.splats.image.view, SAMPLED.as_raw());
            let texture = Texture::new(view, [self.size.width, self.size.height]);
            self.mean.record(&mut rec, texture, frame.mean.slice(), scratch)?;
            rec.barrier(Access::COMPUTE_WRITE, Access::FRAGMENT_SHADER_READ);

            pipelines
                .expose
                .record(commands, &frame.exposed, &[], || vk.cmd_draw(commands, 3, 1, 0, 0));
        }
        Ok(frame)
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.context.wait_idle();
    }
}
