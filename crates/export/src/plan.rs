//! An export as data. `docs/plan-format.md` describes the same, as it is stored.

use crate::class::Class;

/// The memory that every export has, even if it needs none of it.
pub(crate) const SCRATCH: &str = "scratch";
/// The routine that is the operation itself.
pub(crate) const MAIN: &str = "main";

#[derive(Debug)]
pub(crate) struct Plans {
    pub name: String,
    pub interface: Interface,
    /// How the plans use each of the interface's buffers.
    pub uses: Vec<Use>,
    pub kernels: Vec<Kernel>,
    pub plans: Vec<Plan>,
}

/// What the host sees, which is the same for every class.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Interface {
    pub buffers: Vec<Buffer>,
    /// The names of the memories whose size depends on the class. [`SCRATCH`] is the first.
    pub memories: Vec<String>,
    pub routines: Vec<Routine>,
    pub params_size: u32,
}

/// One of the caller's buffers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Buffer {
    pub name: String,
    pub len: u64,
    pub element_size: u64,
    /// What its offset must be a multiple of, whatever the kernels allow.
    pub least_alignment: u64,
    /// Whether it is a uniform buffer, for parameters that push constants have no room for.
    pub is_uniform: bool,
}

impl Buffer {
    /// Kernels reach whole words.
    pub fn size(&self) -> u64 {
        (self.len * self.element_size).next_multiple_of(4)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Routine {
    pub name: String,
    /// Whether it must have run before any routine that is listed after it.
    pub is_setup: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub reads: bool,
    pub writes: bool,
    pub holds_grid: bool,
    /// What its offset must be a multiple of.
    pub alignment: u64,
    /// Whether every kernel that binds it takes its offset in a push constant.
    pub takes_offset: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Kernel {
    pub name: String,
    pub spirv: Vec<u32>,
    pub push_size: u32,
    pub workgroup_size: [u32; 3],
    /// A bit for each binding of a storage buffer, and for each of a uniform one.
    pub bindings: [u32; 2],
}

/// The steps for one class.
#[derive(Debug)]
pub(crate) struct Plan {
    pub class: Class,
    pub needs: Needs,
    pub parts: Vec<Part>,
    /// For each of the interface's routines.
    pub routines: Vec<Vec<Step>>,
}

impl Plan {
    pub fn dispatches(&self) -> impl Iterator<Item = &Dispatch> {
        self.routines.iter().flatten().filter_map(Step::dispatch)
    }

    pub fn has_grid_in(&self, memory: usize) -> bool {
        self.dispatches().any(|dispatch| {
            matches!(dispatch.grid, Grid::Indirect { place: Place::Part(part), .. } if self.parts[part].memory == memory)
        })
    }

    pub fn memory_size(&self, memory: usize) -> u64 {
        let parts = self.parts.iter().filter(|part| part.memory == memory);
        parts.map(|part| part.offset + part.size).max().unwrap_or(0)
    }
}

/// What a device must have for a plan, besides its class's vendor.
#[derive(Debug, Default)]
pub(crate) struct Needs {
    pub invocations: u32,
    pub workgroup_size: [u32; 3],
    pub shared_bytes: u32,
    pub binding_bytes: u64,
    pub storage_buffers: u32,
    /// `VkSubgroupFeatureFlags`.
    pub subgroup_operations: u32,
    /// The fewest and the most lanes, where the kernels rely on that.
    pub subgroup_sizes: Option<[u32; 2]>,
    /// Members of Vulkan's feature structs.
    pub features: std::collections::BTreeSet<&'static str>,
    /// Whether an invocation may loop longer than every driver allows.
    pub long_loops: bool,
}

/// A piece of a memory that is bound from its start, so that a host may make it a buffer of its own.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub memory: usize,
    /// Where it lies if the memory is one range.
    pub offset: u64,
    pub size: u64,
}

/// What a binding binds, whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Buffer(usize),
    Part(usize),
}

#[derive(Debug)]
pub(crate) enum Step {
    Dispatch(Dispatch),
    Barrier(Barrier),
}

impl Step {
    pub fn dispatch(&self) -> Option<&Dispatch> {
        match self {
            Self::Dispatch(dispatch) => Some(dispatch),
            Self::Barrier(_) => None,
        }
    }
}

/// What waits for the dispatches before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Barrier {
    /// Later dispatches.
    Compute,
    /// Those, and the reads of their grids.
    Indirect,
}

#[derive(Debug)]
pub(crate) struct Dispatch {
    pub kernel: usize,
    pub bindings: Vec<Binding>,
    pub push: Vec<u32>,
    pub params: Vec<ParamsCopy>,
    pub grid: Grid,
}

#[derive(Debug)]
pub(crate) struct Binding {
    pub index: u32,
    pub place: Place,
    pub reads: bool,
    pub writes: bool,
    /// For one of the caller's buffers that may start at an offset.
    pub start: Option<Start>,
}

/// A host adds a buffer's offset, divided by `stride`, to the word at `push_offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    pub push_offset: u32,
    pub stride: u32,
}

/// Bytes of the caller's parameters that go into the push constants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ParamsCopy {
    pub push_offset: u32,
    pub params_offset: u32,
    pub size: u32,
}

#[derive(Debug)]
pub(crate) enum Grid {
    Direct([u32; 3]),
    Indirect { place: Place, offset: u64 },
}
