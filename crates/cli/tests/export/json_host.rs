//! Runs a plan by `docs/plan-format.md`, with only what Godot offers: modules without specialization,
//! buffers that are bound whole, push constants in units of 16 bytes, and dispatches.

use std::collections::BTreeMap;
use std::path::Path;

use ash::vk;
use serde_json::Value;
use vkprim::{Gpu, Job};

use crate::memory::{Mapped, Placed, number};

/// Each buffer by its name, with the offset of the caller's range.
type Buffers<'a> = BTreeMap<&'a str, (vk::Buffer, u64)>;

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Runs each routine of the last plan once.
pub fn run(gpu: &Gpu, folder: &Path, json: &Value, placed: &Placed, params: &[u8]) {
    let plan = list(&json["plans"]).last().unwrap();
    let part = |part: &Value| {
        let is_grid = part["indirect"] == true;
        let usage =
            if is_grid { vk::BufferUsageFlags::INDIRECT_BUFFER } else { Default::default() };
        Mapped::new(gpu, number(&part["size"]), usage)
    };
    let parts = Vec::from_iter(list(&plan["parts"]).iter().map(part));
    let mut buffers =
        Buffers::from_iter(placed.0.iter().map(|it| (&*it.name, (it.mapped.buffer, it.offset))));
    buffers.extend(
        list(&plan["parts"])
            .iter()
            .zip(&parts)
            .map(|(it, mapped)| (text(&it["name"]), (mapped.buffer, 0))),
    );

    let mut kernels = BTreeMap::new();
    let mut pools = Vec::new();
    let record = |job: &mut Job| {
        for routine in list(&json["routines"]) {
            for step in list(&plan["steps"][text(&routine["name"])]) {
                match step["barrier"].as_str() {
                    Some("compute") => job.compute_barrier(),
                    Some("indirect") => job.indirect_barrier(),
                    _ => {
                        let index = number(&step["kernel"]);
                        let compile =
                            || Kernel::new(gpu, folder, &json["kernels"][index as usize], step);
                        let kernel = kernels.entry(index).or_insert_with(compile);
                        pools.push(kernel.dispatch(
                            job.command_buffer().into(),
                            step,
                            &buffers,
                            params,
                        ));
                    }
                }
            }
            job.compute_barrier();
        }
        Ok(())
    };
    gpu.run(record).unwrap_or_else(|error| panic!("{}: {error}", json["name"]));
    pools
        .into_iter()
        .for_each(|pool| unsafe { gpu.ash_device().destroy_descriptor_pool(pool, None) });
}

struct Kernel<'a> {
    device: &'a ash::Device,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

fn descriptor_type(binding: &Value) -> vk::DescriptorType {
    if binding["uniform"] == true {
        vk::DescriptorType::UNIFORM_BUFFER
    } else {
        vk::DescriptorType::STORAGE_BUFFER
    }
}

