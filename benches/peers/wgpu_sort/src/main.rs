//! Times the `wgpu_sort` crate. `../README.md` has the protocol.

use std::num::NonZeroU32;

use anyhow::{Context, Result, bail, ensure};
use pollster::block_on;
use wgpu::BufferUsages as Usage;
use wgpu::util::DeviceExt;
use wgpu_sort::GPUSorter;

struct Peer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    sorter: GPUSorter,
}

fn main() -> Result<()> {
    let peer = Peer::new();
    while let Some(line) = next_line()? {
        let Some(id) = line.split_whitespace().next() else { continue };
        let peer = peer.as_ref().map_err(|error| anyhow::anyhow!("{error:#}"));
        match peer.and_then(|peer| peer.job(id, &line)) {
            Ok(()) => println!("{id} ok"),
            Err(error) => println!("{id} error {error:#}"),
        }
    }
    Ok(())
}

fn next_line() -> Result<Option<String>> {
    Ok(std::io::stdin().lines().next().transpose()?)
}

/// Says that the job is ready, then answers each `run N` with `time_runs(N)` until `end`.
fn answer_runs(id: &str, time_runs: impl Fn(u32) -> Vec<f64>) -> Result<()> {
    println!("{id} ready");
    loop {
        let line = next_line()?.context("the input ended within a job")?;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "end"] => return Ok(()),
            [_, "run", runs] => {
                let times = time_runs(runs.parse::<NonZeroU32>()?.get());
                println!(
                    "{id} times {}",
                    Vec::from_iter(times.iter().map(f64::to_string)).join(" ")
                );
            }
            _ => bail!("expected 'run N' or 'end'"),
        }
    }
}

impl Peer {
    fn new() -> Result<Self> {
        let backends = wgpu::Backends::VULKAN;
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..Default::default() });
        // wgpu does not tell a device's UUID, so of two that are alike this takes the first.
        let wanted = std::env::var("PEER_DEVICE_NAME").ok();
        let is_wanted = |adapter: &wgpu::Adapter| {
            wanted.as_ref().is_none_or(|name| *name == adapter.get_info().name)
        };
        let adapter = instance
            .enumerate_adapters(backends)
            .into_iter()
            .find(is_wanted)
            .context("vkprim's device is none of those of wgpu")?;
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

    /// Does `sort keys=PATH`, and verifies the result.
    fn job(&self, id: &str, line: &str) -> Result<()> {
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

        answer_runs(id, |runs| self.time_runs(&input, &buffers, runs))?;
        let order: Vec<u32> = self.read(buffers.values(), input[1].size());
        let pairs: Option<Vec<_>> =
            order.iter().map(|&index| Some((*keys.get(index as usize)?, index))).collect();
        ensure!(pairs.is_some_and(|pairs| pairs.is_sorted_by(|a, b| a < b)), "the result is wrong");
        Ok(())
    }

    /// In microseconds.
    fn time_runs(
        &self,
        input: &[wgpu::Buffer; 2],
        buffers: &wgpu_sort::SortBuffers,
        runs: u32,
    ) -> Vec<f64> {
        let (ty, count) = (wgpu::QueryType::Timestamp, 2 * runs);
        let queries =
            self.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
        let stamps = self.buffer(8 * u64::from(count), Usage::QUERY_RESOLVE | Usage::COPY_SRC);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for run in 0..runs {
            for (from, to) in input.iter().zip([buffers.keys(), buffers.values()]) {
                encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size());
            }
            encoder.write_timestamp(&queries, 2 * run);
            self.sorter.sort(&mut encoder, &self.queue, buffers, None);
            encoder.write_timestamp(&queries, 2 * run + 1);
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
