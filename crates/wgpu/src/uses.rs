//! Tells wgpu which resources the raw commands use.
//!
//! wgpu cannot see into those commands, so each resource is bound in an empty dispatch just before
//! them. For that dispatch wgpu checks the resource, zeroes what was never written, sets an image's
//! layout, places the barriers before and after, and keeps it until the submission has finished.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use vkprim::Result;
use wgpu::{BindingResource, BindingType};

use crate::scope::checked;

const EMPTY_SHADER: &str = "@compute @workgroup_size(1) fn main() {}";

/// One resource, bound for a pipeline that does nothing.
#[derive(Debug)]
pub(crate) struct Use {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

#[derive(Debug)]
pub(crate) struct Uses {
    pub device: wgpu::Device,
    pipelines: Mutex<HashMap<BindingType, (wgpu::BindGroupLayout, wgpu::ComputePipeline)>>,
}

impl Uses {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), pipelines: Mutex::default() }
    }

    /// It is an error, which names `what`, if wgpu cannot bind `resource` as `ty`.
    pub fn of(&self, what: &str, ty: BindingType, resource: BindingResource) -> Result<Use> {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let (layout, pipeline) = match pipelines.get(&ty) {
            Some(known) => known.clone(),
            None => checked(&self.device, what, || self.empty_pipeline(ty))?,
        };
        pipelines.insert(ty, (layout.clone(), pipeline.clone()));
        drop(pipelines);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
        let group = wgpu::BindGroupDescriptor { label: Some("vkprim"), layout: &layout, entries };
        let group = checked(&self.device, what, || self.device.create_bind_group(&group))?;
        Ok(Use { pipeline, group })
    }

    pub fn prologue(&self, uses: &[Use]) -> Result<wgpu::CommandBuffer> {
        checked(&self.device, "the job's resources", || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for Use { pipeline, group } in uses {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, group, &[]);
                pass.dispatch_workgroups(0, 0, 0);
            }
            drop(pass);
            encoder.finish()
        })
    }

    fn empty_pipeline(&self, ty: BindingType) -> (wgpu::BindGroupLayout, wgpu::ComputePipeline) {
        let (device, label) = (&self.device, Some("vkprim"));
        let visibility = wgpu::ShaderStages::COMPUTE;
        let entries = &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }];
        let group =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&group)],
            ..Default::default()
        });
        let source = wgpu::ShaderSource::Wgsl(EMPTY_SHADER.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        (group, pipeline)
    }
}
