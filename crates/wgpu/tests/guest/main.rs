//! What safe code can do with a `Guest`.

mod rig;

use rig::{Rig, validated};
use vkprim::{
    Fill, Len, Merge, Pairs, Pyramid, Reduce, Reducible, Result, Scan, Sort, Texel, TexelFormat,
};
use vkprim_wgpu::Commands;
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::TextureMemory;
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureViewDescriptor};

const LEN: u32 = 20_000;

fn refused<T: std::fmt::Debug>(result: Result<T>, why: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(why), "{message}");
}

fn fill(rig: &Rig, target: &wgpu::Buffer, len: u64) -> Result<Commands> {
    let fill = Fill::values::<u32>().build(rig.guest.device())?;
    rig.guest.encode(|job| {
        let target = job.slice(target)?;
        fill.record(job, target, 7, Len::Host(len))
    })
}

/// Its operation, its scratch and its length are dropped before it is submitted.
fn sort(rig: &Rig, keys: &wgpu::Buffer) -> Result<Commands> {
    let sort = Sort::keys::<u32>().max_len(LEN.into()).build(rig.guest.device())?;
    let (scratch, len) = (rig.guest.scratch(sort.scratch())?, rig.upload(&[LEN]));
    rig.guest.encode(|job| {
        let (keys, len, scratch) = (job.slice(keys)?, job.slice(&len)?, job.slice(&scratch)?);
        sort.record(job, keys, Len::Device(len), scratch)
    })
}

fn greatest<T: Texel + Reducible<Channel = T>>(
    rig: &Rig,
    texture: &wgpu::Texture,
    view: &TextureViewDescriptor,
) -> Result<T> {
    let max = Reduce::max::<T>().texture().max_size([7, 5]).build(rig.guest.device())?;
    let (result, scratch) = (rig.upload(&[u32::MAX]), rig.guest.scratch(max.scratch())?);
    let commands = rig.guest.encode(|job| {
        let (texture, result) = (job.texture(texture, view)?, job.slice(&result)?);
        let scratch = job.slice(&scratch)?;
        max.record(job, texture, result, scratch)
    })?;
    commands.submit(&rig.queue);
    Ok(rig.read(&result)[0])
}

#[test]
fn a_new_buffer_keeps_what_was_written_and_is_zero_elsewhere() {
    validated(|rig| {
        let target = rig.words(4);
        fill(&rig, &target, 2).unwrap().submit(&rig.queue);
        assert_eq!(rig.read::<u32>(&target), [7, 7, 0, 0]);
    });
}

#[test]
fn so_does_one_that_is_larger_than_a_binding_of_wgpu() {
    validated(|_| {
        let rig =
            Rig::new(wgpu::Limits { max_storage_buffer_binding_size: 1000, ..Default::default() });
        let target = rig.words(1001);
        fill(&rig, &target, 1001).unwrap().submit(&rig.queue);
        assert_eq!(rig.read::<u32>(&target), [7; 1001]);
    });
}

#[test]
fn frames_in_flight_keep_what_they_name() {
    validated(|rig| {
        let frames = [1, 2, 3].map(|first| rig.upload(&Vec::from_iter((first..first + LEN).rev())));
        // The second round takes the recordings of the first.
        for _ in 0..2 {
            let commands = frames.each_ref().map(|keys| sort(&rig, keys).unwrap());
            drop(sort(&rig, &frames[0]));
            commands.into_iter().for_each(|commands| _ = commands.submit(&rig.queue));
            for (first, keys) in (1..).zip(&frames) {
                assert_eq!(rig.read::<u32>(keys), Vec::from_iter(first..first + LEN));
            }
        }
    });
}

#[test]
fn everything_may_be_dropped_while_the_gpu_works() {
    validated(|rig| {
        let keys = rig.words(LEN.into());
        let outlives_the_device = Fill::values::<u8>().build(rig.guest.device()).unwrap();
        sort(&rig, &keys).unwrap().submit(&rig.queue);
        keys.destroy();
        drop((keys, rig));
        drop(outlives_the_device);
    });
}

