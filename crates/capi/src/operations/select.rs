//! Stream compaction.

use bytemuck::Pod;
use vkprim::{Device, Filter, FilterBuilder, Result, Select, SelectBuilder};

use crate::custom::{VkprimCustom, VkprimCustomInputs, custom_of, inputs};
use crate::data::{VkprimLength, VkprimSlice};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require, unknown};
use crate::vulkan::VkBool32;

/// Describes the selection of the elements whose flag is not zero, in their order.
#[repr(C)]
pub struct VkprimSelectInfo {
    /// `sizeof(VkprimSelectInfo)`.
    pub struct_size: usize,
    /// In bytes. Multiples of 4 are fastest, and must start on a word. Zero selects the flags'
    /// uint32_t indices.
    pub element_size: u64,
    /// The most flags in one run.
    pub max_len: u64,
    /// For a short output, which takes the first that fit. Makes `count` two uint32_t: the number
    /// written, and then the number of set flags.
    pub also_wanted: VkBool32,
    /// Zero.
    pub reserved: u32,
    /// Also writes the other elements, in their order, after those selected.
    pub partition: VkBool32,
    /// Zero.
    pub reserved_too: u32,
    /// Optional. A predicate, which tests the input in place of flags. element_size is then that of its
    /// Element, or zero to write indices.
    pub custom: *const VkprimCustom,
}

unsafe impl Growing for VkprimSelectInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// One run of a selection.
#[repr(C)]
pub struct VkprimSelectArgs {
    /// `sizeof(VkprimSelectArgs)`.
    pub struct_size: usize,
    /// The elements; none when selecting indices.
    pub input: VkprimSlice,
    /// A uint32_t for each element.
    pub flags: VkprimSlice,
    /// Takes those selected. Without also_wanted, it needs room for all that the length allows.
    pub output: VkprimSlice,
    /// Takes the number written as a uint32_t, ready to be a device length.
    pub count: VkprimSlice,
    /// The number of flags.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
}

unsafe impl Growing for VkprimSelectArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a selection.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_select_create(
    device: *const VkprimDevice,
    info: *const VkprimSelectInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, select) }
}

/// Records a selection.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_select_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimSelectArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn select(device: &Device, info: &VkprimSelectInfo) -> Result<VkprimOperation> {
    require(info.reserved | info.reserved_too == 0, "leave reserved zero")?;
    if let Some(operator) = custom_of(info.custom) {
        // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
        let builder = unsafe { Select::by::<u8, ()>(operator.typed("predicate")?) };
        return match (info.element_size, operator.bytes_of("Element")) {
            (0, _) => filter(device, info, builder.indices()),
            (size, its_size) if size == its_size => filter(device, info, builder),
            (size, its_size) => Err(unknown(
                "element_size",
                size,
                &format!("{its_size}, as the predicate's Element, or 0"),
            )),
        };
    }
    match info.element_size {
        0 => indices(device, info),
        _ => values(device, info),
    }
}

fn build<T>(
    device: &Device,
    info: &VkprimSelectInfo,
    select: SelectBuilder<T>,
) -> Result<Select<T>> {
    let select = if info.partition != 0 { select.partition() } else { select };
    let select = if info.also_wanted != 0 { select.also_wanted() } else { select };
    select.max_len(info.max_len).build(device)
}

fn values(device: &Device, info: &VkprimSelectInfo) -> Result<VkprimOperation> {
    let select = build(device, info, Select::values::<u8>().width(info.element_size))?;
    let operation = VkprimOperation::growing("a selection", &select, vkprim::Select::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimSelectArgs| {
        inputs(None, args.custom)?;
        let (input, flags, output) = (args.input.get()?, args.flags.get()?, args.output.get()?);
        let (count, len) = (args.count.get()?, args.len.get()?);
        select.record(rec, input, flags, output, count, len, args.scratch.get()?)
    }))
}

fn indices(device: &Device, info: &VkprimSelectInfo) -> Result<VkprimOperation> {
    let select = build(device, info, Select::indices())?;
    let operation = VkprimOperation::growing("a selection", &select, vkprim::Select::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimSelectArgs| {
        require(!args.input.is_given(), "this selects indices; for an input, set element_size")?;
        inputs(None, args.custom)?;
        let (flags, output, count) = (args.flags.get()?, args.output.get()?, args.count.get()?);
        select.record_indices(rec, flags, output, count, args.len.get()?, args.scratch.get()?)
    }))
}

fn filter<O: Pod>(
    device: &Device,
    info: &VkprimSelectInfo,
    builder: FilterBuilder<u8, O>,
) -> Result<VkprimOperation> {
    let builder = if info.partition != 0 { builder.partition() } else { builder };
    let builder = if info.also_wanted != 0 { builder.also_wanted() } else { builder };
    let (filter, custom) = (builder.max_len(info.max_len).build(device)?, custom_of(info.custom));
    let operation = VkprimOperation::growing("a selection", &filter, Filter::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimSelectArgs| {
        require(!args.flags.is_given(), "this selects by a predicate, and takes no flags")?;
        let (input, output, count) = (args.input.get()?, args.output.get()?, args.count.get()?);
        filter.given(inputs(custom, args.custom)?).record(
            rec,
            input,
            output,
            count,
            args.len.get()?,
            args.scratch.get()?,
        )
    }))
}
