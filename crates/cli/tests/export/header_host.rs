//! Runs plans through their headers, which are compiled into one library with `host.c`.

use std::ffi::c_void;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use ash::vk;
use serde_json::Value;
use vkprim::{GetInstanceProcAddr, Gpu};
use vkprim_export::Class;

use crate::memory::{Mapped, Placed};

pub const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
/// The least that a plan's own memory may start at, past the start of a buffer.
const MEMORY_OFFSET: u64 = 256;

/// As in `host.c`.
#[repr(C)]
struct Device(GetInstanceProcAddr, vk::Instance, vk::PhysicalDevice, vk::Device, u32);

pub struct Headers(libloading::Library);

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {text}");
    text
}

/// Scratch, and the memory that each set-up routine of the command line fills.
fn memories(json: &Value) -> Vec<&str> {
    let setups =
        json["routines"].as_array().unwrap().iter().filter(|routine| routine["setup"] == true);
    ["scratch"].into_iter().chain(setups.map(|routine| routine["name"].as_str().unwrap())).collect()
}

impl Headers {
    pub fn compile(folder: &Path, plans: &[Value]) -> Self {
        let mut source = String::new();
        for json in plans {
            let (name, memories) = (json["name"].as_str().unwrap(), memories(json));
            let size = |memory| format!("*sizes++ = {name}_{memory}_size(plan);");
            let set_up = |routine| {
                format!(
                    "CHECK({name}_record_{routine}(bindings, commands), *bindings); barrier(commands);"
                )
            };
            let params = if json["params_size"] == 0 { "" } else { ", params, size" };
            writeln!(
                source,
                "#include \"{name}.h\"\nHOST({name}, {}, {} CHECK({name}_record(bindings, commands{params}), *bindings); barrier(commands);)",
                String::from_iter(memories.iter().map(size)),
                String::from_iter(memories[1..].iter().map(set_up)),
            )
            .unwrap();
        }
        std::fs::write(folder.join("plans.inc"), source).unwrap();
        std::fs::write(folder.join("host.c"), include_str!("host.c")).unwrap();
        // With no prototypes, and no undefined symbol, it can reach Vulkan only through its caller.
        let options =
            ["-std=c99", "-DVK_NO_PROTOTYPES", "-shared", "-fPIC", "host.c", "-o", "host.so"];
        succeeds(Command::new("cc").current_dir(folder).args(WARNINGS).args(options));
        Self(unsafe { libloading::Library::new(folder.join("host.so")) }.unwrap())
    }

    pub fn run(&self, gpu: &Gpu, json: &Value, class: Class, placed: &Placed, params: &[u8]) {
        type Open = unsafe extern "C" fn(*const Device, *mut u64);
        type Record = unsafe extern "C" fn(
            *const vk::DescriptorBufferInfo,
            vk::CommandBuffer,
            *const c_void,
            usize,
        );
        let symbol = |verb| format!("{verb}_{}", json["name"].as_str().unwrap());
        let (handles, mut sizes) = (gpu.handles(), vec![0; memories(json).len()]);
        let device = Device(
            handles.get_instance_proc_addr,
            handles.instance.into(),
            handles.physical_device.into(),
            handles.device.into(),
            class.vendor_id().unwrap_or(0),
        );
        unsafe {
            self.0.get::<Open>(symbol("open").as_bytes()).unwrap()(&device, sizes.as_mut_ptr())
        };

        let own = |size: &u64| {
            Mapped::new(gpu, MEMORY_OFFSET + size, vk::BufferUsageFlags::INDIRECT_BUFFER)
        };
        let memories = Vec::from_iter(sizes.iter().map(own));
        let given = placed.0.iter().map(|it| (it.mapped.buffer, it.offset, it.size));
        let all = given
            .chain(memories.iter().zip(&sizes).map(|(it, &size)| (it.buffer, MEMORY_OFFSET, size)));
        let ranges = Vec::from_iter(all.map(|(buffer, offset, range)| vk::DescriptorBufferInfo {
            buffer,
            offset,
            range,
        }));
        let outcome = gpu.run(|job| unsafe {
            let record = self.0.get::<Record>(symbol("record").as_bytes()).unwrap();
            record(
                ranges.as_ptr(),
                job.command_buffer().into(),
                params.as_ptr().cast(),
                params.len(),
            );
            Ok(())
        });
        outcome.unwrap_or_else(|error| panic!("{}: {error}", json["name"]));
        unsafe { self.0.get::<unsafe extern "C" fn()>(symbol("close").as_bytes()).unwrap()() };
    }
}
