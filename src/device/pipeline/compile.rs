//! A compute pipeline with its layouts.

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;

use super::shader::{Binding, Code};
use super::spirv::can_be_folded;
use crate::device::error::{Result, failed};
use crate::device::shared::Core;

pub(crate) struct Pipeline {
    pub core: Arc<Core>,
    pub code: Code,
    pub set_layout: vk::DescriptorSetLayout,
    pub layout: vk::PipelineLayout,
    pub handle: vk::Pipeline,
    /// As [`can_be_folded`].
    pub can_be_folded: bool,
}

impl Pipeline {
    pub fn new(core: &Arc<Core>, code: Code, flags: vk::PipelineCreateFlags) -> Result<Self> {
        // Filled in step by step, so that `drop` frees whatever exists when a step fails.
        let mut this = Self {
            set_layout: vk::DescriptorSetLayout::null(),
            core: core.clone(),
            code,
            layout: vk::PipelineLayout::null(),
            handle: vk::Pipeline::null(),
            can_be_folded: false,
        };
        if core.is_detached {
            this.can_be_folded = can_be_folded(&this.code.module());
            return Ok(this);
        }
        this.set_layout = create_set_layout(core, &this.code)?;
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
            this.can_be_folded = can_be_folded(&words);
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
        if self.core.is_detached {
            return;
        }
        // SAFETY: each `Recording` that names the pipeline holds a share in it.
        unsafe {
            self.core.vk.destroy_pipeline(self.handle, None);
            self.core.vk.destroy_pipeline_layout(self.layout, None);
            self.core.vk.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

fn create_set_layout(core: &Core, code: &Code) -> Result<vk::DescriptorSetLayout> {
    let describe = |binding: &Binding| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(binding.index)
            .descriptor_type(binding.kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
    };
    let bindings: Vec<_> = code.descriptors().map(describe).collect();
    let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    if core.push_descriptor.is_some() {
        info.flags = vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR;
    }
    // SAFETY: the binding numbers were checked to be distinct.
    let layout = unsafe { core.vk.create_descriptor_set_layout(&info, None) };
    layout.map_err(failed("vkCreateDescriptorSetLayout"))
}
