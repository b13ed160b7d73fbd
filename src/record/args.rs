//! A dispatch's arguments, and the checks on them.

use ash::vk::{self, Handle};
use bytemuck::Pod;

use crate::device::{
    Binding, Bytes, Code, Error, ImageView, Lease, Limits, MAX_BINDINGS, MAX_PUSH_BYTES, Operand,
    Result, check_disjoint, ensure,
};

/// The bindings and push constants of one dispatch. `vkprim-build` generates implementations.
pub trait Args {
    /// Gives `out` each binding and the push constants.
    fn write(&self, out: &mut ArgWriter);
}

/// Collects the [`Args`] of one dispatch.
#[derive(Debug)]
pub struct ArgWriter {
    pub(crate) resources: [Resource; MAX_BINDINGS],
    pub(crate) push: [u8; MAX_PUSH_BYTES],
    push_size: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Resource {
    None,
    /// `lead` is the number of bytes that are bound before the slice, for alignment.
    Buffer {
        slice: Bytes,
        lead: u64,
    },
    Image(ImageView),
}

impl Resource {
    pub fn lease(&self) -> Option<Lease> {
        match self {
            Self::None => None,
            Self::Buffer { slice, .. } => slice.lease,
            Self::Image(image) => image.lease,
        }
    }
}

impl ArgWriter {
    /// Sets a buffer binding. One that the shader does not have is ignored.
    pub fn buffer(&mut self, binding: u32, slice: Bytes) {
        self.set(binding, Resource::Buffer { slice, lead: 0 });
    }

    /// Sets an image binding. One that the shader does not have is ignored.
    pub fn image(&mut self, binding: u32, image: ImageView) {
        self.set(binding, Resource::Image(image));
    }

    /// Sets the push constants, which must have the size that the shader states.
    pub fn push_constants<P: Pod>(&mut self, block: &P) {
        self.push_size = size_of::<P>();
        if let Some(push) = self.push.get_mut(..self.push_size) {
            push.copy_from_slice(bytemuck::bytes_of(block));
        }
    }

    fn set(&mut self, binding: u32, resource: Resource) {
        if let Some(slot) = self.resources.get_mut(binding as usize) {
            *slot = resource;
        }
    }

    /// Collects `args`, checks them against the shader, and aligns the bindings.
    pub(crate) fn resolve(args: &dyn Args, code: &Code, limits: &Limits) -> Result<Self> {
        let resources = [Resource::None; MAX_BINDINGS];
        let mut this = Self { resources, push: [0; MAX_PUSH_BYTES], push_size: 0 };
        args.write(&mut this);
        ensure!(
            this.push_size == code.push_size as usize,
            InvalidArgument,
            "kernel {} takes {} bytes of push constants but was given {}",
            code.name,
            code.push_size,
            this.push_size
        );
        let mut operands = [Operand::Read("", Bytes::default()); MAX_BINDINGS];
        for (binding, operand) in code.bindings.iter().zip(&mut operands) {
            let wants_buffer = binding.kind == vk::DescriptorType::STORAGE_BUFFER;
            let Some(resource) = this.resources.get_mut(binding.index as usize) else { continue };
            match resource {
                Resource::Buffer { slice, lead } if wants_buffer => {
                    *lead = lead_of(code.name, binding, *slice, limits)?;
                    if let Some((at, stride)) = binding.start {
                        let start = (*lead / u64::from(stride)) as u32;
                        this.push[at as usize..][..4].copy_from_slice(&start.to_ne_bytes());
                    }
                    let role = if binding.writes { Operand::Written } else { Operand::Read };
                    *operand = role(binding.name, *slice);
                    if binding.in_words {
                        slice.size = (*lead + slice.size).next_multiple_of(4) - *lead;
                    }
                }
                Resource::Image(image) if !wants_buffer && !image.view.is_null() => {}
                _ => {
                    let kind = if wants_buffer { "a buffer" } else { "an image" };
                    let why = format!("kernel {} needs {kind} for {}", code.name, binding.name);
                    return Err(Error::InvalidArgument(why));
                }
            }
        }
        if !code.in_place {
            check_disjoint(&operands)?;
        }
        Ok(this)
    }
}

/// The bytes to bind before `slice`, so that the binding is aligned and holds whole elements.
fn lead_of(kernel: &str, binding: &Binding, slice: Bytes, limits: &Limits) -> Result<u64> {
    let (name, offset, alignment) = (binding.name, slice.offset, limits.offset_alignment);
    ensure!(
        slice.size > 0 && !slice.buffer.is_null(),
        InvalidArgument,
        "kernel {kernel}: {name} is empty or has no buffer, and Vulkan cannot bind that"
    );
    let stride = binding.start.map_or(alignment, |(_, stride)| stride.into());
    // A stride such as 12 may have to go back several alignments to reach an element's start.
    let leads = (0..stride).map(|steps| offset % alignment + steps * alignment);
    let lead = leads.take_while(|&lead| lead <= offset).find(|lead| lead.is_multiple_of(stride));
    let lead = lead.ok_or_else(|| {
        let cure = match binding.start {
            Some(_) => "the size of its elements; start it on one".to_owned(),
            None => format!(
                "the device's offset alignment; to start at any element, make {name} an array, \
                 add `uint {name}_at` to the push constants, and add that to each index"
            ),
        };
        Error::InvalidArgument(format!(
            "kernel {kernel}: {name} starts at byte {offset}, which is not a multiple of {stride}, \
             {cure}"
        ))
    })?;
    ensure!(
        slice.size.saturating_add(lead) <= limits.max_binding_bytes,
        LimitExceeded,
        "kernel {kernel}: {name} takes {} bytes and {lead} more for alignment, over the limit of {} \
         for one binding (maxStorageBufferRange)",
        slice.size,
        limits.max_binding_bytes
    );
    Ok(lead)
}
