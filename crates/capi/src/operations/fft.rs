//! Fourier, cosine and sine transforms, and the tables that they share with convolutions.

use std::sync::{Arc, PoisonError, RwLock};

use bytemuck::Pod;
use vkprim::fft::{Fft, FftBuilder, Kind, Layout, Norm, Real, Uninitialized};
use vkprim::loaded::LoadedParams;
use vkprim::{Device, Result};

use super::fused::{Fused, with_given};
use crate::custom::{VkprimCustom, VkprimCustomInputs, inputs};
use crate::data::{VKPRIM_TYPE_F64, VkprimLength, VkprimSlice, VkprimType, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VKPRIM_MEMORY_TABLES, VkprimOperation, create, record};
use crate::pointers::{Growing, array, null, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, invalid, require, unknown};
use crate::vulkan::{VkBool32, VkFormat};

/// A transform, by NumPy's conventions. A complex number is its real, then its imaginary part.
pub type VkprimFftKind = u32;
/// Complex to complex, forward.
pub const VKPRIM_FFT_FORWARD: VkprimFftKind = 0;
/// Complex to complex, inverse.
pub const VKPRIM_FFT_INVERSE: VkprimFftKind = 1;
/// Forward. The output keeps n / 2 + 1 points of the last transformed axis.
pub const VKPRIM_FFT_REAL_TO_COMPLEX: VkprimFftKind = 2;
/// The inverse of that. The shape is the real output's.
pub const VKPRIM_FFT_COMPLEX_TO_REAL: VkprimFftKind = 3;
/// Real to real, forward. Every transformed axis needs a cosine or sine transform in `axis_kinds`.
pub const VKPRIM_FFT_REAL_TO_REAL: VkprimFftKind = 4;
/// The inverse of that.
pub const VKPRIM_FFT_REAL_TO_REAL_INVERSE: VkprimFftKind = 5;

/// The transform along one axis. The cosine and sine transforms are SciPy's `dct` and `dst`, and in
/// an inverse transform its `idct` and `idst` of the same type.
pub type VkprimAxisKind = u32;
/// The Fourier transform.
pub const VKPRIM_AXIS_FOURIER: VkprimAxisKind = 0;
/// The cosine transform of type I. It needs two points or more.
pub const VKPRIM_AXIS_DCT1: VkprimAxisKind = 1;
/// The cosine transform of type II.
pub const VKPRIM_AXIS_DCT2: VkprimAxisKind = 2;
/// The cosine transform of type III.
pub const VKPRIM_AXIS_DCT3: VkprimAxisKind = 3;
/// The cosine transform of type IV.
pub const VKPRIM_AXIS_DCT4: VkprimAxisKind = 4;
/// The sine transform of type I.
pub const VKPRIM_AXIS_DST1: VkprimAxisKind = 5;
/// The sine transform of type II.
pub const VKPRIM_AXIS_DST2: VkprimAxisKind = 6;
/// The sine transform of type III.
pub const VKPRIM_AXIS_DST3: VkprimAxisKind = 7;
/// The sine transform of type IV.
pub const VKPRIM_AXIS_DST4: VkprimAxisKind = 8;

/// The scaling, where n is the product of the transformed lengths. As in SciPy, that of a cosine or
/// sine transform counts twice, after taking 1 from it in a DCT-I or adding 1 in a DST-I.
pub type VkprimNorm = u32;
/// The inverse transform is divided by n.
pub const VKPRIM_NORM_BACKWARD: VkprimNorm = 0;
/// Both are divided by the square root of n.
pub const VKPRIM_NORM_ORTHO: VkprimNorm = 1;
/// The forward transform is divided by n.
pub const VKPRIM_NORM_FORWARD: VkprimNorm = 2;

/// Where a batch of arrays lies in a slice, counted in its own elements, real or complex. All
/// zeros means C order without gaps. This struct never grows.
#[repr(C)]
pub struct VkprimLayout {
    /// One for each axis.
    pub strides: *const u64,
    /// Between the first elements of two batch items.
    pub distance: u64,
}

