//! A wgpu device under the validation layer.

use std::cell::RefCell;
use std::time::Duration;

use vkprim::bytemuck::{self, Pod};
use vkprim_wgpu::Guest;
use wgpu::BufferUsages as Usage;
use wgpu::util::DeviceExt;

thread_local!(static FAULTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// wgpu passes the layer's messages to the log, on the thread that caused them.
struct Log;

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        let text = record.args().to_string();
        // Debian 12's layer is older than the mark that wgpu puts on its shaders for WGSL.
        if text.starts_with("VALIDATION") && !text.contains("Invalid source language operand: 10") {
            FAULTS.with_borrow_mut(|faults| faults.push(text));
        }
    }

    fn flush(&self) {}
}

pub struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub guest: Guest,
}

/// Runs `check`, and fails on any message of the layer up to the device's destruction.
pub fn validated(check: impl FnOnce(Rig)) {
    _ = log::set_logger(&Log);
    log::set_max_level(log::LevelFilter::Warn);
    check(Rig::new(Default::default()));
    assert_eq!(FAULTS.take(), [""; 0]);
}

impl Rig {
    pub fn new(required_limits: wgpu::Limits) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::debugging(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let description = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&description)).unwrap();
        Self { guest: Guest::new(&device).unwrap(), device, queue }
    }

    pub fn buffer(&self, size: u64, usage: Usage) -> wgpu::Buffer {
        let description =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&description)
    }

    /// wgpu has never written it.
    pub fn words(&self, len: u64) -> wgpu::Buffer {
        self.buffer(4 * len, Usage::STORAGE | Usage::COPY_SRC)
    }

    pub fn upload<T: Pod>(&self, data: &[T]) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(data),
            usage: Usage::STORAGE | Usage::COPY_SRC,
        })
    }

    /// With two layers, and two levels.
    pub fn texture(
        &self,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 7, height: 5, depth_or_array_layers: 2 },
            mip_level_count: 2,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    pub fn read<T: Pod>(&self, from: &wgpu::Buffer) -> Vec<T> {
        let readback = self.buffer(from.size(), Usage::MAP_READ | Usage::COPY_DST);
        let mut copy = self.device.create_command_encoder(&Default::default());
        copy.copy_buffer_to_buffer(from, 0, &readback, 0, None);
        copy.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., |_| {});
        let submission_index = self.queue.submit([copy.finish()]);
        let wait =
            wgpu::PollType::Wait { submission_index, timeout: Some(Duration::from_secs(300)) };
        self.device.poll(wait).unwrap();
        bytemuck::pod_collect_to_vec(&readback.get_mapped_range(..).unwrap())
    }
}
