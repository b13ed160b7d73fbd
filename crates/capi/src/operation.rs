//! A built operation of any kind.

use std::any::Any;

use vkprim::{Device, Recorder, Result, Scratch};

use crate::device::VkprimDevice;
use crate::pointers::{Growing, array, borrow, borrow_mut, destroy, give, null, read, store};
use crate::recording::VkprimRecording;
use crate::required::Info;
use crate::result::{VkprimResult, guard, invalid, unknown};
use crate::vulkan::{VkBufferUsageFlags, VkDeviceSize};

type Record<A> = Box<dyn Fn(&mut Recorder, &A) -> Result<()> + Send + Sync>;
type ScratchFor = Box<dyn Fn(u64) -> Scratch + Send + Sync>;

/// The compiled pipelines of one operation. Any number of threads may record it at once.
pub struct VkprimOperation {
    kind: &'static str,
    memories: Vec<(VkprimMemoryKind, Scratch)>,
    /// Where the scratch follows the length.
    scratch_for: Option<ScratchFor>,
    /// A `Record<A>` for each type of arguments `A` that it takes.
    records: Vec<Box<dyn Any + Send + Sync>>,
}

/// What an operation needs memory for.
pub type VkprimMemoryKind = u32;
/// Working memory, for each run in flight. It may hold garbage. Its size is zero for an operation
/// that needs none: a fill, a gather, a search, bounds or indirect arguments.
pub const VKPRIM_MEMORY_SCRATCH: VkprimMemoryKind = 0;
/// The tables of an FFT or convolution, which all its runs share.
pub const VKPRIM_MEMORY_TABLES: VkprimMemoryKind = 1;
/// The spectrum of one kernel of a convolution.
pub const VKPRIM_MEMORY_SPECTRUM: VkprimMemoryKind = 2;

/// A need for memory. This struct never grows.
#[repr(C)]
pub struct VkprimMemory {
    /// In bytes. It is zero only for the scratch of an operation that takes none.
    pub size: VkDeviceSize,
    /// What its offset in the buffer must be a multiple of.
    pub alignment: VkDeviceSize,
    /// The usage that its buffer must have.
    pub usage: VkBufferUsageFlags,
    /// Zero.
    pub padding: u32,
}

const NO_MEMORY: VkprimMemory = VkprimMemory { size: 0, alignment: 1, usage: 0, padding: 0 };

impl From<Scratch> for VkprimMemory {
    fn from(Scratch { size, alignment, usage, .. }: Scratch) -> Self {
        Self { size, alignment, usage, padding: 0 }
    }
}

impl VkprimOperation {
    pub(crate) fn new(kind: &'static str) -> Self {
        Self { kind, memories: Vec::new(), scratch_for: None, records: Vec::new() }
    }

    pub(crate) fn with_scratch(kind: &'static str, scratch: Scratch) -> Self {
        Self::new(kind).needs(VKPRIM_MEMORY_SCRATCH, scratch)
    }

