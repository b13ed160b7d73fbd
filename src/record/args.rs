//! A dispatch's arguments, and the checks on them.

use ash::vk::Handle;
use bytemuck::Pod;

use super::operator::OperatorInputs;
use crate::device::{
    Binding, Bytes, Code, Error, ImageView, Lease, MAX_BINDINGS, MAX_PUSH_BYTES, Operand,
    PARAMS_BINDING, PLACES_BINDING, Result, check_disjoint, ensure,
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
    /// The uniform buffers, for the kernels that have them.
    pub(super) params: Bytes,
    pub(super) places: Bytes,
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

    /// What a binding gets. One that the recorder does not know gets nothing.
    pub(crate) fn resource(&self, binding: u32) -> Resource {
        match binding {
            PARAMS_BINDING => Resource::Buffer { slice: self.params, lead: 0 },
            PLACES_BINDING => Resource::Buffer { slice: self.places, lead: 0 },
            _ => self.resources.get(binding as usize).copied().unwrap_or(Resource::None),
        }
    }

    pub(super) fn set_push_word(&mut self, offset: u32, word: u32) {
        self.push[offset as usize..][..4].copy_from_slice(&word.to_ne_bytes());
    }

    /// Collects `args` and what a custom operator was given, and checks them against the shader.
    pub(super) fn collect(
        args: &dyn Args,
        operator: Option<&OperatorInputs>,
        code: &Code,
    ) -> Result<Self> {
        let mut this = Self {
            resources: [Resource::None; MAX_BINDINGS],
            push: [0; MAX_PUSH_BYTES],
            push_size: 0,
            params: Bytes::default(),
            places: Bytes::default(),
        };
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
        for binding in code.bindings.iter().filter(|b| (b.index as usize) < MAX_BINDINGS) {
            if let Some((slice, len_at, len)) =
                operator.map_or(Ok(None), |it| it.extra_for(binding))?
            {
                ensure!(
                    len_at < code.push_size,
                    InvalidArgument,
                    "kernel {} has no push constant for the length of {}",
                    code.name,
                    binding.name
                );
                this.buffer(binding.index, slice);
                this.set_push_word(len_at, len);
            }
            operands[binding.index as usize] = this.operand(code.name, binding)?;
        }
        if !code.in_place {
            check_disjoint(&operands)?;
        }
        Ok(this)
    }

    fn operand(&self, kernel: &str, binding: &Binding) -> Result<Operand> {
        let name = binding.name;
        match self.resource(binding.index) {
            Resource::Buffer { slice, .. } if binding.is_buffer() => {
                // With no buffer, an offset is a bare address.
                let has_memory = !slice.buffer.is_null() || slice.offset != 0;
                ensure!(
                    (slice.size > 0 && has_memory) || slice.is_untouched(),
                    InvalidArgument,
                    "kernel {kernel}: {name} is empty or has no buffer, and Vulkan cannot bind that"
                );
                Ok(if binding.writes {
                    Operand::Written(name, slice)
                } else {
                    Operand::Read(name, slice)
                })
            }
            Resource::Image(image) if !binding.is_buffer() && !image.view.is_null() => {
                Ok(Operand::Read(name, Bytes::default()))
            }
            _ => {
                let kind = if binding.is_buffer() { "a buffer" } else { "an image" };
                Err(Error::InvalidArgument(format!("kernel {kernel} needs {kind} for {name}")))
            }
        }
    }
}
