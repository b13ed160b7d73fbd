//! A render pass of one draw into one image, with its pipeline.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use crate::context::{Context, Owned};
use crate::memory::{Buffer, Image};

const PUSH_BYTES: u32 = 64;

pub struct Description {
    /// The vertex and the fragment shader.
    pub shaders: [&'static [u8]; 2],
    pub bindings: [vk::DescriptorType; 2],
    pub format: vk::Format,
    /// The layout that the image is left in, and what reads it then.
    pub afterwards: (vk::ImageLayout, vk::PipelineStageFlags, vk::AccessFlags),
}

pub enum Input<'a> {
    Buffer(&'a Buffer),
    Image(&'a Image),
}

pub struct Pass {
    context: Rc<Context>,
    description: Description,
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    set_layout: Owned<vk::DescriptorSetLayout>,
    render_pass: Owned<vk::RenderPass>,
}

/// One frame's image and inputs for a [`Pass`].
pub struct Target {
    framebuffer: Owned<vk::Framebuffer>,
    pub image: Image,
    size: vk::Extent2D,
    set: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
}

impl Pass {
    pub fn new(context: &Rc<Context>, description: Description) -> Result<Self> {
        let device = &context.device;
        let bindings = [0, 1].map(|index| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_type(description.bindings[index as usize])
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT)
        });
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let sets = [unsafe { device.create_descriptor_set_layout(&info, None) }?];
        let set_layout = context.own(sets[0], ash::Device::destroy_descriptor_set_layout);

        let push = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::VERTEX)
            .size(PUSH_BYTES)];
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        let layout = unsafe { device.create_pipeline_layout(&info, None) }?;
        let layout = context.own(layout, ash::Device::destroy_pipeline_layout);
        let render_pass = render_pass(context, &description)?;
        let pipeline = pipeline(context, description.shaders, *layout, *render_pass)?;
        Ok(Self {
            context: context.clone(),
            description,
            pipeline,
            layout,
            set_layout,
            render_pass,
        })
    }

    pub fn target(&self, size: vk::Extent2D, inputs: [Input; 2]) -> Result<Target> {
        let (context, device) = (&self.context, &self.context.device);
        let image = Image::new(context, self.description.format, size)?;
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(*self.render_pass)
            .attachments(std::slice::from_ref(&image.view))
            .width(size.width)
            .height(size.height)
            .layers(1);
        let framebuffer = unsafe { device.create_framebuffer(&info, None) }?;
        let framebuffer = context.own(framebuffer, ash::Device::destroy_framebuffer);

        let sizes =
            self.description.bindings.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = unsafe { device.create_descriptor_pool(&info, None) }?;
        let pool = context.own(pool, ash::Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(*pool)
            .set_layouts(std::slice::from_ref(&self.set_layout));
        let set = unsafe { device.allocate_descriptor_sets(&info) }?[0];
        for ((index, input), kind) in (0..).zip(inputs).zip(self.description.bindings) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(index)
                .descriptor_type(kind);
            let update = |write: vk::WriteDescriptorSet| unsafe {
                device.update_descriptor_sets(&[write], &[])
            };
            match input {
                Input::Buffer(buffer) => update(
                    write.buffer_info(&[vk::DescriptorBufferInfo::default()
                        .buffer(*buffer.handle)
                        .range(vk::WHOLE_SIZE)]),
                ),
                Input::Image(image) => update(
                    write.image_info(&[vk::DescriptorImageInfo::default()
                        .image_view(*image.view)
                        .image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)]),
                ),
            }
        }
        Ok(Target { framebuffer, image, size, set, _pool: pool })
    }

    /// Clears the target and runs `draw`. All state is set anew, so vkprim may have overwritten any.
    ///
    /// # Safety
    /// `commands` is being recorded, and the pass, the target and its inputs outlive it.
    pub unsafe fn record(
        &self,
        commands: vk::CommandBuffer,
        target: &Target,
        push: &[f32],
        draw: impl FnOnce(),
    ) {
        let (device, graphics) = (&self.context.device, vk::PipelineBindPoint::GRAPHICS);
        let clear = [vk::ClearValue::default()];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(*self.render_pass)
            .framebuffer(*target.framebuffer)
            .render_area(target.size.into())
            .clear_values(&clear);
        let viewport = vk::Viewport::default()
            .width(target.size.width as f32)
            .height(target.size.height as f32)
            .max_depth(1.0);
        unsafe {
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            device.cmd_bind_pipeline(commands, graphics, *self.pipeline);
            device.cmd_bind_descriptor_sets(
                commands,
                graphics,
                *self.layout,
                0,
                &[target.set],
                &[],
            );
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[target.size.into()]);
            if !push.is_empty() {
                let (stage, push) = (vk::ShaderStageFlags::VERTEX, bytemuck::cast_slice(push));
                device.cmd_push_constants(commands, *self.layout, stage, 0, push);
            }
            draw();
            device.cmd_end_render_pass(commands);
        }
    }
}

fn render_pass(context: &Rc<Context>, description: &Description) -> Result<Owned<vk::RenderPass>> {
    let (layout, stage, access) = description.afterwards;
    let attachments = [vk::AttachmentDescription::default()
        .format(description.format)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .final_layout(layout)];
    let color =
        [vk::AttachmentReference::default().layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)];
    let subpasses = [vk::SubpassDescription::default().color_attachments(&color)];
    let dependencies = [vk::SubpassDependency::default()
        .dst_subpass(vk::SUBPASS_EXTERNAL)
        .src_stage_mask(vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT)
        .src_access_mask(vk::AccessFlags::COLOR_ATTACHMENT_WRITE)
        .dst_stage_mask(stage)
        .dst_access_mask(access)];
    let info = vk::RenderPassCreateInfo::default()
        .attachments(&attachments)
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    let render_pass = unsafe { context.device.create_render_pass(&info, None) }?;
    Ok(context.own(render_pass, ash::Device::destroy_render_pass))
}

/// Draws triangle strips without vertex buffers, blending premultiplied colours.
fn pipeline(
    context: &Rc<Context>,
    [vertex, fragment]: [&[u8]; 2],
    layout: vk::PipelineLayout,
    render_pass: vk::RenderPass,
) -> Result<Owned<vk::Pipeline>> {
    let module = |spirv| -> Result<_> {
        let words = ash::util::read_spv(&mut std::io::Cursor::new(spirv))?;
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        let module = unsafe { context.device.create_shader_module(&info, None) }?;
        Ok(context.own(module, ash::Device::destroy_shader_module))
    };
    let (vertex, fragment) = (module(vertex)?, module(fragment)?);
    let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
    let stages = [
        stage.stage(vk::ShaderStageFlags::VERTEX).module(*vertex),
        stage.stage(vk::ShaderStageFlags::FRAGMENT).module(*fragment),
    ];
    let over = [vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let vertices = vk::PipelineVertexInputStateCreateInfo::default();
    let strips = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&over);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&vertices)
        .input_assembly_state(&strips)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .render_pass(render_pass);
    let made =
        unsafe { context.device.create_graphics_pipelines(Default::default(), &[info], None) };
    Ok(context.own(made.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
}
