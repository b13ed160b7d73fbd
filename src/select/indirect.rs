//! From a count to the arguments of an indirect dispatch or draw.

use super::kernels::indirect;
use crate::device::{Device, Result, Slice, ensure};
use crate::record::{Cost, Grid, Kernel, Recorder, check_workgroups};

/// Writes the arguments of an indirect dispatch or draw for a count on the device.
///
/// ```
/// use vkprim::{Gpu, Indirect};
///
/// let gpu = Gpu::new()?;
/// let quads = Indirect::instances(6).max_len(1000).build(gpu.device())?;
/// let (count, draw) = (gpu.upload(&[70])?, gpu.buffer(quads.words())?);
/// gpu.run(|rec| quads.record(rec, count.slice(), draw.slice()))?;
/// assert_eq!(gpu.read(draw.slice())?, [6, 70, 0, 0]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Indirect {
    kernel: Kernel<indirect::Args>,
    /// Complete but for the slices.
    args: indirect::Args,
}

/// The description of an [`Indirect`].
#[derive(Clone, Debug)]
#[must_use]
pub struct IndirectBuilder {
    counted: Counted,
    /// The vertex offset of an indexed draw.
    indexed: Option<i32>,
    first: [u32; 2],
    max_len: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
enum Counted {
    Workgroups { elements_each: u32 },
    Instances { vertices_each: u32 },
    Vertices { per_element: u32 },
}

impl Indirect {
    /// A `VkDispatchIndirectCommand` with a workgroup for each `elements_per_workgroup`. Past the
    /// device's limit it folds as [`Grid::Linear`] does, so number the invocations with
    /// `vkprim/dispatch.glsl`.
    pub fn dispatch(elements_per_workgroup: u32) -> IndirectBuilder {
        IndirectBuilder::new(Counted::Workgroups { elements_each: elements_per_workgroup })
    }

    /// A `VkDrawIndirectCommand` with an instance of `vertices` for each element.
    pub fn instances(vertices: u32) -> IndirectBuilder {
        IndirectBuilder::new(Counted::Instances { vertices_each: vertices })
    }

    /// A `VkDrawIndirectCommand` with one instance, and `per_element` vertices for each element.
    pub fn vertices(per_element: u32) -> IndirectBuilder {
        IndirectBuilder::new(Counted::Vertices { per_element })
    }

    /// The `u32`s that it writes: 3 for a dispatch, 4 for a draw, 5 for an indexed draw.
    pub fn words(&self) -> u64 {
        self.args.words.into()
    }

    /// The cost of one run.
    pub fn cost(&self) -> Cost {
        Cost { dispatches: 1, data_bytes: 4 + 4 * self.words(), status_bytes: 0 }
    }

    /// Writes the command for the first element of `count` to the start of `output`. It needs no
    /// scratch. On a recorder of your own, follow it with a barrier to
    /// [`Access::INDIRECT_READ`](crate::Access).
    pub fn record(&self, rec: &mut Recorder, count: Slice<u32>, output: Slice<u32>) -> Result<()> {
        let (words, held) = (self.words(), output.len());
        ensure!(held >= words, InvalidArgument, "output holds {held} words but needs {words}");
        let (count, target) = (count.truncate(1).bytes(), output.truncate(words).bytes());
        rec.dispatch(&self.kernel, &indirect::Args { count, target, ..self.args }, Grid::Linear(1))
    }
}

impl IndirectBuilder {
    fn new(counted: Counted) -> Self {
        Self { counted, indexed: None, first: [0, 0], max_len: None }
    }

    /// Makes a draw a `VkDrawIndexedIndirectCommand`, whose vertices are indices.
    pub fn indexed(mut self, vertex_offset: i32) -> Self {
        self.indexed = Some(vertex_offset);
        self
    }

    /// A draw's first vertex (or index) and first instance. The default is zero for both.
    pub fn first(mut self, vertex: u32, instance: u32) -> Self {
        self.first = [vertex, instance];
        self
    }

    /// What the count is clamped to. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Compiles the pipeline.
    pub fn build(self, device: &Device) -> Result<Indirect> {
        ensure!(self.max_len.is_some(), InvalidArgument, "the count needs a bound; call max_len");
        let (max_len, [vertex, instance]) = (self.max_len.unwrap_or(0), self.first);
        let draw = |vertices| match self.indexed {
            Some(offset) => (5, [vertices, 1, vertex, offset.cast_unsigned(), instance]),
            None => (4, [vertices, 1, vertex, instance, 0]),
        };
        let ((words, command), counted, factor, most) = match self.counted {
            Counted::Instances { vertices_each } => (draw(vertices_each), 1, 1, max_len),
            Counted::Vertices { per_element } => {
                (draw(0), 0, per_element, max_len.saturating_mul(per_element.max(1).into()))
            }
            Counted::Workgroups { elements_each } => {
                ensure!(elements_each > 0, InvalidArgument, "a workgroup must take an element");
                ensure!(
                    self.indexed.is_none() && self.first == [0, 0],
                    InvalidArgument,
                    "indexed and first apply to draws, not to a dispatch"
                );
                check_workgroups(device.limits(), max_len.div_ceil(elements_each.into()))?;
                ((3, [0; 5]), 0, elements_each, max_len)
            }
        };
        ensure!(
            most <= u32::MAX.into(),
            LimitExceeded,
            "the command would count up to {most}, over 32 bits; lower max_len"
        );
        let shader = indirect::shader(device, Default::default(), Default::default())?;
        let args = indirect::Args {
            count: Slice::default(),
            target: Slice::default(),
            max_len: max_len as u32,
            max_workgroups_x: device.limits().max_workgroups_x,
            max_workgroups: device.limits().max_workgroups,
            words,
            counted,
            factor,
            command,
        };
        Ok(Indirect { kernel: Kernel::build(device, shader)?, args })
    }
}
