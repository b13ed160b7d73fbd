//! Times the `wgpu_sort` crate. `../README.md` has the protocol.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use pollster::block_on;
use wgpu::BufferUsages as Usage;
use wgpu::util::DeviceExt;
use wgpu_sort::GPUSorter;

const SAMPLES: u32 = 15;

struct Peer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    sorter: GPUSorter,
}

fn main() -> Result<()> {
    let peer = Peer::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        let Some(id) = line.split_whitespace().next() else { continue };
        let peer = peer.as_ref().map_err(|error| anyhow::anyhow!("{error:#}"));
        match peer.and_then(|peer| peer.job(&line)) {
            Ok(us) => println!("{id} ok {} {} {}", us[us.len() / 2], us[0], us[us.len() - 1]),
            Err(error) => println!("{id} error {error:#}"),
        }
    }
    Ok(())
}

impl Peer {
    fn new() -> Result<Self> {
        let backends = wgpu::Backends::VULKAN;
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..Default::default() });
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = block_on(instance.request_adapter(&options)).context("no Vulkan device")?;
        let wanted = wgpu::DeviceDescriptor {
            label: None,
            required_features: wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
        };
        let (device, queue) = block_on(adapter.request_device(&wanted, None))?;
        let lanes = block_on(wgpu_sort::utils::guess_workgroup_size(&device, &queue));
        let sorter = GPUSorter::new(&device, lanes.context("it sorts at no subgroup size")?);
        Ok(Self { device, queue, sorter })
    }

    /// The sorted times of `sort keys=PATH`, in microseconds.
    fn job(&self, line: &str) -> Result<Vec<f64>> {
        let path = line.split_whitespace().find_map(|word| word.strip_prefix("keys="));
        let path = path.context("the job has no keys=PATH")?;
        let keys: Vec<u32> =
            bytemuck::pod_collect_to_vec(&std::fs::read(path).context(path.to_owned())?);
        let len = NonZeroU32::new(u32::try_from(keys.len())?).context("no keys")?;
        let limit = self.device.limits().max_storage_buffer_binding_size;
        ensure!(
            keys.len() + 4096 <= limit as usize / 4,
            "{len} keys and their padding outgrow a binding"
        );
        let buffers = self.sorter.create_sort_buffers(&self.device, len);
        let upload = |words: &[u32]| {
            let (contents, usage) = (bytemuck::cast_slice(words), Usage::COPY_SRC);
            self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        let input = [upload(&keys), upload(&(0..len.get()).collect::<Vec<_>>())];

        // The first rounds only warm the GPU.
        let (start, mut times) = (Instant::now(), self.sample(&input, &buffers));
        while start.elapsed() < Duration::from_millis(200) {
            times = self.sample(&input, &buffers);
        }
        let order: Vec<u32> = self.read(buffers.values(), input[1].size());
        let pairs: Option<Vec<_>> =
            order.iter().map(|&index| Some((*keys.get(index as usize)?, index))).collect();
        ensure!(pairs.is_some_and(|pairs| pairs.is_sorted_by(|a, b| a < b)), "the result is wrong");
        times.sort_by(f64::total_cmp);
        Ok(times)
    }

    fn sample(&self, input: &[wgpu::Buffer; 2], buffers: &wgpu_sort::SortBuffers) -> Vec<f64> {
        let (ty, count) = (wgpu::QueryType::Timestamp, 2 * SAMPLES);
        let queries =
            self.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
        let stamps = self.buffer(8 * u64::from(count), Usage::QUERY_RESOLVE | Usage::COPY_SRC);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for sample in 0..SAMPLES {
            for (from, to) in input.iter().zip([buffers.keys(), buffers.values()]) {
                encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size());
            }
            encoder.write_timestamp(&queries, 2 * sample);
            self.sorter.sort(&mut encoder, &self.queue, buffers, None);
            encoder.write_timestamp(&queries, 2 * sample + 1);
        }
        encoder.resolve_query_set(&queries, 0..count, &stamps, 0);
        self.queue.submit([encoder.finish()]);
        let period = f64::from(self.queue.get_timestamp_period());
        let stamps: Vec<[u64; 2]> = self.read(&stamps, stamps.size());
        stamps.iter().map(|[from, to]| to.wrapping_sub(*from) as f64 * period / 1e3).collect()
    }

    fn buffer(&self, size: u64, usage: Usage) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn read<T: bytemuck::Pod>(&self, source: &wgpu::Buffer, size: u64) -> Vec<T> {
        let staging = self.buffer(size, Usage::MAP_READ | Usage::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source, 0, &staging, 0, size);
        self.queue.submit([encoder.finish()]);
        staging.slice(..).map_async(wgpu::MapMode::Read, drop);
        self.device.poll(wgpu::Maintain::Wait);
        bytemuck::pod_collect_to_vec(&staging.slice(..).get_mapped_range())
    }
}
