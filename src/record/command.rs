//! Checked commands, and writing them to a command buffer, which cannot fail.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;

use super::args::{ArgWriter, Resource};
use super::barrier::Access;
use super::bind::bind;
use crate::device::{Binding, Device, Pipeline, Slice};

#[expect(clippy::large_enum_variant, reason = "a box would allocate while recording")]
pub(crate) enum Command {
    Dispatch(Dispatch),
    Barrier(Access, Access),
    /// One that the caller left out.
    AddedBarrier(Access, Access),
    BeginLabel(&'static CStr),
    EndLabel,
}

pub(crate) struct Dispatch {
    pub pipeline: Arc<Pipeline>,
    pub args: ArgWriter,
    pub set: vk::DescriptorSet,
    pub workgroups: Workgroups,
    /// The bindings and contents of its uniform buffers, on a detached device, which has no memory.
    pub uniforms: Vec<(u32, Vec<u8>)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Workgroups {
    Direct([u32; 3]),
    Indirect(Slice<u32>),
}

impl Command {
    /// # Safety
    /// `commands` is a command buffer of `device` that is being recorded, outside a render pass.
    pub unsafe fn emit(&self, device: &Device, commands: vk::CommandBuffer) {
        let core = &device.core;
        if core.is_detached {
            return;
        }
        unsafe {
            match (self, &core.debug_utils) {
                (Self::Dispatch(dispatch), _) => dispatch.emit(device, commands),
                (Self::Barrier(before, after) | Self::AddedBarrier(before, after), _) => {
                    barrier(&core.vk, commands, *before, *after);
                }
                (Self::BeginLabel(name), Some(debug)) => {
                    let label = vk::DebugUtilsLabelEXT::default().label_name(name);
                    debug.cmd_begin_debug_utils_label(commands, &label);
                }
                (Self::EndLabel, Some(debug)) => debug.cmd_end_debug_utils_label(commands),
                (Self::BeginLabel(_) | Self::EndLabel, None) => {}
            }
        }
    }
}

impl Dispatch {
    /// What it may access, with its name and how: its bindings as reflected, and an indirect grid.
    pub fn accesses(&self) -> impl Iterator<Item = (&'static str, Resource, Access)> {
        let bindings = self.pipeline.code.bindings.iter().filter_map(|binding| {
            let read = if binding.reads { Access::COMPUTE_READ } else { Access::NONE };
            let write = if binding.writes { Access::COMPUTE_WRITE } else { Access::NONE };
            Some((binding.name, *self.args.resources.get(binding.index as usize)?, read | write))
        });
        let grid = match self.workgroups {
            Workgroups::Indirect(grid) => Some(Resource::Buffer { slice: grid.bytes(), lead: 0 }),
            Workgroups::Direct(_) => None,
        };
        bindings.chain(grid.map(|grid| ("the grid", grid, Access::INDIRECT_READ)))
    }

    unsafe fn emit(&self, device: &Device, commands: vk::CommandBuffer) {
        let (vk, pipeline) = (&device.core.vk, &self.pipeline);
        let push = &self.args.push[..pipeline.code.push_size as usize];
        let resource = |binding: &Binding| match binding.index {
            #[cfg(feature = "testing")]
            crate::device::COUNTER_BINDING => {
                Resource::Buffer { slice: device.hooks.counters, lead: 0 }
            }
            index => self.args.resource(index),
        };
        unsafe {
            vk.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline.handle);
            bind(commands, pipeline, self.set, resource);
            if !push.is_empty() {
                vk.cmd_push_constants(
                    commands,
                    pipeline.layout,
                    vk::ShaderStageFlags::COMPUTE,
                    0,
                    push,
                );
            }
            match self.workgroups {
                Workgroups::Direct([x, y, z]) => vk.cmd_dispatch(commands, x, y, z),
                Workgroups::Indirect(grid) => {
                    vk.cmd_dispatch_indirect(commands, grid.buffer, grid.offset)
                }
            }
        }
    }
}

unsafe fn barrier(vk: &ash::Device, commands: vk::CommandBuffer, before: Access, after: Access) {
    let ((from, written), (to, needed)) = (before.to_vulkan(), after.to_vulkan());
    if from.is_empty() || to.is_empty() {
        return;
    }
    let memory = [vk::MemoryBarrier::default().src_access_mask(written).dst_access_mask(needed)];
    let flags = vk::DependencyFlags::empty();
    unsafe { vk.cmd_pipeline_barrier(commands, from, to, flags, &memory, &[], &[]) };
}
