//! The arguments of indirect dispatches and draws.

use vkprim::{Device, Indirect, Result};

use crate::data::VkprimSlice;
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require, unknown};
use crate::vulkan::VkBool32;

/// The command that is written for a count on the device.
pub type VkprimIndirectKind = u32;
/// A VkDispatchIndirectCommand with a workgroup for each `factor` elements.
pub const VKPRIM_INDIRECT_DISPATCH: VkprimIndirectKind = 0;
/// A VkDrawIndirectCommand with an instance of `factor` vertices for each element.
pub const VKPRIM_INDIRECT_INSTANCES: VkprimIndirectKind = 1;
/// A VkDrawIndirectCommand with one instance, and `factor` vertices for each element.
pub const VKPRIM_INDIRECT_VERTICES: VkprimIndirectKind = 2;

/// Describes the writing of an indirect command.
#[repr(C)]
pub struct VkprimIndirectInfo {
    /// `sizeof(VkprimIndirectInfo)`.
    pub struct_size: usize,
    /// The command.
    pub kind: VkprimIndirectKind,
    /// As the kind says.
    pub factor: u32,
    /// Makes a draw a VkDrawIndexedIndirectCommand, whose vertices are indices.
    pub indexed: VkBool32,
    /// Of an indexed draw.
    pub vertex_offset: i32,
    /// A draw's first vertex, or index.
    pub first_vertex: u32,
    /// A draw's first instance.
    pub first_instance: u32,
    /// What the count is clamped to.
    pub max_len: u64,
}

unsafe impl Growing for VkprimIndirectInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// One writing of an indirect command. It needs no scratch.
#[repr(C)]
pub struct VkprimIndirectArgs {
    /// `sizeof(VkprimIndirectArgs)`.
    pub struct_size: usize,
    /// Its first uint32_t is the number of elements.
    pub count: VkprimSlice,
    /// Takes the command.
    pub output: VkprimSlice,
}

unsafe impl Growing for VkprimIndirectArgs {
    const FIRST_SIZE: usize = size_through!(output);
}

/// Compiles the writing of an indirect command.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_indirect_create(
    device: *const VkprimDevice,
    info: *const VkprimIndirectInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, indirect) }
}

/// Records the writing of an indirect command.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_indirect_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimIndirectArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn indirect(device: &Device, info: &VkprimIndirectInfo) -> Result<VkprimOperation> {
    let mut builder = match info.kind {
        VKPRIM_INDIRECT_DISPATCH => Indirect::dispatch(info.factor),
        VKPRIM_INDIRECT_INSTANCES => Indirect::instances(info.factor),
        VKPRIM_INDIRECT_VERTICES => Indirect::vertices(info.factor),
        other => return Err(unknown("kind", other, "a VKPRIM_INDIRECT kind")),
    };
    require(info.indexed != 0 || info.vertex_offset == 0, "vertex_offset needs an indexed draw")?;
    if info.indexed != 0 {
        builder = builder.indexed(info.vertex_offset);
    }
    if (info.first_vertex, info.first_instance) != (0, 0) {
        builder = builder.first(info.first_vertex, info.first_instance);
    }
    let indirect = builder.max_len(info.max_len).build(device)?;
    let operation = VkprimOperation::new("a writer of indirect commands");
    Ok(operation.records(move |rec, args: &VkprimIndirectArgs| {
        indirect.record(rec, args.count.get()?, args.output.get()?)
    }))
}
