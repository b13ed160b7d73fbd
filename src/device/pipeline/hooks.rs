//! Where the test suite reaches into kernels.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use super::compile::Pipeline;
use super::faults::Faults;
use super::numbering::COUNTER_BINDING;
use super::shader::{Binding, Code};
use super::spirv::Spirv;
use super::statistics;
use crate::device::error::{Error, Result};
use crate::device::slice::Bytes;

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

/// Sees each kernel once it is built, with the time that took and the driver's statistics.
pub type Observer = dyn Fn(&KernelView, Duration, Vec<(String, f64)>) + Send + Sync;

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
    /// Sees each kernel after it is compiled.
    pub observer: Option<Arc<Observer>>,
    /// Dispatches the edited form of each kernel that has one, for plain slices too.
    pub always_edited: bool,
    /// Where the device was opened for statistics, and the driver has them.
    pub(crate) statistics: Option<ash::khr::pipeline_executable_properties::Device>,
}

impl<'a> KernelView<'a> {
    fn of(code: &'a Code, spirv: &'a [u32]) -> Self {
        let given = code.bindings.iter().filter(|b| b.index <= COUNTER_BINDING);
        let bindings = given.map(|b| (b.index, b.name)).collect();
        Self { name: code.name, spirv, constants: &code.constants, bindings }
    }
}

impl Hooks {
    /// Shows `code` to the inspector, then has `build` compile it, and shows that to the observer.
    pub(crate) fn around(
        &self,
        mut code: Code,
        build: impl FnOnce(Code, vk::PipelineCreateFlags) -> Result<Arc<Pipeline>>,
    ) -> Result<Arc<Pipeline>> {
        if let Some(inspector) = &self.inspector {
            let rewritten = inspector(&KernelView::of(&code, &code.spirv.words()));
            if let Some(rewritten) = rewritten.map_err(Error::Validation)? {
                code.spirv = Spirv::Words(rewritten.into());
                code.bindings.push(Binding::buffer(COUNTER_BINDING, "counters"));
            }
        }
        let flags = match self.statistics {
            Some(_) => vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR,
            None => vk::PipelineCreateFlags::empty(),
        };
        let start = Instant::now();
        let pipeline = build(code, flags)?;
        if let Some(observer) = &self.observer {
            let (time, code) = (start.elapsed(), &pipeline.code);
            // SAFETY: every pipeline of such a device is created with those flags.
            let read = |extension| unsafe { statistics::of(extension, pipeline.handle) };
            let statistics = self.statistics.as_ref().map(read).transpose()?.unwrap_or_default();
            observer(&KernelView::of(code, &code.spirv.words()), time, statistics);
        }
        Ok(pipeline)
    }
}
