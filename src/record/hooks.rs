//! Where the test suite reaches into kernels.

use std::sync::Arc;

use super::Faults;
use super::shader::Code;
use crate::device::MAX_BINDINGS;
use crate::{Binding, Bytes, Device, Error, Result};

/// The binding through which rewritten kernels reach the counters.
pub const COUNTER_BINDING: u32 = MAX_BINDINGS as u32;

/// A kernel that is about to be compiled.
#[derive(Debug)]
pub struct KernelView<'a> {
    /// The kernel's name.
    pub name: &'static str,
    /// Its code.
    pub spirv: &'a [u32],
    /// The ids and bits of its specialization constants.
    pub constants: &'a [(u32, u32)],
    /// The numbers and names of its bindings.
    pub bindings: Vec<(u32, &'static str)>,
}

/// Sees each kernel, and may refuse it or return code that also binds the counters.
pub type Inspector = dyn Fn(&KernelView) -> Result<Option<Vec<u32>>, String> + Send + Sync;

/// What the suite sets on a device.
#[derive(Clone, Default)]
#[expect(missing_debug_implementations, reason = "it holds a closure")]
pub struct Hooks {
    /// Faults to bring on.
    pub faults: Faults,
    /// Sees each kernel before it is compiled.
    pub inspector: Option<Arc<Inspector>>,
    /// Bound to [`COUNTER_BINDING`] of rewritten kernels. It must outlive the device.
    pub counters: Bytes,
}

pub(crate) fn of(device: &Device) -> Option<&Hooks> {
    device.hooks.as_ref()?.downcast_ref()
}

pub(super) fn counters(device: &Device) -> Bytes {
    of(device).map(|hooks| hooks.counters).unwrap_or_default()
}

pub(super) fn inspect(device: &Device, code: &mut Code) -> Result<()> {
    let Some(inspector) = of(device).and_then(|hooks| hooks.inspector.as_ref()) else {
        return Ok(());
    };
    let bindings = code.bindings.iter().map(|b| (b.index, b.name)).collect();
    let view =
        KernelView { name: code.name, spirv: &code.words, constants: &code.constants, bindings };
    if let Some(rewritten) = inspector(&view).map_err(Error::Validation)? {
        code.words = rewritten.into();
        code.bindings.push(Binding::buffer(COUNTER_BINDING, "counters"));
    }
    Ok(())
}