    /// For an operation whose scratch follows the length.
    pub(crate) fn growing<T: Clone + Send + Sync + 'static>(
        kind: &'static str,
        operation: &T,
        scratch_for: fn(&T, u64) -> Scratch,
    ) -> Self {
        let (greatest, operation) = (scratch_for(operation, u64::MAX), operation.clone());
        let scratch_for: ScratchFor = Box::new(move |len| scratch_for(&operation, len));
        Self { scratch_for: Some(scratch_for), ..Self::with_scratch(kind, greatest) }
    }

    fn memory(&self, kind: VkprimMemoryKind) -> Result<VkprimMemory> {
        if let Some(&(_, memory)) = self.memories.iter().find(|memory| memory.0 == kind) {
            return Ok(memory.into());
        }
        let lacks = |name| Err(invalid(format!("{} has no {name}", self.kind)));
        match kind {
            VKPRIM_MEMORY_SCRATCH => Ok(NO_MEMORY),
            VKPRIM_MEMORY_TABLES => lacks("VKPRIM_MEMORY_TABLES"),
            VKPRIM_MEMORY_SPECTRUM => lacks("VKPRIM_MEMORY_SPECTRUM"),
            other => Err(unknown("kind", other, "a VKPRIM_MEMORY kind")),
        }
    }

    pub(crate) fn needs(mut self, kind: VkprimMemoryKind, memory: Scratch) -> Self {
        self.memories.push((kind, memory));
        self
    }

    pub(crate) fn records<A: 'static>(
        mut self,
        record: impl Fn(&mut Recorder, &A) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.records.push(Box::new(Box::new(record) as Record<A>));
        self
    }

    pub(crate) fn record<A: 'static>(&self, rec: &mut Recorder, args: &A) -> Result<()> {
        let record = self.records.iter().find_map(|record| record.downcast_ref::<Record<A>>());
        let record = record.ok_or_else(|| {
            invalid(format!("the operation is {}, which this function does not take", self.kind))
        })?;
        record(rec, args)
    }
}

/// The body of each `create` function.
///
/// # Safety
/// The pointers are valid or null.
pub(crate) unsafe fn create<I: Growing + Info>(
    device: *const VkprimDevice,
    info: *const I,
    out: *mut *mut VkprimOperation,
    build: impl FnOnce(&Device, &I) -> Result<VkprimOperation>,
) -> VkprimResult {
    let checked_build = || {
        let (device, info) = unsafe { (borrow("device", device)?, read("info", info)?) };
        info.check_sizes()?;
        build(&device.0, &info)
    };
    unsafe { give(out, checked_build) }
}

/// The body of each `record` function.
///
/// # Safety
/// The pointers are valid or null, and the caller vouches for the handles.
pub(crate) unsafe fn record<A: Growing + 'static>(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const A,
) -> VkprimResult {
    guard(|| unsafe {
        let mut rec = borrow_mut("recording", recording)?.recorder()?;
        borrow("operation", operation)?.record(&mut rec, &read("args", args)?)
    })
}

/// The memory of one `kind` that the operation needs.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_operation_memory(
    operation: *const VkprimOperation,
    kind: VkprimMemoryKind,
    out: *mut VkprimMemory,
) -> VkprimResult {
    guard(|| unsafe { store(out, borrow("operation", operation)?.memory(kind)?) })
}

/// The scratch for calls whose host length is at most `len`, or whose slices hold no more than
/// that. For textures, FFTs and convolutions it is that of the greatest size.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_operation_scratch_for(
    operation: *const VkprimOperation,
    len: u64,
    out: *mut VkprimMemory,
) -> VkprimResult {
    guard(|| {
        let operation = unsafe { borrow("operation", operation) }?;
        let scratch = match &operation.scratch_for {
            Some(scratch_for) => scratch_for(len).into(),
            None => operation.memory(VKPRIM_MEMORY_SCRATCH)?,
        };
        unsafe { store(out, scratch) }
    })
}

/// The scratch that suits each of `count` operations, if they take turns with it.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_shared_scratch(
    operations: *const *const VkprimOperation,
    count: u32,
    out: *mut VkprimMemory,
) -> VkprimResult {
    guard(|| {
        let mut needs = Vec::new();
        for &operation in unsafe { array(operations, count) }.ok_or_else(|| null("operations"))? {
            let memories = unsafe { borrow("an operation", operation) }?.memories.iter();
            needs.extend(memories.filter(|it| it.0 == VKPRIM_MEMORY_SCRATCH).map(|it| it.1));
        }
        let shared = if needs.is_empty() { NO_MEMORY } else { Scratch::shared_by(needs).into() };
        unsafe { store(out, shared) }
    })
}

/// Destroys the operation. Recordings keep the pipelines that they still need.
///
/// # Safety
/// `operation` is NULL, or is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_operation_destroy(operation: *mut VkprimOperation) {
    unsafe { destroy(operation) }
}
