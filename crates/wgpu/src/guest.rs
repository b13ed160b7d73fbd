//! vkprim on a wgpu device.

use std::sync::Arc;

use vkprim::{Device, Error, Features, Host, Recorder, Result, Scratch};
use wgpu::BufferUsages;
use wgpu::hal::api::Vulkan;

use crate::recordings::Recordings;
use crate::scope::checked;
use crate::uses::Uses;
use crate::version::TELLS_INSTANCES_APART;
use crate::{Commands, Job};

/// wgpu's features that vkprim can use.
const FEATURES: [(wgpu::Features, Features); 2] = [
    (wgpu::Features::SHADER_INT64, Features::INT64),
    (wgpu::Features::SHADER_F64, Features::FLOAT64),
];

/// A wgpu device as vkprim sees it. Clones are cheap and share everything.
#[derive(Clone, Debug)]
pub struct Guest {
    device: Device,
    uses: Arc<Uses>,
    recordings: Recordings,
    /// For [`Resources::keep_alive`](crate::alive::Resources::keep_alive).
    latch: wgpu::Buffer,
}

impl Guest {
    /// Borrows `device`, which needs no feature. It then lives as long as anything built for it.
    ///
    /// On wgpu 30 it is an error: use [`Guest::with_one_instance`].
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        if !TELLS_INSTANCES_APART {
            let why = "wgpu 30 cannot tell the resources of two instances apart; use wgpu 31, or \
                       Guest::with_one_instance";
            return Err(Error::Unsupported(why.into()));
        }
        // SAFETY: wgpu refuses what is of another instance.
        unsafe { Self::with_one_instance(device) }
    }

    /// As [`Guest::new`], on wgpu 30 too.
    ///
    /// # Safety
    /// Every buffer, texture and queue that is used with it comes from the `wgpu::Instance` of
    /// `device`.
    pub unsafe fn with_one_instance(device: &wgpu::Device) -> Result<Self> {
        let owner = Arc::new(device.clone());
        // SAFETY: the host describes `device`, which holds its instance and loader.
        let adopted = unsafe { Device::adopt_with_owner(host(device)?, Some(owner)) }?;
        let uses = Arc::new(Uses::new(device));
        let latch = storage_buffer(device, "vkprim latch", wgpu::COPY_BUFFER_ALIGNMENT)?;
        Ok(Self { device: adopted, uses, recordings: Recordings::default(), latch })
    }

    /// What operations are built for.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// A buffer for an operation's scratch, or for an FFT's tables.
    pub fn scratch(&self, needs: Scratch) -> Result<wgpu::Buffer> {
        storage_buffer(&self.uses.device, "vkprim scratch", needs.size)
    }

    /// Records `work`. It is ordered with wgpu's commands before and after it; within it,
    /// the job adds a barrier wherever two operations would race.
    ///
    /// A resource that is destroyed meanwhile, on any thread, is an error: of this call, or else of
    /// wgpu on submission. Dropping one is always fine.
    pub fn encode(&self, work: impl FnOnce(&mut Job) -> Result<()>) -> Result<Commands> {
        let device = &self.uses.device;
        let mut recording = self.recordings.take(&self.device);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut finished = None;
        let record = |raw: Option<&mut wgpu::hal::vulkan::CommandEncoder>| {
            // SAFETY: the command buffer is this device's, open and ours alone, on a queue with
            // graphics and compute. `return_after` keeps the recording.
            let commands = unsafe { raw.ok_or(Error::DeviceLost)?.raw_handle() };
            let mut rec = unsafe { Recorder::new(&self.device, commands, &mut recording) };
            rec.add_missing_barriers();
            // Vulkan sees no handle until the chain ends, and by then all are kept alive.
            let mut _kept_alive = None;
            rec.chain(c"vkprim", |rec| {
                let mut job = Job::new(rec, &self.uses);
                work(&mut job)?;
                let (_, resources) = finished.insert(job.finish()?);
                _kept_alive = Some(resources.keep_alive(&self.latch)?);
                Ok(())
            })
        };
        // SAFETY: `record` neither ends the command buffer nor touches the encoder.
        unsafe { encoder.as_hal_mut::<Vulkan, _, _>(record) }?;
        let (prologue, resources) = finished.ok_or(Error::DeviceLost)?;
        // `finish` takes wgpu's lock itself, so a `destroy` that was held off gets in first. The
        // command buffer is then invalid, and must be dropped without being ended.
        resources.check_alive()?;
        let raw = checked(device, "the commands", || encoder.finish())?;
        self.recordings.return_after(&raw, recording);
        Ok(Commands { prologue, raw })
    }
}

fn storage_buffer(device: &wgpu::Device, label: &str, size: u64) -> Result<wgpu::Buffer> {
    let description = wgpu::BufferDescriptor {
        label: Some(label),
        size: size.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT),
        usage: BufferUsages::STORAGE | BufferUsages::INDIRECT,
        mapped_at_creation: false,
    };
    checked(device, label, || device.create_buffer(&description))
}

fn host(device: &wgpu::Device) -> Result<Host> {
    // SAFETY: nothing is destroyed through it.
    let hal = unsafe { device.as_hal::<Vulkan>() }.ok_or_else(|| {
        let why = "wgpu is not running on Vulkan; make its instance with Backends::VULKAN";
        Error::Unsupported(why.into())
    })?;
    let instance = hal.shared_instance();
    let enabled = FEATURES.iter().filter(|pair| device.features().contains(pair.0));
    let mut features = enabled.fold(Features::NONE, |all, pair| all | pair.1);
    if instance.extensions().contains(&ash::ext::debug_utils::NAME) {
        features = features | Features::DEBUG_UTILS;
    }
    let version = instance.instance_api_version();
    let (entry, physical) = (instance.entry(), hal.raw_physical_device());
    Ok(Host::from_ash(entry, instance.raw_instance(), physical, hal.raw_device())
        .api_version(ash::vk::api_version_major(version), ash::vk::api_version_minor(version))
        .features(features))
}
