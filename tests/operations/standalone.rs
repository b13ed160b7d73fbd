//! What `Gpu` gives to kernels and Vulkan commands of the user's own.

use ash::vk;
use vkprim::{Access, Error, Fill, Gpu, Grid, Kernel, Len};
use vkprim_suite::kernels::halves;

fn double_halves(gpu: &Gpu) -> vkprim::Result<Vec<u16>> {
    let shader = halves::shader(gpu.device(), Default::default(), Default::default())?;
    // SAFETY: its one invocation takes one element. The layer refuses a missing feature.
    let kernel = unsafe { Kernel::new(gpu.device(), shader) }?;
    let numbers = gpu.upload(&[0x3C00u16, 7])?;
    let args = halves::Args { numbers: numbers.slice().bytes() };
    gpu.run(|rec| rec.dispatch(&kernel, &args, Grid::Linear(1)))?;
    gpu.read(numbers.slice())
}

#[test]
fn a_kernel_gets_the_features_that_it_requires() {
    let plain = Gpu::builder().device("llvmpipe").validation(true);
    let needs = ["shaderFloat16", "storageBuffer16BitAccess", "shaderInt16", "vulkanMemoryModel"];
    let gpu = needs.iter().fold(plain.clone(), |gpu, name| gpu.require(name)).build().unwrap();
    assert_eq!(double_halves(&gpu).unwrap(), [0x4000, 7]);
    assert_eq!(gpu.sort(&[2u32, 1]).unwrap(), [1, 2]);
    assert!(matches!(double_halves(&plain.build().unwrap()), Err(Error::Validation(_))));
}

#[test]
fn a_feature_that_is_unknown_or_missing_is_named() {
    let open = |name| Gpu::builder().device("llvmpipe").require(name).build().unwrap_err();
    let unknown = open("shaderFloat8").to_string();
    assert!(unknown.contains("`shaderFloat8`") && unknown.contains("shaderFloat16"), "{unknown}");
    assert!(
        open("shaderSharedFloat64AtomicAdd").to_string().contains("lacks the required feature")
    );
}

#[test]
fn raw_commands_go_between_operations() {
    let gpu = Gpu::builder().validation(true).build().unwrap();
    let (fill, words) = (Fill::values().build(gpu.device()).unwrap(), gpu.buffer(3).unwrap());
    let handles = gpu.handles();
    let loader = ash::StaticFn {
        // SAFETY: the types differ only in how they spell `VkInstance`.
        get_instance_proc_addr: unsafe {
            std::mem::transmute::<vkprim::GetInstanceProcAddr, vk::PFN_vkGetInstanceProcAddr>(
                handles.get_instance_proc_addr,
            )
        },
    };
    // SAFETY: the handles are the `Gpu`'s, which outlives them.
    let instance = unsafe { ash::Instance::load(&loader, handles.instance.into()) };
    let device = unsafe { ash::Device::load(instance.fp_v1_0(), handles.device.into()) };
    assert_eq!(device.handle(), gpu.ash_device().handle());
    gpu.run(|job| {
        fill.record(job, words.slice(), 1u32, Len::Host(3))?;
        job.barrier(Access::COMPUTE_WRITE, Access::TRANSFER_WRITE);
        let (buffer, offset) = words.slice().slice(1..)?.as_raw();
        // SAFETY: the word lies in the buffer, which outlives the run.
        unsafe { device.cmd_fill_buffer(job.command_buffer().into(), buffer.into(), offset, 4, 2) };
        Ok(())
    })
    .unwrap();
    assert_eq!(gpu.read(words.slice()).unwrap(), [1, 2, 1]);
}
