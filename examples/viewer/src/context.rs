//! The viewer's own Vulkan 1.1 instance, device and allocator. Nothing is enabled for vkprim.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context as _, Result};
use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

static VALIDATION_SPOKE: AtomicBool = AtomicBool::new(false);

pub struct Context {
    pub entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub family: u32,
    pub queue: vk::Queue,
    pub allocator: ManuallyDrop<RefCell<Allocator>>,
    pub surface: Option<vk::SurfaceKHR>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
}

type Destroy<H> = unsafe fn(&ash::Device, H, Option<&vk::AllocationCallbacks>);

/// A Vulkan object that is destroyed on drop. The device must be done with it by then.
pub struct Owned<H: Copy>(Rc<Context>, H, Destroy<H>);

impl Context {
    /// `window` must outlive the result.
    pub fn new(window: Option<&Window>, validate: bool) -> Result<Rc<Self>> {
        let entry = unsafe { ash::Entry::load() }.context("there is no Vulkan loader")?;
        let instance = create_instance(&entry, window, validate)?;
        let messenger = validate.then(|| listen(&entry, &instance)).transpose()?;
        let surface = window.map(|window| -> Result<_> {
            let (display, window) = (window.display_handle()?, window.window_handle()?);
            let (display, window) = (display.as_raw(), window.as_raw());
            Ok(unsafe { ash_window::create_surface(&entry, &instance, display, window, None) }?)
        });
        let surface = surface.transpose()?;
        let (physical, family) = choose_queue(&entry, &instance, surface)?;

        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let extensions = Vec::from_iter(surface.map(|_| khr::swapchain::NAME.as_ptr()));
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions);
        let device = unsafe { instance.create_device(physical, &info, None) }?;
        let allocator = ManuallyDrop::new(RefCell::new(Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        })?));
        let queue = unsafe { device.get_device_queue(family, 0) };
        Ok(Rc::new(Self {
            entry,
            instance,
            physical,
            device,
            family,
            queue,
            allocator,
            surface,
            messenger,
        }))
    }

    pub fn own<H: Copy>(self: &Rc<Self>, handle: H, destroy: Destroy<H>) -> Owned<H> {
        Owned(self.clone(), handle, destroy)
    }

    pub fn semaphore(self: &Rc<Self>) -> Result<Owned<vk::Semaphore>> {
        let semaphore = unsafe { self.device.create_semaphore(&Default::default(), None) }?;
        Ok(self.own(semaphore, ash::Device::destroy_semaphore))
    }

    /// A command buffer in a pool of its own.
    pub fn commands(self: &Rc<Self>) -> Result<(Owned<vk::CommandPool>, vk::CommandBuffer)> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
        let pool = unsafe { self.device.create_command_pool(&info, None) }?;
        let one =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let pool = self.own(pool, ash::Device::destroy_command_pool);
        Ok((pool, unsafe { self.device.allocate_command_buffers(&one) }?[0]))
    }

    /// Before destroying things. A lost device is as good as idle.
    pub fn wait_idle(&self) {
        _ = unsafe { self.device.device_wait_idle() };
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.device.destroy_device(None);
            if let Some(surface) = self.surface {
                khr::surface::Instance::new(&self.entry, &self.instance)
                    .destroy_surface(surface, None);
            }
            if let Some(messenger) = self.messenger {
                ext::debug_utils::Instance::new(&self.entry, &self.instance)
                    .destroy_debug_utils_messenger(messenger, None);
            }
            self.instance.destroy_instance(None);
        }
    }
}

impl<H: Copy> Deref for Owned<H> {
    type Target = H;
    fn deref(&self) -> &H {
        &self.1
    }
}

impl<H: Copy> Drop for Owned<H> {
    fn drop(&mut self) {
        unsafe { self.2(&self.0.device, self.1, None) }
    }
}

fn create_instance(
    entry: &ash::Entry,
    window: Option<&Window>,
    validate: bool,
) -> Result<ash::Instance> {
    let mut extensions = match window {
        Some(window) => {
            ash_window::enumerate_required_extensions(window.display_handle()?.as_raw())?.to_vec()
        }
        None => Vec::new(),
    };
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    if validate {
        extensions.push(ext::debug_utils::NAME.as_ptr());
        info = info.enabled_layer_names(&layers).push_next(&mut checks);
    }
    let instance =
        unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) };
    instance.context("cannot start Vulkan; it needs a driver, and for --validate the layer")
}

/// A queue family that draws, computes and presents, on a discrete GPU if there is one.
fn choose_queue(
    entry: &ash::Entry,
    instance: &ash::Instance,
    surface: Option<vk::SurfaceKHR>,
) -> Result<(vk::PhysicalDevice, u32)> {
    let surfaces = khr::surface::Instance::new(entry, instance);
    let mut devices = unsafe { instance.enumerate_physical_devices() }?;
    devices.sort_by_key(|&physical| {
        let kind = unsafe { instance.get_physical_device_properties(physical) }.device_type;
        (kind != vk::PhysicalDeviceType::DISCRETE_GPU, kind == vk::PhysicalDeviceType::CPU)
    });
    for physical in devices {
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        for (index, family) in (0..).zip(families) {
            let presents = surface.is_none_or(|surface| unsafe {
                surfaces.get_physical_device_surface_support(physical, index, surface) == Ok(true)
            });
            if presents
                && family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
            {
                return Ok((physical, index));
            }
        }
    }
    anyhow::bail!("no Vulkan device can draw here")
}

pub fn validation_spoke() -> bool {
    VALIDATION_SPOKE.load(Ordering::Relaxed)
}

fn listen(entry: &ash::Entry, instance: &ash::Instance) -> Result<vk::DebugUtilsMessengerEXT> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    unsafe extern "system" fn report(
        _: Severity,
        _: vk::DebugUtilsMessageTypeFlagsEXT,
        data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
        _: *mut c_void,
    ) -> vk::Bool32 {
        eprintln!("{:?}", unsafe { (*data).message_as_c_str() }.unwrap_or_default());
        VALIDATION_SPOKE.store(true, Ordering::Relaxed);
        vk::FALSE
    }
    let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(report));
    let debug = ext::debug_utils::Instance::new(entry, instance);
    Ok(unsafe { debug.create_debug_utils_messenger(&info, None) }?)
}