#[test]
fn a_view_selects_its_level_and_layer_and_a_new_texture_reads_as_zero() {
    validated(|rig| {
        let texture = rig.texture(
            TextureFormat::R32Sint,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        );
        let origin = wgpu::Origin3d { x: 2, y: 1, z: 1 };
        let last_texel =
            wgpu::TexelCopyTextureInfo { mip_level: 1, origin, ..texture.as_image_copy() };
        rig.queue.write_texture(
            last_texel,
            &9i32.to_ne_bytes(),
            Default::default(),
            Default::default(),
        );
        for (base_mip_level, base_array_layer, expected) in [(1, 1, 9), (0, 1, 0), (1, 0, 0)] {
            let view =
                TextureViewDescriptor { base_mip_level, base_array_layer, ..Default::default() };
            assert_eq!(greatest::<i32>(&rig, &texture, &view), Ok(expected));
        }
    });
}

#[test]
fn a_depth_attachment_is_read_after_its_pass() {
    validated(|rig| {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let depth = rig.texture(TextureFormat::Depth32Float, usage);
        let first = TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            mip_level_count: Some(1),
            ..Default::default()
        };
        let mut draw = rig.device.create_command_encoder(&Default::default());
        draw.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&first),
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.25),
                    ..Default::default()
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        rig.queue.submit([draw.finish()]);
        assert_eq!(greatest::<f32>(&rig, &depth, &first), Ok(0.25));
    });
}

#[test]
fn a_pyramid_writes_a_textures_next_level() {
    validated(|rig| {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
        let texture = rig.texture(TextureFormat::R32Float, usage | TextureUsages::COPY_DST);
        let (first, one) = (texture.as_image_copy(), wgpu::Extent3d::default());
        rig.queue.write_texture(first, &3f32.to_ne_bytes(), Default::default(), one);
        let max = Pyramid::max(TexelFormat::R32_FLOAT).max_size([7, 5]);
        let max = max.build(rig.guest.device()).unwrap();
        let scratch = rig.guest.scratch(max.scratch()).unwrap();
        let level = |base_mip_level| TextureViewDescriptor { base_mip_level, ..Default::default() };
        let into = |target| {
            rig.guest.encode(|job| {
                let (source, scratch) =
                    (job.texture::<f32>(&texture, &level(0))?, job.slice(&scratch)?);
                let levels = [job.storage_image(&texture, &level(target))?];
                max.record(job, source, &levels, scratch)
            })
        };
        refused(into(0), "both sample and write");
        into(1).unwrap().submit(&rig.queue);
        assert_eq!(greatest::<f32>(&rig, &texture, &level(1)), Ok(3.0));
    });
}

#[test]
fn a_resource_that_does_not_suit_is_an_error() {
    validated(|rig| {
        refused(fill(&rig, &rig.buffer(4, BufferUsages::UNIFORM), 1), "STORAGE");
        refused(fill(&rig, &rig.buffer(6, BufferUsages::STORAGE), 1), "4");
        refused(fill(&rig, &rig.words(0), 1), "target holds 0");
        refused(fill(&rig, &Rig::new(Default::default()).words(1), 1), "Device");

        let first = &TextureViewDescriptor::default();
        let texture = rig.texture(TextureFormat::R32Uint, TextureUsages::COPY_DST);
        refused(greatest::<u32>(&rig, &texture, first), "wgpu refuses a texture");
        let texture = rig.texture(TextureFormat::R32Uint, TextureUsages::TEXTURE_BINDING);
        refused(greatest::<f32>(&rig, &texture, first), "sample type");
        let past_the_last = TextureViewDescriptor { base_mip_level: 40, ..Default::default() };
        refused(greatest::<u32>(&rig, &texture, &past_the_last), "mip");
        texture.destroy();
        refused(greatest::<u32>(&rig, &texture, first), "destroyed");
    });
}

#[test]
fn scratch_that_cannot_hold_a_grid_is_an_error() {
    validated(|rig| {
        let merge = Merge::keys::<u32>().max_len(2).build(rig.guest.device()).unwrap();
        let buffers = [1, 2, merge.scratch().size].map(|len| rig.words(len));
        let result = rig.guest.encode(|job| {
            let [one, two, scratch] = buffers.each_ref().map(|buffer| job.slice(buffer).unwrap());
            let inputs = [(Pairs::keys(one), Len::Device(one)); 2];
            merge.record(job, inputs, Pairs::keys(two), scratch.bytes())
        });
        refused(result, "INDIRECT usage");
    });
}

#[test]
fn a_slice_serves_only_its_job_and_only_while_its_buffer_lives() {
    validated(|rig| {
        let (fill, target) =
            (Fill::values::<u32>().build(rig.guest.device()).unwrap(), rig.words(1));
        let result = rig.guest.encode(|job| {
            let slice = job.slice(&target)?;
            let other = rig.guest.encode(|other| fill.record(other, slice, 1, Len::Host(1)));
            refused(other, "another wgpu command buffer");
            target.destroy();
            fill.record(job, slice, 1, Len::Host(1))
        });
        refused(result, "destroyed");
    });
}

