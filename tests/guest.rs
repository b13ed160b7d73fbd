//! vkprim as a guest on an application's own device, which has nothing enabled.

mod host;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Barrier;

use host::{App, Intercept};
use vkprim::{Access, Device, Error, Features, Grade, Len, Recorder, Recording, Select, Sort};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::twin::Order;

const LEN: usize = 5000;

/// Counts this thread's heap allocations and the bytes that it holds.
struct Counting;

thread_local! {
    static HEAP: Cell<(u64, isize)> = const { Cell::new((0, 0)) };
}

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP.set((HEAP.get().0 + 1, HEAP.get().1 + layout.size() as isize));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.set((HEAP.get().0, HEAP.get().1 - layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn pairs(device: &Device) -> vkprim::Result<Sort<f32, u32>> {
    Sort::keys::<f32>().values::<u32>().max_len(LEN as u64).build(device)
}

#[test]
fn sorts_the_hosts_buffers_by_a_count_inside_a_draw_command() {
    let app = App::new(true);
    let device = unsafe { Device::adopt(app.host()) }.unwrap();
    assert_eq!(device.features(), Features::NONE);
    let (sort, input) = (pairs(&device).unwrap(), Pattern::Random.keys::<f32>(LEN));
    let indices: Vec<u32> = (0..LEN as u32).collect();
    let (keys, values, draw) =
        (app.buffer(&input), app.buffer(&indices), app.buffer(&[4, 4321, 0, 0u32]));
    let scratch = app.buffer(&vec![0xFFu8; sort.scratch().size as usize]);

    let mut recording = Recording::new(&device);
    app.record(|commands| {
        let mut rec = unsafe { Recorder::new(&device, commands, &mut recording) };
        let len = Len::Device(draw.slice.slice(1..2).unwrap());
        sort.record_pairs(&mut rec, keys.slice, values.slice, len, scratch.slice).unwrap();
        rec.barrier(Access::COMPUTE_WRITE, Access::HOST_READ);
    });
    // The recording alone keeps the pipelines alive.
    drop((sort, device));
    app.submit();
    assert_eq!(values.read(), [&Order::default().grade(&input[..4321]), &indices[4321..]].concat());
}

#[test]
fn frames_allocate_compile_and_leak_nothing_once_warm() {
    let app = App::new(false);
    let device = unsafe { Device::adopt(app.host()) }.unwrap();
    let sort = pairs(&device).unwrap();
    let (keys, values, count) =
        (app.buffer(&[0f32; LEN]), app.buffer(&[0u32; LEN]), app.buffer(&[9u32]));
    let scratch = app.buffer(&vec![0u8; sort.scratch().size as usize]);
    let mut recording = Recording::new(&device);
    let mut frame = || {
        app.record(|commands| {
            unsafe { recording.reset() };
            let mut rec = unsafe { Recorder::new(&device, commands, &mut recording) };
            sort.record_pairs(
                &mut rec,
                keys.slice,
                values.slice,
                Len::Device(count.slice),
                scratch.slice,
            )
            .unwrap();
        })
    };
    frame();
    let warm = (HEAP.get(), Intercept::objects());
    (0..10_000).for_each(|_| frame());
    assert_eq!((HEAP.get(), Intercept::objects()), warm);

    assert!(warm.1.alive > 0);
    drop((recording, sort, device));
    assert_eq!(Intercept::objects().alive, 0);
}

#[test]
fn a_scene_that_doubles_ten_times_creates_no_pipeline_twice() {
    let app = App::new(false);
    let device = unsafe { Device::adopt(app.host()) }.unwrap();
    let build = |splats: u64| {
        let sort = Sort::keys::<f32>().values::<u32>().descending().max_len(splats);
        let grade = Grade::keys::<f32>().key_range(0.1..=1000.0).max_len(splats);
        let cull = Select::indices().max_len(splats);
        (sort.build(&device).unwrap(), grade.build(&device).unwrap(), cull.build(&device).unwrap())
    };
    let mut scene = build(4096);
    let first = Intercept::pipelines().len();
    assert!(first >= 5, "only {first} pipelines were seen");
    for doublings in 1..=10 {
        scene = build(4096 << doublings);
    }
    let all = Intercept::pipelines();
    assert_eq!(HashSet::<&u64>::from_iter(&all).len(), all.len());
    println!("{first} pipelines at first, {} in all", all.len());

    // The device keeps the kernel that writes grids.
    drop((scene, device));
    assert_eq!(Intercept::objects().alive, 0);
}

#[test]
fn threads_that_build_at_once_share_the_pipelines() {
    let app = App::new(false);
    let adopt = || unsafe { Device::adopt(app.host()) }.unwrap();
    drop(pairs(&adopt()).unwrap());
    let made_by_one = Intercept::pipelines().len();
    assert!(made_by_one > 0 && Intercept::objects().alive == 0);

    let device = adopt();
    let (loader, start) = (Intercept::loader(), Barrier::new(4));
    let build = || {
        Intercept::set_loader(loader);
        start.wait();
        let _sort = pairs(&device).unwrap();
        start.wait();
        Intercept::pipelines().len()
    };
    let made: usize = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(build)).map(|thread| thread.join().unwrap()).iter().sum()
    });
    assert_eq!(made, made_by_one);
}

