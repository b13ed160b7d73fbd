//! Compute pipelines.

use std::ffi::CString;
use std::marker::PhantomData;
use std::sync::Arc;

use ash::vk;

use super::shader::Code;
use super::{bind, grid, pipelines};
use crate::device::{Core, failed};
use crate::{Device, Result, Shader};

/// The specialization constants of `subgroup.glsl`.
const MIN_LANES_ID: u32 = 2000;
const MAX_LANES_ID: u32 = 2001;
/// That of `infinities.glsl`.
const PRESERVED_WIDTHS_ID: u32 = 2020;

/// A compute pipeline, ready to [dispatch](crate::Recorder::dispatch) with arguments `A`.
pub struct Kernel<A> {
    pub(crate) pipeline: Arc<Pipeline>,
    args: PhantomData<fn(A)>,
}

impl<A> Kernel<A> {
    /// Compiles `shader` for `device`, unless a pipeline with the same code and constants is alive.
    ///
    /// # Safety
    /// The SPIR-V is valid for the device and its enabled features, has the interface that
    /// `shader` describes, and for all arguments and grids that it is dispatched with, stays within
    /// its bindings and ends. Indirect grids are within the device's limits.
    pub unsafe fn new(device: &Device, shader: Shader<A>) -> Result<Self> {
        Ok(Self { pipeline: pipeline_for(device, shader.code, false)?, args: PhantomData })
    }

    /// For the library's own shaders. Those with floats keep infinities, NaN and the sign of zero,
    /// where the device lets them ask.
    pub(crate) fn build(device: &Device, shader: Shader<A>) -> Result<Self> {
        Self::build_in(device, shader, false)
    }

    /// For a shader that many operations use alike. It is compiled once, and kept until the last
    /// clone of `device` is dropped, so it must have only a few forms.
    pub(crate) fn shared(device: &Device, shader: Shader<A>) -> Result<Self> {
        Self::build_in(device, shader, true)
    }

    fn build_in(device: &Device, mut shader: Shader<A>, keep: bool) -> Result<Self> {
        shader.code.float_controls = device.core.float_controls;
        Ok(Self { pipeline: pipeline_for(device, shader.code, keep)?, args: PhantomData })
    }
}

/// Apart from [`Kernel`], so that it is compiled once and not for each type of arguments.
fn pipeline_for(device: &Device, mut code: Code, keep: bool) -> Result<Arc<Pipeline>> {
    let limits = device.limits();
    code.set_constant(MIN_LANES_ID, limits.min_lanes);
    code.set_constant(MAX_LANES_ID, limits.max_lanes);
    code.set_constant(PRESERVED_WIDTHS_ID, code.float_controls.preserved_widths);
    code.full_subgroups &= !limits.emulated_subgroups;
    code.check()?;
    #[cfg(feature = "testing")]
    super::hooks::inspect(device, &mut code)?;
    #[cfg(feature = "testing")]
    let start = std::time::Instant::now();

    let pipeline = pipelines::find_or_compile(device, code, keep)?;
    #[cfg(feature = "testing")]
    super::hooks::observe(device, &pipeline, start.elapsed())?;
    Ok(pipeline)
}

impl<A> Clone for Kernel<A> {
    fn clone(&self) -> Self {
        Self { pipeline: self.pipeline.clone(), args: PhantomData }
    }
}

impl<A> std::fmt::Debug for Kernel<A> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Kernel({})", self.pipeline.code.name)
    }
}

pub(crate) struct Pipeline {
    pub core: Arc<Core>,
    pub code: Code,
    pub set_layout: vk::DescriptorSetLayout,
    pub layout: vk::PipelineLayout,
    pub handle: vk::Pipeline,
    /// As [`grid::can_be_folded`].
    pub can_be_folded: bool,
}

impl Pipeline {
    pub(super) fn new(device: &Device, code: Code) -> Result<Self> {
        let core = &device.core;
        #[cfg(feature = "testing")]
        let flags = super::hooks::pipeline_flags(device);
        #[cfg(not(feature = "testing"))]
        let flags = vk::PipelineCreateFlags::empty();
        // Filled in step by step, so that `drop` frees whatever exists when a step fails.
        let mut this = Self {
            set_layout: bind::create_set_layout(core, &code.bindings)?,
            core: core.clone(),
            code,
            layout: vk::PipelineLayout::null(),
            handle: vk::Pipeline::null(),
            can_be_folded: false,
        };
        let stage = vk::ShaderStageFlags::COMPUTE;
        let push = [vk::PushConstantRange::default().stage_flags(stage).size(this.code.push_size)];
        let layout = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(std::slice::from_ref(&this.set_layout))
            .push_constant_ranges(if this.code.push_size > 0 { &push } else { &[] });
        // SAFETY: the create infos are complete, and `Kernel::new` vouches for the code.
        unsafe {
            let layout = core.vk.create_pipeline_layout(&layout, None);
            this.layout = layout.map_err(failed("vkCreatePipelineLayout"))?;
            let words = this.code.module();
            this.can_be_folded = grid::can_be_folded(&words);
            let module = vk::ShaderModuleCreateInfo::default().code(&words);
            let module = core.vk.create_shader_module(&module, None);
            let module = module.map_err(failed("vkCreateShaderModule"))?;
            let handle = this.compile(module, flags);
            core.vk.destroy_shader_module(module, None);
            this.handle = handle?;
        }
        this.set_debug_name();
        Ok(this)
    }

    fn compile(
        &self,
        module: vk::ShaderModule,
        flags: vk::PipelineCreateFlags,
    ) -> Result<vk::Pipeline> {
        let (ids, values): (Vec<u32>, Vec<u32>) = self.code.constants.iter().copied().unzip();
        let entry = |(constant_id, index)| vk::SpecializationMapEntry {
            constant_id,
            offset: 4 * index,
            size: 4,
        };
        let entries: Vec<_> = ids.into_iter().zip(0u32..).map(entry).collect();
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::cast_slice(&values));
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(c"main")
            .specialization_info(&constants);
        let mut size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
        if let Some(lanes) = self.core.required_lanes.filter(|_| self.code.full_subgroups) {
            size.required_subgroup_size = lanes;
            let full = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
            stage = stage.flags(full).push_next(&mut size);
        }
        let info = vk::ComputePipelineCreateInfo::default().flags(flags).stage(stage);
        let info = [info.layout(self.layout)];
        // SAFETY: the module and layout are alive and belong to this device.
        let made =
            unsafe { self.core.vk.create_compute_pipelines(self.core.pipeline_cache, &info, None) };
        made.map(|all| all[0]).map_err(|(_, result)| failed("vkCreateComputePipelines")(result))
    }

    fn set_debug_name(&self) {
        let name = CString::new(format!("vkprim {}", self.code.name));
        if let (Some(debug), Ok(name)) = (&self.core.debug_utils, name) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(self.handle);
            // SAFETY: no other thread knows the pipeline yet. It works without a name, too.
            let _ = unsafe { debug.set_debug_utils_object_name(&info.object_name(&name)) };
        }
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: each `Recording` that names the pipeline holds a share in it.
        unsafe {
            self.core.vk.destroy_pipeline(self.handle, None);
            self.core.vk.destroy_pipeline_layout(self.layout, None);
            self.core.vk.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
