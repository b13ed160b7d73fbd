//! What a kernel asks of a device, read from the kernel itself.

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Op, StorageClass, Word};

use super::{Module, Result, id_at, literal_at};
use crate::plan::Needs;

/// That of Vulkan 1.1.
const NEWEST_SPIRV: (u8, u8) = (1, 3);

/// Those that every device has.
const ALWAYS: [Capability; 3] = [Capability::Shader, Capability::Matrix, Capability::ImageQuery];

const FEATURES: [(Capability, &str); 7] = [
    (Capability::Float64, "shaderFloat64"),
    (Capability::Int64, "shaderInt64"),
    (Capability::Float16, "shaderFloat16"),
    (Capability::Int16, "shaderInt16"),
    (Capability::Int8, "shaderInt8"),
    (Capability::StorageBuffer16BitAccess, "storageBuffer16BitAccess"),
    (Capability::StorageBuffer8BitAccess, "storageBuffer8BitAccess"),
];

/// In the order of the bits of `VkSubgroupFeatureFlags`.
const SUBGROUP_OPERATIONS: [Capability; 8] = [
    Capability::GroupNonUniform,
    Capability::GroupNonUniformVote,
    Capability::GroupNonUniformArithmetic,
    Capability::GroupNonUniformBallot,
    Capability::GroupNonUniformShuffle,
    Capability::GroupNonUniformShuffleRelative,
    Capability::GroupNonUniformClustered,
    Capability::GroupNonUniformQuad,
];

impl Module {
    /// Raises `needs` to this kernel's. It is an error if a plan cannot state them.
    pub fn add_needs(&self, needs: &mut Needs) -> Result<()> {
        if self.parsed.header.as_ref().is_some_and(|header| header.version() > NEWEST_SPIRV) {
            return Err("its SPIR-V is newer than Vulkan 1.1 takes; compile it for that".into());
        }
        for operand in self.parsed.capabilities.iter().flat_map(|declared| &declared.operands) {
            let Operand::Capability(capability) = *operand else { continue };
            if let Some(bit) = SUBGROUP_OPERATIONS.iter().position(|&it| it == capability) {
                needs.subgroup_operations |= 1 << bit;
            } else if let Some((_, feature)) = FEATURES.iter().find(|it| it.0 == capability) {
                needs.features.insert(feature);
            } else if !ALWAYS.contains(&capability) {
                return Err(format!(
                    "a plan cannot ask a device for the capability {capability:?}"
                ));
            }
        }
        let shared = self.variables(StorageClass::Workgroup).into_iter();
        let shared: Option<u64> = shared.map(|(_, ty)| self.size_of(ty)).sum();
        let shared = shared.and_then(|bytes| u32::try_from(bytes).ok());
        needs.shared_bytes = needs.shared_bytes.max(shared.ok_or("its shared memory has no size")?);
        let invocations = self.workgroup_size.into_iter().fold(1, u32::saturating_mul);
        needs.invocations = needs.invocations.max(invocations);
        for (needed, own) in needs.workgroup_size.iter_mut().zip(self.workgroup_size) {
            *needed = own.max(*needed);
        }
        Ok(())
    }

    /// Without padding.
    fn size_of(&self, ty: Word) -> Option<u64> {
        let ty = self.definition(ty)?;
        let part = |operand| self.size_of(id_at(ty, operand)?);
        match ty.class.opcode {
            Op::TypeBool => Some(4),
            Op::TypeInt | Op::TypeFloat => Some(literal_at(ty, 0)? / 8),
            Op::TypeVector | Op::TypeMatrix => Some(part(0)? * literal_at(ty, 1)?),
            Op::TypeArray => part(0)?.checked_mul(self.constant(id_at(ty, 1)?)?),
            Op::TypeStruct => (0..ty.operands.len()).map(part).sum(),
            _ => None,
        }
    }
}
