//! Stands between vkprim and the loader, to count its Vulkan objects and to make calls fail.
//!
//! It also withholds the functions that a guest must never call, so that using one panics. The
//! state is per thread, as tests are.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::transmute;
use std::slice;

use ash::vk;

const FORBIDDEN: [&str; 8] = [
    "vkAllocateMemory",
    "vkCreateBuffer",
    "vkMapMemory",
    "vkQueueSubmit",
    "vkQueueWaitIdle",
    "vkDeviceWaitIdle",
    "vkWaitForFences",
    "vkCmdFillBuffer",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objects {
    pub made: u32,
    pub alive: i32,
}

thread_local! {
    static INSTANCE_LOADER: Cell<Option<vk::PFN_vkGetInstanceProcAddr>> = const { Cell::new(None) };
    static DEVICE_LOADER: Cell<Option<vk::PFN_vkGetDeviceProcAddr>> = const { Cell::new(None) };
    static OBJECTS: Cell<Objects> = const { Cell::new(Objects { made: 0, alive: 0 }) };
    static FAILURE: Cell<Option<(u32, vk::Result)>> = const { Cell::new(None) };
    static LAST_MODULE: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
    static PIPELINES: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

pub struct Intercept;

impl Intercept {
    pub fn entry(real: &ash::Entry) -> ash::Entry {
        INSTANCE_LOADER.set(Some(real.static_fn().get_instance_proc_addr));
        unsafe { ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr }) }
    }

    pub fn objects() -> Objects {
        OBJECTS.get()
    }

    /// A hash of the code and constants of each pipeline that was created.
    pub fn pipelines() -> Vec<u64> {
        PIPELINES.with_borrow(Vec::clone)
    }

    /// The SPIR-V that the driver was last given.
    pub fn last_module() -> Vec<u32> {
        LAST_MODULE.with_borrow(Vec::clone)
    }

    /// What another thread needs, to use a device that this one adopted.
    pub fn loader() -> Option<vk::PFN_vkGetDeviceProcAddr> {
        DEVICE_LOADER.get()
    }

    pub fn set_loader(loader: Option<vk::PFN_vkGetDeviceProcAddr>) {
        DEVICE_LOADER.set(loader);
    }

    /// Lets this many creations succeed, and makes the next one fail.
    pub fn fail_after(creations: u32, result: vk::Result) {
        FAILURE.set(Some((OBJECTS.get().made + creations, result)));
    }
}

/// Any Vulkan function. Handles, counts and pointers are all passed as machine words.
type Void = unsafe extern "system" fn();

fn real(device: vk::Device, name: &CStr) -> Option<Void> {
    unsafe { DEVICE_LOADER.get().unwrap()(device, name.as_ptr()) }
}

fn create(call: impl FnOnce() -> vk::Result) -> vk::Result {
    let Objects { made, alive } = OBJECTS.get();
    if let Some((_, result)) = FAILURE.get().filter(|failure| failure.0 == made) {
        FAILURE.set(None);
        return result;
    }
    OBJECTS.set(Objects { made: made + 1, alive: alive + 1 });
    call()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// vkprim makes each pipeline straight after its module.
unsafe fn note(function: &CStr, info: usize) {
    unsafe {
        if function == c"vkCreateShaderModule" {
            let info = &*(info as *const vk::ShaderModuleCreateInfo);
            LAST_MODULE.set(slice::from_raw_parts(info.p_code, info.code_size / 4).to_vec());
        } else if function == c"vkCreateComputePipelines" {
            let info = &*(info as *const vk::ComputePipelineCreateInfo);
            let constants = &*info.stage.p_specialization_info;
            let bits = slice::from_raw_parts(constants.p_data.cast::<u8>(), constants.data_size);
            PIPELINES.with_borrow_mut(|all| all.push(hash((Intercept::last_module(), bits))));
        }
    }
}

macro_rules! creator {
    ($name:literal $(, $arg:ident: $ty:ty)*) => {{
        type Function = unsafe extern "system" fn(vk::Device $(, $ty)*, usize, usize, usize) -> vk::Result;
        unsafe extern "system" fn wrapper(device: vk::Device $(, $arg: $ty)*, info: usize, allocator: usize, out: usize) -> vk::Result {
            unsafe { note($name, info) };
            create(|| unsafe { transmute::<Void, Function>(real(device, $name).unwrap())(device $(, $arg)*, info, allocator, out) })
        }
        ($name, unsafe { transmute::<Function, Void>(wrapper) })
    }};
}

macro_rules! destroyer {
    ($name:literal) => {{
        type Function = unsafe extern "system" fn(vk::Device, u64, usize);
        unsafe extern "system" fn wrapper(device: vk::Device, handle: u64, allocator: usize) {
            OBJECTS.set(Objects {
                alive: OBJECTS.get().alive - i32::from(handle != 0),
                ..OBJECTS.get()
            });
            unsafe {
                transmute::<Void, Function>(real(device, $name).unwrap())(device, handle, allocator)
            }
        }
        ($name, unsafe { transmute::<Function, Void>(wrapper) })
    }};
}

unsafe extern "system" fn get_device_proc_addr(
    device: vk::Device,
    name: *const c_char,
) -> Option<Void> {
    let name = unsafe { CStr::from_ptr(name) };
    let wrappers = [
        creator!(c"vkCreateDescriptorSetLayout"),
        creator!(c"vkCreatePipelineLayout"),
        creator!(c"vkCreateShaderModule"),
        creator!(c"vkCreateDescriptorPool"),
        creator!(c"vkCreateComputePipelines", cache: u64, count: u32),
        destroyer!(c"vkDestroyDescriptorSetLayout"),
        destroyer!(c"vkDestroyPipelineLayout"),
        destroyer!(c"vkDestroyShaderModule"),
        destroyer!(c"vkDestroyDescriptorPool"),
        destroyer!(c"vkDestroyPipeline"),
    ];
    let text = name.to_str().unwrap();
    match wrappers.iter().find(|wrapper| wrapper.0 == name) {
        Some(wrapper) => Some(wrapper.1),
        None if FORBIDDEN.contains(&text) || text.starts_with("vkCreate") => None,
        None => real(device, name),
    }
}

unsafe extern "system" fn get_instance_proc_addr(
    instance: vk::Instance,
    name: *const c_char,
) -> Option<Void> {
    unsafe {
        let function = INSTANCE_LOADER.get().unwrap()(instance, name)?;
        if CStr::from_ptr(name) != c"vkGetDeviceProcAddr" {
            return Some(function);
        }
        DEVICE_LOADER.set(Some(transmute::<Void, vk::PFN_vkGetDeviceProcAddr>(function)));
        Some(transmute::<vk::PFN_vkGetDeviceProcAddr, Void>(get_device_proc_addr))
    }
}
