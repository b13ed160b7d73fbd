//! An application that owns its Vulkan 1.1 device, and enables nothing on it.

mod intercept;

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicU32, Ordering};

use ash::vk;
pub use intercept::Intercept;
use vkprim::bytemuck::Pod;
use vkprim::{Host, Slice};

pub struct App {
    entry: ash::Entry,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    family: u32,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    buffers: RefCell<Vec<(vk::Buffer, vk::DeviceMemory)>>,
    messenger: vk::DebugUtilsMessengerEXT,
    messages: Box<AtomicU32>,
}

pub struct Mapped<T> {
    pub slice: Slice<T>,
    data: *const T,
}

impl<T: Pod> Mapped<T> {
    pub fn read(&self) -> Vec<T> {
        unsafe { std::slice::from_raw_parts(self.data, self.slice.len() as usize) }.to_vec()
    }
}

unsafe extern "system" fn report(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    count: *mut c_void,
) -> vk::Bool32 {
    unsafe {
        eprintln!("{:?}", (*data).message_as_c_str());
        (*count.cast::<AtomicU32>()).fetch_add(1, Ordering::Relaxed);
    }
    vk::FALSE
}

impl App {
    pub fn new(validation: bool) -> Self {
        Self::with_version(validation, vk::API_VERSION_1_1)
    }

    pub fn with_version(validation: bool, api_version: u32) -> Self {
        let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
        let extensions = [ash::ext::debug_utils::NAME.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let application = vk::ApplicationInfo::default().api_version(api_version);
        let mut info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_extension_names(&extensions);
        if validation {
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        let messages = Box::<AtomicU32>::default();
        let listen = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(
                vk::DebugUtilsMessageSeverityFlagsEXT::WARNING
                    | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
            )
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(report))
            .user_data(messages.as_ptr().cast());
        unsafe {
            let entry = ash::Entry::load().unwrap();
            let instance = entry.create_instance(&info, None).unwrap();
            let debug = ash::ext::debug_utils::Instance::new(&entry, &instance);
            let messenger = debug.create_debug_utils_messenger(&listen, None).unwrap();
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            let families = instance.get_physical_device_queue_family_properties(physical);
            // The last one with compute, which on most GPUs has no graphics.
            let family = families
                .iter()
                .rposition(|f| f.queue_flags.contains(vk::QueueFlags::COMPUTE))
                .unwrap() as u32;
            let queue = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let device = instance
                .create_device(
                    physical,
                    &vk::DeviceCreateInfo::default().queue_create_infos(&queue),
                    None,
                )
                .unwrap();
            let pool = device
                .create_command_pool(
                    &vk::CommandPoolCreateInfo::default().queue_family_index(family),
                    None,
                )
                .unwrap();
            let one =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&one).unwrap()[0];
            let buffers = RefCell::default();
            Self {
                entry,
                instance,
                physical,
                device,
                family,
                pool,
                commands,
                buffers,
                messenger,
                messages,
            }
        }
    }

    /// A host whose calls go through [`Intercept`].
    pub fn host(&self) -> Host {
        Host::from_ash(&Intercept::entry(&self.entry), &self.instance, self.physical, &self.device)
    }

    pub fn buffer<T: Pod>(&self, data: &[T]) -> Mapped<T> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::INDIRECT_BUFFER;
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size_of_val(data) as u64).usage(usage);
            let buffer = self.device.create_buffer(&info, None).unwrap();
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let types =
                self.instance.get_physical_device_memory_properties(self.physical).memory_types;
            let suits = |&i: &u32| {
                needs.memory_type_bits >> i & 1 == 1
                    && types[i as usize].property_flags.contains(visible)
            };
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index((0..32).find(suits).unwrap());
            let memory = self.device.allocate_memory(&info, None).unwrap();
            self.device.bind_buffer_memory(buffer, memory, 0).unwrap();
            self.buffers.borrow_mut().push((buffer, memory));
            let mapped = self
                .device
                .map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())
                .unwrap()
                .cast::<T>();
            mapped.copy_from(data.as_ptr(), data.len());
            Mapped { slice: Slice::from_raw(buffer, 0, data.len() as u64), data: mapped }
        }
    }

    pub fn record<R>(&self, work: impl FnOnce(vk::CommandBuffer) -> R) -> R {
        unsafe {
            self.device.reset_command_pool(self.pool, Default::default()).unwrap();
            self.device.begin_command_buffer(self.commands, &Default::default()).unwrap();
            let result = work(self.commands);
            self.device.end_command_buffer(self.commands).unwrap();
            result
        }
    }

    pub fn submit(&self) {
        let submit =
            vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&self.commands));
        unsafe {
            let queue = self.device.get_device_queue(self.family, 0);
            self.device.queue_submit(queue, &[submit], vk::Fence::null()).unwrap();
            self.device.queue_wait_idle(queue).unwrap();
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        unsafe {
            for (buffer, memory) in self.buffers.take() {
                self.device.destroy_buffer(buffer, None);
                self.device.free_memory(memory, None);
            }
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            let debug = ash::ext::debug_utils::Instance::new(&self.entry, &self.instance);
            debug.destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
        if !std::thread::panicking() {
            assert_eq!(self.messages.load(Ordering::Relaxed), 0, "the validation layer spoke");
        }
    }
}
