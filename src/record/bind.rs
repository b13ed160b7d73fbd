//! Descriptors. They are pushed where the host allows it, and otherwise come from pools.

use std::sync::Arc;

use ash::vk::{self, Handle};

use super::args::Resource;
use crate::device::{Binding, Core, PLACES_BINDING, Pipeline, Result, failed};

const SETS_PER_POOL: u32 = 128;
/// With the recorder's own bindings, and the one that the test suite adds to count a kernel's traffic.
const MAX_WRITES: usize = PLACES_BINDING as usize + 1;

/// The descriptor pools of one `Recording`. They grow on demand and are kept over resets.
pub(super) struct Pools {
    core: Arc<Core>,
    pools: Vec<vk::DescriptorPool>,
    /// Sets taken since the last reset. Counting them avoids relying on a pool to report that
    /// it is full.
    taken: u32,
}

impl Pools {
    pub fn new(core: Arc<Core>) -> Self {
        Self { core, pools: Vec::new(), taken: 0 }
    }

    /// A set for one dispatch, or null if it needs none. After this, [`bind`] cannot fail.
    pub fn reserve(&mut self, pipeline: &Pipeline) -> Result<vk::DescriptorSet> {
        let mut set = vk::DescriptorSet::null();
        if self.core.push_descriptor.is_some() || pipeline.code.bindings.is_empty() {
            return Ok(set);
        }
        let index = (self.taken / SETS_PER_POOL) as usize;
        if index == self.pools.len() {
            self.pools.push(self.create_pool()?);
        }
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.pools[index])
            .set_layouts(std::slice::from_ref(&pipeline.set_layout));
        // SAFETY: `set` has room for the one set. ash's wrapper would allocate a `Vec`.
        let allocate = self.core.vk.fp_v1_0().allocate_descriptor_sets;
        let result = unsafe { allocate(self.core.vk.handle(), &info, &mut set) };
        result.result().map_err(failed("vkAllocateDescriptorSets"))?;
        self.taken += 1;
        Ok(set)
    }

    /// # Safety
    /// No pending command buffer uses the sets.
    pub unsafe fn reset(&mut self) {
        for &pool in &self.pools {
            // The specification lists no failure for this call.
            let flags = vk::DescriptorPoolResetFlags::empty();
            let _ = unsafe { self.core.vk.reset_descriptor_pool(pool, flags) };
        }
        self.taken = 0;
    }

    fn create_pool(&self) -> Result<vk::DescriptorPool> {
        use vk::DescriptorType as Type;
        let descriptor_count = SETS_PER_POOL * MAX_WRITES as u32;
        let sizes =
            [Type::STORAGE_BUFFER, Type::UNIFORM_BUFFER, Type::SAMPLED_IMAGE, Type::STORAGE_IMAGE]
                .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count });
        let info =
            vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
        // SAFETY: the create info is complete.
        let pool = unsafe { self.core.vk.create_descriptor_pool(&info, None) };
        pool.map_err(failed("vkCreateDescriptorPool"))
    }
}

impl Drop for Pools {
    fn drop(&mut self) {
        for &pool in &self.pools {
            // SAFETY: `Recorder::new` requires the recording to outlive the commands.
            unsafe { self.core.vk.destroy_descriptor_pool(pool, None) };
        }
    }
}

/// Binds `resource(binding)` for each of the pipeline's bindings.
///
/// # Safety
/// `commands` is being recorded, `set` was reserved for `pipeline`, and the resources are alive.
pub(super) unsafe fn bind(
    commands: vk::CommandBuffer,
    pipeline: &Pipeline,
    set: vk::DescriptorSet,
    resource: impl Fn(&Binding) -> Resource,
) {
    let (core, bindings) = (&pipeline.core, || pipeline.code.descriptors());
    if pipeline.code.bindings.is_empty() {
        return;
    }
    let mut infos =
        [(vk::DescriptorBufferInfo::default(), vk::DescriptorImageInfo::default()); MAX_WRITES];
    let mut writes = [vk::WriteDescriptorSet::default(); MAX_WRITES];
    for ((binding, (buffer, image)), write) in bindings().zip(&mut infos).zip(&mut writes) {
        *write = write.dst_set(set).dst_binding(binding.index).descriptor_type(binding.kind);
        match resource(binding) {
            Resource::Buffer { slice, lead } => {
                *buffer = buffer
                    .buffer(slice.buffer)
                    .offset(slice.offset - lead)
                    .range(slice.size + lead);
                *write = write.buffer_info(std::slice::from_ref(buffer));
            }
            Resource::Image(view) => {
                *image = image.image_view(view.view).image_layout(view.layout);
                *write = write.image_info(std::slice::from_ref(image));
            }
            Resource::None => {}
        }
    }
    let (writes, point) = (&writes[..bindings().count()], vk::PipelineBindPoint::COMPUTE);
    unsafe {
        match &core.push_descriptor {
            Some(push) if set.is_null() => {
                push.cmd_push_descriptor_set(commands, point, pipeline.layout, 0, writes);
            }
            _ => {
                core.vk.update_descriptor_sets(writes, &[]);
                core.vk.cmd_bind_descriptor_sets(commands, point, pipeline.layout, 0, &[set], &[]);
            }
        }
    }
}