impl VkprimLayout {
    /// # Safety
    /// `strides` is null or holds `rank` elements.
    pub(super) unsafe fn get(&self, rank: u32) -> Result<Option<Layout>> {
        let strides = unsafe { array(self.strides, rank) };
        require(strides.is_some() || self.distance == 0, "a layout with a distance needs strides")?;
        Ok(strides.map(|strides| Layout::new(strides, self.distance)))
    }
}

/// Describes a discrete Fourier, cosine or sine transform, or an inverse STFT.
#[repr(C)]
pub struct VkprimFftInfo {
    /// `sizeof(VkprimFftInfo)`.
    pub struct_size: usize,
    /// The transform.
    pub kind: VkprimFftKind,
    /// F32, or F64 with VKPRIM_FEATURE_FLOAT64. Arrays of F16 and BF16 are computed in F32.
    pub real_type: VkprimType,
    /// The scaling.
    pub norm: VkprimNorm,
    /// The result replaces the input. Between real and complex numbers, each line of n reals then
    /// takes the room of n / 2 + 1 complex numbers.
    pub in_place: VkBool32,
    /// The number of axes, 1 to 4.
    pub rank: u32,
    /// The length of `axes`.
    pub axis_count: u32,
    /// The length of each axis.
    pub shape: *const u64,
    /// The axes to transform, or NULL for all. Between real and complex numbers, the last one
    /// listed that has a Fourier transform is halved.
    pub axes: *const u32,
    /// Where the input lies.
    pub input: VkprimLayout,
    /// Where the output lies.
    pub output: VkprimLayout,
    /// The most arrays in one run. Zero allows one, and no count on the device.
    pub max_batch: u64,
    /// Optional. Multiplies the signal: the input of a forward transform, or the output of an
    /// inverse one. One weight for each point of the transformed axes, in C order: `double` with
    /// F64, and otherwise `float`. Every run reads them.
    pub window: VkprimSlice,
    /// For an operator that writes an image: its format, as in VkprimPyramidInfo.
    pub image_format: VkFormat,
    /// Zero.
    pub reserved: u32,
    /// Optional. An operator of the kind fft. The slices then hold its Input and its Output, and one
    /// that it does without is left zero.
    pub custom: *const VkprimCustom,
    /// One for each axis of `shape`, or NULL for Fourier transforms. It is zero for an axis that is
    /// not transformed.
    pub axis_kinds: *const VkprimAxisKind,
    /// Optional. Makes an inverse transform of one axis an inverse STFT, with this window: one weight
    /// for each point of that axis, in host memory, which is copied. The batch counts frames, and n of
    /// them give (n - 1) * hop samples more than one has. They are added and divided as by SciPy's
    /// `istft`. A window and a hop that cannot be inverted are an error.
    pub overlap_add_window: *const f64,
    /// With that window, the samples between the starts of two frames.
    pub hop: u64,
}

unsafe impl Growing for VkprimFftInfo {
    const FIRST_SIZE: usize = size_through!(max_batch);
}

/// The filling of the tables of an FFT or convolution.
#[repr(C)]
pub struct VkprimTablesArgs {
    /// `sizeof(VkprimTablesArgs)`.
    pub struct_size: usize,
    /// As VKPRIM_MEMORY_TABLES says. Leave it as it is from then on.
    pub tables: VkprimSlice,
}

unsafe impl Growing for VkprimTablesArgs {
    const FIRST_SIZE: usize = size_through!(tables);
}

/// One run of a transform.
#[repr(C)]
pub struct VkprimFftArgs {
    /// `sizeof(VkprimFftArgs)`.
    pub struct_size: usize,
    /// The arrays.
    pub input: VkprimSlice,
    /// Takes their transforms; none if in place.
    pub output: VkprimSlice,
    /// The number of arrays.
    pub batch: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
}

unsafe impl Growing for VkprimFftArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Plans and compiles a transform. Record its tables next.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_fft_create(
    device: *const VkprimDevice,
    info: *const VkprimFftInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe {
        create(
            device,
            info,
            out,
            |device, info| with_type!(info.real_type, transformed, T => of_kind::<T>(device, info)),
        )
    }
}

/// Records the filling of the tables of an FFT or convolution. These commands must run, and a
/// compute barrier follow them, before any others of the operation.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_tables_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimTablesArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// Records a transform.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_fft_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimFftArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// An operation that exists once its tables are recorded.
pub(super) struct Tabled<T>(RwLock<Option<T>>);

