//! Sorts and bincounts wgpu's own buffers between two wgpu passes, reduces a texture, and fills a
//! field of an array of structs.

#![forbid(unsafe_code)]

mod faults;

use anyhow::{Result, ensure};
use bytemuck::Pod;
use vkprim::{Bincount, Fill, Len, Reduce, Sort};
use vkprim_wgpu::Guest;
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
    let colour = wgpu::Color { r: 0.5, g: 8.0, b: 2.0, a: 1.0 };
    ensure!(
        brightest(&device, &queue, colour)? == [0.5, 8.0, 2.0],
        "the texture's maximum is wrong"
    );
    ensure!(second_fields(&device, &queue, 7)? == [[0, 7]; 3], "the filled field is wrong");
    // The layer reports leaks when the device is destroyed.
    drop((device, queue));
    ensure!(!faults::seen(), "the validation layer reported a fault");
    println!(
        "{}: sorted and counted {len} keys between wgpu's passes, and reduced a texture",
        adapter.get_info().name
    );
    Ok(())
}

fn run(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<[u32; 2]>> {
    let guest = Guest::new(device)?;
    let sort =
        Sort::keys::<u32>().values::<u32>().max_len(CAPACITY.into()).build(guest.device())?;
    let bincount = Bincount::values::<u32>(BINS.into()).max_len(CAPACITY.into());
    let bincount = bincount.build(guest.device())?;
    let [sort_scratch, bincount_scratch] =
        [guest.scratch(sort.scratch())?, guest.scratch(bincount.scratch())?];
    let [keys, ids, len, counts, results] =
        [CAPACITY, CAPACITY, 1, BINS, 2 * CAPACITY].map(|count| words(device, count));

    let mut before = device.create_command_encoder(&Default::default());
    pass(device, &mut before, "produce", &[(0, &keys), (1, &ids), (2, &len), (3, &counts)]);

    let between = guest.encode(|job| {
        let (keys, ids, counts) = (job.slice(&keys)?, job.slice(&ids)?, job.slice(&counts)?);
        let scratch = [job.slice(&sort_scratch)?, job.slice(&bincount_scratch)?];
        let len = Len::Device(job.slice(&len)?);
        sort.record_pairs(job, keys, ids, len, scratch[0])?;
        bincount.record(job, keys, counts, None, len, scratch[1])
    })?;

    let mut after = device.create_command_encoder(&Default::default());
    let all = [(0, &keys), (1, &ids), (2, &len), (3, &counts), (4, &results)];
    pass(device, &mut after, "consume", &all);

    between.submit_between(queue, [before.finish()], [after.finish()]);
    read(device, queue, &results)
}

/// The greatest red, green and blue of a texture that a render pass has cleared to `colour`.
fn brightest(device: &wgpu::Device, queue: &wgpu::Queue, colour: wgpu::Color) -> Result<Vec<f32>> {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 320, height: 200, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let mut draw = device.create_command_encoder(&Default::default());
    draw.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(colour), ..Default::default() },
        })],
        ..Default::default()
    });

    let guest = Guest::new(device)?;
    let max = Reduce::max::<[f32; 3]>().texture().max_size([320, 200]).build(guest.device())?;
    let (result, scratch) = (words(device, 3), guest.scratch(max.scratch())?);
    let reduce = guest.encode(|job| {
        let texels = job.texture(&texture, &Default::default())?;
        let (result, scratch) = (job.slice(&result)?, job.slice(&scratch)?);
        max.record(job, texels, result, scratch)
    })?;
    reduce.submit_between(queue, [draw.finish()], []);
    read(device, queue, &result)
}

/// Three new pairs, whose second fields were set to `value`.
fn second_fields(device: &wgpu::Device, queue: &wgpu::Queue, value: u32) -> Result<Vec<[u32; 2]>> {
    let (guest, pairs) = (Guest::new(device)?, words(device, 6));
    let fill = Fill::values::<u32>().build(&guest.device().strided())?;
    let commands = guest.encode(|job| {
        let seconds = job.slice::<[u32; 2]>(&pairs)?.field(4)?;
        fill.record(job, seconds, value, Len::Host(3))
    })?;
    commands.submit_between(queue, [], []);
    read(device, queue, &pairs)
}

fn words(device: &wgpu::Device, count: u32) -> wgpu::Buffer {
    buffer(device, 4 * u64::from(count), Usage::STORAGE | Usage::COPY_SRC)
}

fn buffer(device: &wgpu::Device, size: u64, usage: Usage) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn read<T: Pod>(device: &wgpu::Device, queue: &wgpu::Queue, from: &wgpu::Buffer) -> Result<Vec<T>> {
    let readback = buffer(device, from.size(), Usage::MAP_READ | Usage::COPY_DST);
    let mut copy = device.create_command_encoder(&Default::default());
    copy.copy_buffer_to_buffer(from, 0, &readback, 0, None);
    copy.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., |_| {});
    queue.submit([copy.finish()]);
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
