//! Linear convolution.

use bytemuck::Pod;
use vkprim::fft::{Convolution, ConvolutionBuilder, Mode, Real};
use vkprim::{Device, Result};

use super::fft::{Tabled, VkprimLayout, extents};
use super::fused::{Fused, with_given};
use crate::custom::{VkprimCustom, VkprimCustomInputs, inputs};
use crate::data::{VkprimLength, VkprimSlice, VkprimType, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VKPRIM_MEMORY_SPECTRUM, VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, unknown};
use crate::vulkan::{VkBool32, VkFormat};

/// The part of a convolution that is kept, on an axis of n points with a kernel of k.
pub type VkprimMode = u32;
/// All n + k - 1 points.
pub const VKPRIM_MODE_FULL: VkprimMode = 0;
/// The n points from (k - 1) / 2 on.
pub const VKPRIM_MODE_SAME: VkprimMode = 1;
/// The n - k + 1 points for which the kernel lies wholly within the input.
pub const VKPRIM_MODE_VALID: VkprimMode = 2;

/// Describes a linear convolution. Beyond its edges the input counts as zero.
#[repr(C)]
pub struct VkprimConvolutionInfo {
    /// `sizeof(VkprimConvolutionInfo)`.
    pub struct_size: usize,
    /// F32, or F64 with VKPRIM_FEATURE_FLOAT64. Arrays of F16 and BF16 are computed in F32.
    pub real_type: VkprimType,
    /// Whether the arrays and the kernel are complex.
    pub is_complex: VkBool32,
    /// The part that is kept.
    pub mode: VkprimMode,
    /// The number of axes, 1 to 4.
    pub rank: u32,
    /// The input's length on each axis.
    pub shape: *const u64,
    /// The kernel's length on each axis.
    pub kernel_shape: *const u64,
    /// Where the input lies.
    pub input: VkprimLayout,
    /// Where the output lies.
    pub output: VkprimLayout,
    /// The most arrays in one run. Zero allows one, and no count on the device.
    pub max_batch: u64,
    /// For an operator that writes an image: its format, as in VkprimPyramidInfo.
    pub image_format: VkFormat,
    /// Zero.
    pub reserved: u32,
    /// Optional. An operator of the kind fft. The slices then hold its Input and its Output, and one
    /// that it does without is left zero.
    pub custom: *const VkprimCustom,
}

unsafe impl Growing for VkprimConvolutionInfo {
    const FIRST_SIZE: usize = size_through!(max_batch);
}

/// The preparing of one kernel.
#[repr(C)]
pub struct VkprimSpectrumArgs {
    /// `sizeof(VkprimSpectrumArgs)`.
    pub struct_size: usize,
    /// In C order without gaps.
    pub kernel: VkprimSlice,
    /// Takes its spectrum. As VKPRIM_MEMORY_SPECTRUM says.
    pub spectrum: VkprimSlice,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimSpectrumArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// One run of a convolution.
#[repr(C)]
pub struct VkprimConvolutionArgs {
    /// `sizeof(VkprimConvolutionArgs)`.
    pub struct_size: usize,
    /// The arrays.
    pub input: VkprimSlice,
    /// What vkprim_spectrum_record wrote for this operation.
    pub spectrum: VkprimSlice,
    /// Takes the results.
    pub output: VkprimSlice,
    /// The number of arrays.
    pub batch: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
}

unsafe impl Growing for VkprimConvolutionArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Plans and compiles a convolution. Record its tables next, then a kernel's spectrum.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_convolution_create(
    device: *const VkprimDevice,
    info: *const VkprimConvolutionInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, |device, info| of_type(device, info)) }
}

/// Records the turning of a convolution's kernel into its spectrum.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_spectrum_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimSpectrumArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// Records a convolution.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_convolution_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimConvolutionArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// # Safety
/// The pointers in `info` are null or hold what it says.
unsafe fn of_type(device: &Device, info: &VkprimConvolutionInfo) -> Result<VkprimOperation> {
    unsafe {
        let shape = extents("shape", info.shape, info.rank)?;
        let kernel = extents("kernel_shape", info.kernel_shape, info.rank)?;
        with_type!(info.real_type, transformed, T => match info.is_complex {
            0 => convolution::<T, _>(device, info, Convolution::real::<T>(shape, kernel)),
            _ => convolution::<T, _>(device, info, Convolution::complex::<T>(shape, kernel)),
        })
    }
}

/// # Safety
/// As for [`of_type`].
unsafe fn convolution<T: Real, E: Pod + Send + Sync>(
    device: &Device,
    info: &VkprimConvolutionInfo,
    builder: ConvolutionBuilder<E>,
) -> Result<VkprimOperation> {
    let mode = match info.mode {
        VKPRIM_MODE_FULL => Mode::Full,
        VKPRIM_MODE_SAME => Mode::Same,
        VKPRIM_MODE_VALID => Mode::Valid,
        other => return Err(unknown("mode", other, "a VKPRIM_MODE")),
    };
    let mut builder = builder.mode(mode);
    if info.max_batch != 0 {
        builder = builder.max_batch(info.max_batch);
    }
    if let Some(layout) = unsafe { info.input.get(info.rank) }? {
        builder = builder.input(layout);
    }
    if let Some(layout) = unsafe { info.output.get(info.rank) }? {
        builder = builder.output(layout);
    }
    let Some(fused) = Fused::of(info.custom, info.image_format, info.reserved)? else {
        return operation(device, builder, |ready, given| {
            inputs(None, given).map(|_| ready.clone())
        });
    };
    // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
    let mut builder =
        unsafe { builder.custom(fused.operator::<T>([size_of::<E>() / size_of::<T>(); 2])?) };
    if let Some(format) = fused.image_format {
        builder = builder.image_format(format);
    }
    operation(device, builder, move |ready, given| Ok(with_given!(ready, fused.given(given)?)))
}

/// `prepare` gives an operator what a run has for it.
fn operation<E: Pod + Send + Sync, I: Pod + Send + Sync, P: Pod>(
    device: &Device,
    builder: ConvolutionBuilder<E, I, I, P>,
    prepare: impl Fn(
        &Convolution<E, I, I, P>,
        *const VkprimCustomInputs,
    ) -> Result<Convolution<E, I, I>>
    + Send
    + Sync
    + 'static,
) -> Result<VkprimOperation> {
    let built = builder.build(device)?;
    let spectrum = built.spectrum();
    let (convolution, operation) = Tabled::new("a convolution", built);
    let shared = convolution.clone();
    let operation = operation.needs(VKPRIM_MEMORY_SPECTRUM, spectrum);
    let operation = operation.records(move |rec, args: &VkprimSpectrumArgs| {
        let (kernel, spectrum) = (args.kernel.get()?, args.spectrum.get()?);
        shared.with(|ready| ready.record_spectrum(rec, kernel, spectrum, args.scratch.get()?))
    });
    Ok(operation.records(move |rec, args: &VkprimConvolutionArgs| {
        let (input, spectrum, output) =
            (args.input.get()?, args.spectrum.get()?, args.output.get()?);
        let (batch, scratch) = (args.batch.get()?, args.scratch.get()?);
        convolution.with(|ready| {
            prepare(ready, args.custom)?.record(rec, input, spectrum, output, batch, scratch)
        })
    }))
}