impl<T: Send + Sync + 'static> Tabled<T> {
    /// With the C operation that fills it.
    pub(super) fn new(kind: &'static str, built: Uninitialized<T>) -> (Arc<Self>, VkprimOperation) {
        let tabled = Arc::new(Self(RwLock::new(None)));
        let operation = VkprimOperation::with_scratch(kind, built.scratch())
            .needs(VKPRIM_MEMORY_TABLES, built.tables());
        let shared = tabled.clone();
        let operation = operation.records(move |rec, args: &VkprimTablesArgs| {
            let ready = built.initialize(rec, args.tables.get()?)?;
            *shared.0.write().unwrap_or_else(PoisonError::into_inner) = Some(ready);
            Ok(())
        });
        (tabled, operation)
    }

    pub(super) fn with(&self, work: impl FnOnce(&T) -> Result<()>) -> Result<()> {
        let ready = self.0.read().unwrap_or_else(PoisonError::into_inner);
        work(ready.as_ref().ok_or_else(|| invalid("call vkprim_tables_record first"))?)
    }
}

/// # Safety
/// `shape` is null or holds `rank` elements for `'a`.
pub(super) unsafe fn extents<'a>(name: &str, shape: *const u64, rank: u32) -> Result<&'a [u64]> {
    if !(1..=4).contains(&rank) {
        return Err(unknown("rank", rank, "1, 2, 3 or 4"));
    }
    unsafe { array(shape, rank) }.ok_or_else(|| null(name))
}

/// # Safety
/// The pointers in `info` are null or hold what it says.
unsafe fn of_kind<T: Real + Send + Sync>(
    device: &Device,
    info: &VkprimFftInfo,
) -> Result<VkprimOperation> {
    unsafe {
        let shape = extents("shape", info.shape, info.rank)?;
        let real_to_real = || Fft::real_to_real::<T>(shape, Kind::Fourier);
        match info.kind {
            VKPRIM_FFT_FORWARD => fft::<T, _, _>(device, info, Fft::complex::<T>(shape)),
            VKPRIM_FFT_INVERSE => fft::<T, _, _>(device, info, Fft::complex::<T>(shape).inverse()),
            VKPRIM_FFT_REAL_TO_COMPLEX => {
                fft::<T, _, _>(device, info, Fft::real_to_complex::<T>(shape))
            }
            VKPRIM_FFT_COMPLEX_TO_REAL => {
                fft::<T, _, _>(device, info, Fft::complex_to_real::<T>(shape))
            }
            VKPRIM_FFT_REAL_TO_REAL => fft::<T, _, _>(device, info, real_to_real()),
            VKPRIM_FFT_REAL_TO_REAL_INVERSE => {
                fft::<T, _, _>(device, info, real_to_real().inverse())
            }
            other => Err(unknown("kind", other, "a VKPRIM_FFT kind")),
        }
    }
}