#[test]
fn a_sort_for_millions_needs_only_the_scratch_of_its_length() {
    let gpu = vkprim::Gpu::new().unwrap();
    let sort = Sort::keys::<f32>().values::<u32>().max_len(1 << 24).build(gpu.device()).unwrap();
    let (few, all) = (sort.scratch_for(LEN as u64).size, sort.scratch().size);
    println!("{few} bytes for {LEN} pairs, {all} for all");
    assert!(few < 12 * LEN as u64 && all > 8 << 24);
    assert_eq!(sort.scratch_for(u64::MAX), sort.scratch());
}

#[test]
fn a_failure_at_any_step_is_an_error_and_leaks_nothing() {
    use ash::vk::Result as Vk;
    let app = App::new(true);
    let device = unsafe { Device::adopt(app.host()) }.unwrap();
    let (keys, values) = (app.buffer(&[0f32; LEN]), app.buffer(&[0u32; LEN]));
    let scratch = app.buffer(&[0u8; 1 << 17]);
    let build_and_record = || {
        let (sort, mut recording) = (pairs(&device)?, Recording::new(&device));
        app.record(|commands| {
            let mut rec = unsafe { Recorder::new(&device, commands, &mut recording) };
            sort.record_pairs(
                &mut rec,
                keys.slice,
                values.slice,
                Len::Host(LEN as u64),
                scratch.slice,
            )
        })
    };
    build_and_record().unwrap();
    let steps = Intercept::objects().made;
    let pipelines = Intercept::pipelines().len() as u32;
    assert!(pipelines > 0 && steps > 4 * pipelines, "four objects for each pipeline, and a pool");
    let failures = [
        (Vk::ERROR_OUT_OF_DEVICE_MEMORY, Error::OutOfDeviceMemory),
        (Vk::ERROR_DEVICE_LOST, Error::DeviceLost),
    ];
    for (step, (failure, error)) in (0..steps).zip(failures.into_iter().cycle()) {
        Intercept::fail_after(step, failure);
        assert_eq!(build_and_record(), Err(error));
        assert_eq!(Intercept::objects().alive, 0);
    }
}

#[test]
fn float_kernels_ask_to_keep_infinities_only_of_a_host_that_has_float_controls() {
    // `OpExecutionMode`, with any entry point, `SignedZeroInfNanPreserve` and 32 bits.
    let is_request = |words: &[u32]| matches!(words, [0x4_0010, _, 4461, 32]);
    let app = App::with_version(true, ash::vk::API_VERSION_1_2);
    for (minor, should_ask) in [(1, false), (2, true)] {
        let device = unsafe { Device::adopt(app.host().api_version(1, minor)) }.unwrap();
        vkprim::Scan::sum::<f32>().max_len(1).build(&device).unwrap();
        assert_eq!(Intercept::last_module().windows(4).any(is_request), should_ask, "1.{minor}");
    }
}

#[test]
fn a_host_that_is_described_wrongly_is_refused() {
    let app = App::new(false);
    let refusal = |host| unsafe { Device::adopt(host) }.unwrap_err().to_string();
    assert!(refusal(app.host().api_version(1, 0)).contains("Vulkan 1.0"));
    assert!(
        refusal(app.host().features(Features::PUSH_DESCRIPTOR)).contains("enable its extension")
    );
}

#[test]
fn an_operation_is_refused_on_another_device() {
    let (one, other) = (vkprim::Gpu::new().unwrap(), vkprim::Gpu::new().unwrap());
    let sort = Sort::keys::<u32>().max_len(1).build(one.device()).unwrap();
    let buffers =
        |gpu: &vkprim::Gpu| (gpu.upload(&[1u32]).unwrap(), gpu.scratch(sort.scratch()).unwrap());
    let (keys, scratch) = buffers(&other);
    let run = |gpu: &vkprim::Gpu| {
        gpu.run(|rec| sort.record(rec, keys.slice(), Len::Host(1), scratch.slice()))
    };
    assert!(run(&other).unwrap_err().to_string().contains("must come from one Device"));
    assert!(run(&one).unwrap_err().to_string().contains("belongs to another Gpu"));
}

#[test]
fn built_operations_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Device, Sort<f32, u32>, Grade<u64>, vkprim::Scan<u32>, vkprim::Gpu, Recording)>();
}
