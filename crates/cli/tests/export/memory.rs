//! Mapped buffers for the two hosts, which use nothing of the library but its device.

use std::collections::BTreeMap;

use ash::vk;
use serde_json::Value;
use vkprim::Gpu;

/// The bytes of buffers, by their names.
pub type Contents = BTreeMap<String, Vec<u8>>;

const GARBAGE: u8 = 0xA5;
/// After each buffer. They must stay as they are, as must those before it.
const GUARD_BYTES: usize = 64;

pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is no count"))
}

pub struct Mapped {
    gpu: Gpu,
    pub buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    bytes: *mut [u8],
}

impl Mapped {
    /// Full of garbage, with storage usage and these.
    pub fn new(gpu: &Gpu, size: u64, usage: vk::BufferUsageFlags) -> Self {
        let (device, handles) = (gpu.ash_device(), gpu.handles());
        let info = vk::BufferCreateInfo::default()
            .size(size)
            .usage(usage | vk::BufferUsageFlags::STORAGE_BUFFER);
        unsafe {
            let loader = ash::StaticFn {
                get_instance_proc_addr: std::mem::transmute::<
                    vkprim::GetInstanceProcAddr,
                    vk::PFN_vkGetInstanceProcAddr,
                >(handles.get_instance_proc_addr),
            };
            let instance = ash::Instance::load(&loader, handles.instance.into());
            let all =
                instance.get_physical_device_memory_properties(handles.physical_device.into());
            let buffer = device.create_buffer(&info, None).unwrap();
            let needs = device.get_buffer_memory_requirements(buffer);
            let mappable =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let suits = |&index: &u32| {
                needs.memory_type_bits >> index & 1 == 1
                    && all.memory_types[index as usize].property_flags.contains(mappable)
            };
            let index = (0..all.memory_type_count).find(suits).unwrap();
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(index);
            let memory = device.allocate_memory(&info, None).unwrap();
            device.bind_buffer_memory(buffer, memory, 0).unwrap();
            let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap();
            let bytes = std::ptr::slice_from_raw_parts_mut(start.cast::<u8>(), size as usize);
            (*bytes).fill(GARBAGE);
            Self { gpu: gpu.clone(), buffer, memory, bytes }
        }
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        unsafe {
            self.gpu.ash_device().destroy_buffer(self.buffer, None);
            self.gpu.ash_device().free_memory(self.memory, None);
        }
    }
}

/// A plan's buffers in the order of its JSON, each at an odd multiple of its alignment.
pub struct Placed(pub Vec<Range>);

pub struct Range {
    pub name: String,
    pub mapped: Mapped,
    pub offset: u64,
    pub size: u64,
}

impl Placed {
    pub fn new(gpu: &Gpu, json: &Value, contents: &Contents) -> Self {
        let place = |buffer: &Value| {
            let (name, size) =
                (buffer["name"].as_str().unwrap().to_owned(), number(&buffer["size"]));
            let offset = 21 * buffer["offset_alignment"].as_u64().unwrap_or(0);
            let mut usage = vk::BufferUsageFlags::empty();
            if buffer["uniform"] == true {
                usage |= vk::BufferUsageFlags::UNIFORM_BUFFER;
            }
            if buffer["indirect"] == true {
                usage |= vk::BufferUsageFlags::INDIRECT_BUFFER;
            }
            let mapped = Mapped::new(gpu, offset + size + GUARD_BYTES as u64, usage);
            let bytes = unsafe { &mut *mapped.bytes };
            bytes[offset as usize..][..size as usize].copy_from_slice(&contents[&name]);
            Range { name, mapped, offset, size }
        };
        Self(json["buffers"].as_array().unwrap().iter().map(place).collect())
    }

    pub fn contents(&self) -> Contents {
        let read = |Range { name, mapped, offset, size }: &Range| {
            let (before, rest) = unsafe { &*mapped.bytes }.split_at(*offset as usize);
            let (own, after) = rest.split_at(*size as usize);
            assert!(
                before.iter().chain(after).all(|&byte| byte == GARBAGE),
                "bytes beside {name} were written"
            );
            (name.clone(), own.to_vec())
        };
        self.0.iter().map(read).collect()
    }
}