/// wgpu turns the layer's synchronization checks on, so a missing barrier fails this.
#[test]
fn operations_that_share_data_and_scratch_need_no_barrier() {
    validated(|rig| {
        let device = rig.guest.device();
        let fill = Fill::values::<u32>().build(device).unwrap();
        let scan = Scan::sum::<u32>().max_len(LEN.into()).build(device).unwrap();
        let (ones, sums, len) = (rig.words(LEN.into()), rig.words(LEN.into()), rig.words(1));
        let scratch = rig.guest.scratch(scan.scratch()).unwrap();
        let commands = rig.guest.encode(|job| {
            let (ones, sums) = (job.slice(&ones)?, job.slice(&sums)?);
            let (len, scratch) = (job.slice(&len)?, job.slice(&scratch)?);
            fill.record(job, len, LEN, Len::Host(1))?;
            fill.record(job, ones, 1, Len::Device(len))?;
            scan.record(job, ones, sums, Len::Device(len), scratch)?;
            scan.record(job, sums, ones, Len::Device(len), scratch)
        });
        commands.unwrap().submit(&rig.queue);
        assert_eq!(rig.read::<u32>(&ones), Vec::from_iter((1..=LEN).map(|n| n * (n + 1) / 2)));
    });
}

/// A surface needs a window. Its textures are told by memory that wgpu does not own, as this is.
#[test]
fn a_texture_that_may_be_a_surfaces_is_an_error() {
    validated(|rig| {
        let (format, usage) = (TextureFormat::R32Uint, TextureUsages::TEXTURE_BINDING);
        let owner = rig.texture(format, usage);
        let description = wgpu::TextureDescriptor {
            label: None,
            size: owner.size(),
            mip_level_count: owner.mip_level_count(),
            sample_count: 1,
            dimension: owner.dimension(),
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let raw_description = wgpu::hal::TextureDescriptor {
            label: None,
            size: owner.size(),
            mip_level_count: owner.mip_level_count(),
            sample_count: 1,
            dimension: owner.dimension(),
            format,
            usage: wgpu::TextureUses::RESOURCE,
            memory_flags: wgpu::hal::MemoryFlags::empty(),
            view_formats: Vec::new(),
            texture_binding_view_dimension: None,
        };
        // SAFETY: the descriptions are those of `owner`, which outlives the import. The callback
        // keeps wgpu from destroying the image twice.
        let imported = unsafe {
            let image = owner.as_hal::<Vulkan>().unwrap().raw_handle();
            let (device, keep) = (rig.device.as_hal::<Vulkan>().unwrap(), Box::new(|| {}));
            let raw = device.texture_from_raw(
                image,
                &raw_description,
                Some(keep),
                TextureMemory::External,
            );
            let state = wgpu::TextureUses::UNINITIALIZED;
            rig.device.create_texture_from_hal::<Vulkan>(raw, &description, state, false)
        };
        let name = |job: &mut vkprim_wgpu::Job| {
            job.texture::<u32>(&imported, &Default::default()).map(drop)
        };
        refused(rig.guest.encode(name), "a surface's texture");
        let allowed = rig.guest.encode(|job| {
            // SAFETY: it is no surface's.
            unsafe { job.allow_imported_textures() };
            name(job)
        });
        drop(allowed.unwrap());
    });
}

/// A `destroy` that arrives while the resources are looked at must not deadlock.
#[test]
fn a_buffer_may_be_destroyed_on_another_thread_while_it_is_encoded() {
    let rig = Rig::new(Default::default());
    let fill = &Fill::values::<u32>().build(rig.guest.device()).unwrap();
    for delay in (0..20).map(|step| std::time::Duration::from_micros(50 * step)) {
        let (target, (staged, is_staged)) = (rig.words(1), std::sync::mpsc::channel());
        let result = std::thread::scope(|scope| {
            let target = &target;
            scope.spawn(move || {
                _ = is_staged.recv();
                std::thread::sleep(delay);
                target.destroy();
            });
            rig.guest.encode(move |job| {
                let slice = job.slice(target)?;
                fill.record(job, slice, 1, Len::Host(1))?;
                _ = staged.send(());
                Ok(())
            })
        });
        if result.is_err() {
            refused(result, "destroyed");
        }
    }
}
