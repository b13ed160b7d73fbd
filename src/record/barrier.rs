//! Kinds of memory access, for barriers.

use ash::vk::{AccessFlags as Vk, PipelineStageFlags as Stage};

crate::device::flags::flags! {
    /// Accesses that a [barrier](crate::Recorder::barrier) orders. Those of graphics stages need
    /// a graphics queue.
    Access {
        /// Reads by compute shaders.
        COMPUTE_READ = 0,
        /// Writes by compute shaders.
        COMPUTE_WRITE = 1,
        /// Reads of the arguments of indirect dispatches and draws.
        INDIRECT_READ = 2,
        /// Reads by copy commands.
        TRANSFER_READ = 3,
        /// Writes by copy, fill and update commands.
        TRANSFER_WRITE = 4,
        /// Reads by the host.
        HOST_READ = 5,
        /// Writes by the host.
        HOST_WRITE = 6,
        /// Reads of index buffers.
        INDEX_READ = 7,
        /// Reads of vertex buffers.
        VERTEX_ATTRIBUTE_READ = 8,
        /// Reads by vertex shaders.
        VERTEX_SHADER_READ = 9,
        /// Reads by fragment shaders.
        FRAGMENT_SHADER_READ = 10,
        /// Writes by fragment shaders.
        FRAGMENT_SHADER_WRITE = 11,
        /// Writes to colour attachments.
        COLOR_ATTACHMENT_WRITE = 12,
        /// Reads of uniform buffers by compute shaders. vkprim's own have none.
        COMPUTE_UNIFORM_READ = 13,
    }
}

const SHADER_READ: Vk = Vk::from_raw(Vk::SHADER_READ.as_raw() | Vk::UNIFORM_READ.as_raw());
const MEANINGS: [(Access, Stage, Vk); 14] = [
    (Access::COMPUTE_READ, Stage::COMPUTE_SHADER, Vk::SHADER_READ),
    (Access::COMPUTE_WRITE, Stage::COMPUTE_SHADER, Vk::SHADER_WRITE),
    (Access::INDIRECT_READ, Stage::DRAW_INDIRECT, Vk::INDIRECT_COMMAND_READ),
    (Access::TRANSFER_READ, Stage::TRANSFER, Vk::TRANSFER_READ),
    (Access::TRANSFER_WRITE, Stage::TRANSFER, Vk::TRANSFER_WRITE),
    (Access::HOST_READ, Stage::HOST, Vk::HOST_READ),
    (Access::HOST_WRITE, Stage::HOST, Vk::HOST_WRITE),
    (Access::INDEX_READ, Stage::VERTEX_INPUT, Vk::INDEX_READ),
    (Access::VERTEX_ATTRIBUTE_READ, Stage::VERTEX_INPUT, Vk::VERTEX_ATTRIBUTE_READ),
    (Access::VERTEX_SHADER_READ, Stage::VERTEX_SHADER, SHADER_READ),
    (Access::FRAGMENT_SHADER_READ, Stage::FRAGMENT_SHADER, SHADER_READ),
    (Access::FRAGMENT_SHADER_WRITE, Stage::FRAGMENT_SHADER, Vk::SHADER_WRITE),
    (Access::COLOR_ATTACHMENT_WRITE, Stage::COLOR_ATTACHMENT_OUTPUT, Vk::COLOR_ATTACHMENT_WRITE),
    (Access::COMPUTE_UNIFORM_READ, Stage::COMPUTE_SHADER, Vk::UNIFORM_READ),
];

impl Access {
    pub(crate) const ALL_KINDS: Self = Self(Bits::all());
    pub(crate) const COMPUTE: Self = Self(Bits::COMPUTE_READ.union(Bits::COMPUTE_WRITE));
    #[cfg(feature = "standalone")]
    pub(crate) const WITHOUT_GRAPHICS: Self = Self(
        Bits::INDEX_READ
            .union(Bits::VERTEX_ATTRIBUTE_READ)
            .union(Bits::VERTEX_SHADER_READ)
            .union(Bits::FRAGMENT_SHADER_READ)
            .union(Bits::FRAGMENT_SHADER_WRITE)
            .union(Bits::COLOR_ATTACHMENT_WRITE)
            .complement(),
    );

    pub(crate) fn to_vulkan(self) -> (Stage, Vk) {
        let named = MEANINGS.iter().filter(|meaning| self.contains(meaning.0));
        named.fold((Stage::empty(), Vk::empty()), |all, one| (all.0 | one.1, all.1 | one.2))
    }
}