impl<'a> Kernel<'a> {
    fn new(gpu: &'a Gpu, folder: &Path, kernel: &Value, step: &Value) -> Self {
        let (device, compute) = (gpu.ash_device(), vk::ShaderStageFlags::COMPUTE);
        let words = bytemuck::pod_collect_to_vec(
            &std::fs::read(folder.join(text(&kernel["file"]))).unwrap(),
        );
        check_for_godot(&words, kernel, step);
        let describe = |binding: &Value| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number(&binding["binding"]) as u32)
                .descriptor_type(descriptor_type(binding))
                .descriptor_count(1)
                .stage_flags(compute)
        };
        let bindings = Vec::from_iter(list(&step["bindings"]).iter().map(describe));
        let push = [vk::PushConstantRange::default()
            .stage_flags(compute)
            .size(number(&kernel["push_size"]) as u32)];
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layout = device.create_descriptor_set_layout(&info, None).unwrap();
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(std::slice::from_ref(&set_layout))
                .push_constant_ranges(if push[0].size > 0 { &push } else { &[] });
            let layout = device.create_pipeline_layout(&info, None).unwrap();
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)
                .unwrap();
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(compute)
                .module(module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let pipeline =
                device.create_compute_pipelines(Default::default(), &[info], None).unwrap()[0];
            device.destroy_shader_module(module, None);
            Self { device, set_layout, layout, pipeline }
        }
    }

    /// Gives the pool of its descriptor set.
    fn dispatch(
        &self,
        commands: vk::CommandBuffer,
        step: &Value,
        buffers: &Buffers,
        params: &[u8],
    ) -> vk::DescriptorPool {
        let (device, point) = (self.device, vk::PipelineBindPoint::COMPUTE);
        let kinds = [vk::DescriptorType::STORAGE_BUFFER, vk::DescriptorType::UNIFORM_BUFFER];
        let sizes = kinds.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 16 });
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None).unwrap();
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set =
                device.allocate_descriptor_sets(&info.set_layouts(&[self.set_layout])).unwrap()[0];
            for binding in list(&step["bindings"]) {
                let whole = [vk::DescriptorBufferInfo {
                    buffer: buffers[text(&binding["buffer"])].0,
                    offset: 0,
                    range: vk::WHOLE_SIZE,
                }];
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(number(&binding["binding"]) as u32);
                device.update_descriptor_sets(
                    &[write.descriptor_type(descriptor_type(binding)).buffer_info(&whole)],
                    &[],
                );
            }
            device.cmd_bind_pipeline(commands, point, self.pipeline);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[set], &[]);
            let push = push_constants(step, buffers, params);
            if !push.is_empty() {
                device.cmd_push_constants(
                    commands,
                    self.layout,
                    vk::ShaderStageFlags::COMPUTE,
                    0,
                    &push,
                );
            }
            if let Some(grid) = step.get("indirect") {
                let (buffer, offset) = buffers[text(&grid["buffer"])];
                device.cmd_dispatch_indirect(commands, buffer, offset + number(&grid["offset"]));
            } else {
                let [x, y, z] = [0, 1, 2].map(|axis| number(&step["workgroups"][axis]) as u32);
                device.cmd_dispatch(commands, x, y, z);
            }
            pool
        }
    }
}

impl Drop for Kernel<'_> {
    fn drop(&mut self) {
        unsafe {
            self.device.destroy_pipeline(self.pipeline, None);
            self.device.destroy_pipeline_layout(self.layout, None);
            self.device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

fn push_constants(step: &Value, buffers: &Buffers, params: &[u8]) -> Vec<u8> {
    let mut words = Vec::from_iter(list(&step["push"]).iter().map(|word| number(word) as u32));
    for binding in list(&step["bindings"]) {
        if let Some(start) = binding.get("start") {
            let offset = buffers[text(&binding["buffer"])].1;
            words[number(&start["push_offset"]) as usize / 4] +=
                (offset / number(&start["stride"])) as u32;
        }
    }
    let mut bytes = bytemuck::cast_slice(&words).to_vec();
    for copy in list(&step["params"]) {
        let [to, from, size] =
            ["push_offset", "params_offset", "size"].map(|name| number(&copy[name]) as usize);
        bytes[to..][..size].copy_from_slice(&params[from..][..size]);
    }
    bytes
}

/// What Godot refuses, or gets wrong, beyond Vulkan's own rules.
fn check_for_godot(words: &[u32], kernel: &Value, step: &Value) {
    const NOP: u32 = 0;
    const SPEC_CONSTANTS: std::ops::RangeInclusive<u32> = 48..=52;
    const DECORATE: u32 = 71;
    const BINDING: u32 = 33;
    let (mut rest, mut declared, mut has_nop) = (&words[5..], Vec::new(), false);
    while let Some(first) = rest.first() {
        let (instruction, opcode);
        ((instruction, rest), opcode) = (rest.split_at(*first as usize >> 16), first & 0xFFFF);
        assert!(!SPEC_CONSTANTS.contains(&opcode), "{kernel} has specialization constants");
        has_nop |= opcode == NOP;
        if let (DECORATE, [_, _, BINDING, binding]) = (opcode, instruction) {
            declared.push(u64::from(*binding));
        }
    }
    let bindings = list(&step["bindings"]);
    let is_given = |number: &u64| bindings.iter().any(|binding| binding["binding"] == *number);
    assert!(declared.iter().all(is_given), "{kernel} declares {declared:?}");
    assert!(has_nop && number(&kernel["push_size"]).is_multiple_of(16), "{kernel}");
    let grid = &step["indirect"]["buffer"];
    assert!(
        bindings.iter().all(|binding| binding["buffer"] != *grid),
        "{kernel} binds its own grid"
    );
}
