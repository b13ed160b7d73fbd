//! Sorts and bincounts wgpu's own buffers between two wgpu passes, and checks the result.

mod bridge;
mod faults;

use anyhow::{Result, ensure};
use vkprim::{Bincount, Len, Recording, Sort};
use wgpu::BufferUsages as Usage;

const CAPACITY: u32 = 64 * 1000;
const BINS: u32 = 1000;

fn main() -> Result<()> {
    faults::watch();
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let len = check(&run(&device, &queue)?)?;
    // The layer reports leaks when the device is destroyed.
    drop((device, queue));
    ensure!(!faults::seen(), "the validation layer reported a fault");
    println!("{}: sorted and counted {len} keys between wgpu's passes", adapter.get_info().name);
    Ok(())
}

fn run(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<[u32; 2]>> {
    // SAFETY: all that is made from `guest` is dropped when this function returns.
    let guest = unsafe { bridge::adopt(device) }?;
    let sort = Sort::keys::<u32>().values::<u32>().max_len(CAPACITY.into()).build(&guest)?;
    let bincount = Bincount::values::<u32>(BINS.into()).max_len(CAPACITY.into()).build(&guest)?;
    let mut recording = Recording::new(&guest);

    let buffer = |size, usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    };
    let words = |count: u32| {
        buffer(4 * u64::from(count), Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    };
    let [keys, ids, len, counts, results] = [CAPACITY, CAPACITY, 1, BINS, 2 * CAPACITY].map(words);
    let [sort_scratch, bincount_scratch] = [sort.scratch(), bincount.scratch()]
        .map(|needs| buffer(needs.size, Usage::STORAGE | Usage::INDIRECT));
    let readback = buffer(results.size(), Usage::MAP_READ | Usage::COPY_DST);

    let mut before = device.create_command_encoder(&Default::default());
    // Otherwise wgpu could take the buffer for new, and zero it after vkprim has written it.
    before.clear_buffer(&counts, 0, None);
    pass(device, &mut before, "produce", &[(0, &keys), (1, &ids), (2, &len), (3, &counts)]);

    // SAFETY: wgpu writes the buffers first, and they and the recording outlive the wait below.
    let between = unsafe {
        let (keys, ids, counts) =
            (bridge::slice(&keys)?, bridge::slice(&ids)?, bridge::slice(&counts)?);
        let scratch = [bridge::slice(&sort_scratch)?, bridge::slice(&bincount_scratch)?];
        let len = Len::Device(bridge::slice(&len)?);
        bridge::encode(device, &guest, &mut recording, |rec| {
            sort.record_pairs(rec, keys, ids, len, scratch[0])?;
            rec.compute_barrier();
            bincount.record(rec, keys, counts, None, len, scratch[1])
        })
    }?;

    let mut after = device.create_command_encoder(&Default::default());
    pass(
        device,
        &mut after,
        "consume",
        &[(0, &keys), (1, &ids), (2, &len), (3, &counts), (4, &results)],
    );
    after.copy_buffer_to_buffer(&results, 0, &readback, 0, None);

    queue.submit([before.finish(), between, after.finish()]);
    readback.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(bytemuck::pod_collect_to_vec(&readback.get_mapped_range(..)?))
}

/// An ordinary compute pass, with an invocation for each key.
fn pass(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    name: &str,
    buffers: &[(u32, &wgpu::Buffer)],
) {
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(name),
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!("passes.wgsl")),
        entry_point: Some(name),
        compilation_options: Default::default(),
        cache: None,
    });
    let entries = buffers.iter().map(|&(binding, buffer)| wgpu::BindGroupEntry {
        binding,
        resource: buffer.as_entire_binding(),
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(name),
        layout: &pipeline.get_bind_group_layout(0),
        entries: &Vec::from_iter(entries),
    });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(CAPACITY / 64, 1, 1);
}

/// As in `passes.wgsl`.
fn key_of(id: u32) -> u32 {
    (id.wrapping_mul(2_654_435_761) >> 16) % BINS
}

/// Compares with the same work on the CPU, and returns the number of keys.
fn check(results: &[[u32; 2]]) -> Result<usize> {
    let mut ids = Vec::from_iter(0..CAPACITY / 4 * 3);
    ids.sort_by_key(|&id| key_of(id));
    let runs = ids.chunk_by(|&a, &b| key_of(a) == key_of(b));
    let mut expected =
        Vec::from_iter(runs.flat_map(|run| run.iter().map(|&id| [id, run.len() as u32])));
    expected.resize(CAPACITY as usize, [0, 0]);
    ensure!(results == expected, "the GPU's result is not the CPU's");
    Ok(ids.len())
}