/// # Safety
/// As for [`of_kind`].
unsafe fn fft<T: Real, I: Pod + Send + Sync, O: Pod + Send + Sync>(
    device: &Device,
    info: &VkprimFftInfo,
    builder: FftBuilder<I, O>,
) -> Result<VkprimOperation> {
    let norm = match info.norm {
        VKPRIM_NORM_BACKWARD => Norm::Backward,
        VKPRIM_NORM_ORTHO => Norm::Ortho,
        VKPRIM_NORM_FORWARD => Norm::Forward,
        other => return Err(unknown("norm", other, "a VKPRIM_NORM")),
    };
    let mut builder = builder.norm(norm);
    if info.max_batch != 0 {
        builder = builder.max_batch(info.max_batch);
    }
    require(info.axis_count <= info.rank, "axis_count must not exceed rank")?;
    match unsafe { array(info.axes, info.axis_count) } {
        Some(axes) => builder = builder.axes(&Vec::from_iter(axes.iter().map(|&a| a as usize))),
        None => require(info.axis_count == 0, "axis_count is set, but axes is NULL")?,
    }
    let kinds = unsafe { array(info.axis_kinds, info.rank) }.unwrap_or_default();
    for (axis, &kind) in kinds.iter().enumerate().filter(|(_, kind)| **kind != VKPRIM_AXIS_FOURIER)
    {
        builder = builder.kind(axis, axis_kind(kind)?);
    }
    if let Some(window) = unsafe { overlap_add_window(info) }? {
        builder = builder.overlap_add(window, info.hop);
    }
    if let Some(layout) = unsafe { info.input.get(info.rank) }? {
        builder = builder.input(layout);
    }
    if let Some(layout) = unsafe { info.output.get(info.rank) }? {
        builder = builder.output(layout);
    }
    if info.in_place != 0 {
        builder = builder.in_place();
    }
    if let Some(weights) = info.window.optional::<u8>()? {
        builder = match info.real_type {
            VKPRIM_TYPE_F64 => builder.window(weights.cast::<f64>()),
            _ => builder.window(weights.cast::<f32>()),
        };
    }
    if let Some(fused) = Fused::of(info.custom, info.image_format, info.reserved)? {
        let reals = [size_of::<I>(), size_of::<O>()].map(|bytes| bytes / size_of::<T>());
        // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
        return fused_fft(device, unsafe { builder.custom(fused.operator::<T>(reals)?) }, fused);
    }
    let (fft, operation) = Tabled::new("an FFT", builder.build(device)?);
    Ok(operation.records(move |rec, args: &VkprimFftArgs| {
        inputs(None, args.custom)?;
        let (input, batch, scratch) = (args.input.get()?, args.batch.get()?, args.scratch.get()?);
        fft.with(|fft| match args.output.optional()? {
            Some(output) => fft.record(rec, input, output, batch, scratch),
            None => fft.record_in_place(rec, input, batch, scratch),
        })
    }))
}

fn fused_fft(
    device: &Device,
    mut builder: FftBuilder<u8, u8, LoadedParams>,
    fused: Fused,
) -> Result<VkprimOperation> {
    if let Some(format) = fused.image_format {
        builder = builder.image_format(format);
    }
    let (fft, operation) = Tabled::new("an FFT", builder.build(device)?);
    Ok(operation.records(move |rec, args: &VkprimFftArgs| {
        let (input, output, batch) = (args.input.get()?, args.output.get()?, args.batch.get()?);
        fft.with(|fft| {
            with_given!(fft, fused.given(args.custom)?).record(
                rec,
                input,
                output,
                batch,
                args.scratch.get()?,
            )
        })
    }))
}

fn axis_kind(kind: VkprimAxisKind) -> Result<Kind> {
    Ok(match kind {
        VKPRIM_AXIS_FOURIER => Kind::Fourier,
        VKPRIM_AXIS_DCT1 => Kind::Dct1,
        VKPRIM_AXIS_DCT2 => Kind::Dct2,
        VKPRIM_AXIS_DCT3 => Kind::Dct3,
        VKPRIM_AXIS_DCT4 => Kind::Dct4,
        VKPRIM_AXIS_DST1 => Kind::Dst1,
        VKPRIM_AXIS_DST2 => Kind::Dst2,
        VKPRIM_AXIS_DST3 => Kind::Dst3,
        VKPRIM_AXIS_DST4 => Kind::Dst4,
        other => return Err(unknown("an entry of axis_kinds", other, "a VKPRIM_AXIS kind")),
    })
}

/// # Safety
/// As for [`of_kind`].
unsafe fn overlap_add_window(info: &VkprimFftInfo) -> Result<Option<&[f64]>> {
    if info.overlap_add_window.is_null() {
        return require(info.hop == 0, "hop is set, but overlap_add_window is NULL").map(|()| None);
    }
    // The axis gives the window's length, so it is checked before that is read.
    let shape = unsafe { extents("shape", info.shape, info.rank) }?;
    let frame_len = match (unsafe { array(info.axes, info.axis_count) }, shape) {
        (None, [len]) => Some(len),
        (Some(&[axis]), _) => shape.get(axis as usize),
        _ => None,
    };
    let frame_len = frame_len.and_then(|&len| u32::try_from(len).ok()).ok_or_else(|| {
        invalid("overlap_add_window needs exactly one transformed axis, of fewer than 2^32 points")
    })?;
    Ok(unsafe { array(info.overlap_add_window, frame_len) })
}
