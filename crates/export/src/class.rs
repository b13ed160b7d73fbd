//! The classes of device that a plan can be made for.

use std::fmt;
use std::str::FromStr;

use vkprim::capture::Detached;
use vkprim::{Error, Limits, Result};

/// Lavapipe before version 25 silently ends an invocation's loops after this many rounds.
const SHORTEST_LOOP_BUDGET: u32 = 65_535;

/// Devices that one plan serves. A host takes the first that fits, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Class {
    /// NVIDIA's GPUs.
    Nvidia,
    /// AMD's, with 32 or 64 lanes.
    Amd,
    /// Intel's, with 8 to 32 lanes.
    Intel,
    /// Apple's own.
    Apple,
    /// Arm's Mali from Valhall on, with 16 lanes.
    Mali,
    /// Qualcomm's Adreno, without its subgroups.
    Adreno,
    /// Any device of Vulkan 1.1, with the least limits and without subgroups.
    Portable,
}

impl Class {
    /// Every class.
    pub const ALL: &[Self] = &[
        Self::Nvidia,
        Self::Amd,
        Self::Intel,
        Self::Apple,
        Self::Mali,
        Self::Adreno,
        Self::Portable,
    ];

    /// As `--for` and the exported files spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia => "nvidia",
            Self::Amd => "amd",
            Self::Intel => "intel",
            Self::Apple => "apple",
            Self::Mali => "mali",
            Self::Adreno => "adreno",
            Self::Portable => "portable",
        }
    }

    /// The `vendorID` of its devices. Limits alone cannot tell them: some drivers state a subgroup
    /// size that their kernels do not get.
    pub fn vendor_id(self) -> Option<u32> {
        match self {
            Self::Nvidia => Some(0x10DE),
            Self::Amd => Some(0x1002),
            Self::Intel => Some(0x8086),
            Self::Apple => Some(0x106B),
            Self::Mali => Some(0x13B5),
            Self::Adreno => Some(0x5143),
            Self::Portable => None,
        }
    }

    /// The limits that its plans keep to: the least among its devices.
    pub fn limits(self) -> Limits {
        let (invocations, shared_kib, lanes, binding_mib) = match self {
            Self::Nvidia => (1024, 48, Some([32, 32]), 2048),
            Self::Amd => (1024, 32, Some([32, 64]), 2048),
            Self::Intel => (896, 32, Some([8, 32]), 1024),
            Self::Apple => (1024, 32, Some([32, 32]), 1024),
            Self::Mali => (512, 32, Some([16, 16]), 256),
            Self::Adreno => (1024, 32, None, 128),
            Self::Portable => (128, 16, None, 128),
        };
        let mut limits = Detached::LEAST_LIMITS;
        limits.max_invocations = invocations;
        limits.shared_bytes = shared_kib << 10;
        limits.max_binding_bytes = binding_mib << 20;
        if let Some(lanes) = lanes {
            ([limits.min_lanes, limits.max_lanes], limits.emulated_subgroups) = (lanes, false);
        }
        match self {
            Self::Nvidia => limits.ordered_atomics = true,
            Self::Apple => limits.invocation_registers = Some(128),
            Self::Adreno => {
                limits.invocation_registers = Some(192);
                limits.workgroup_registers = Some(48 << 10);
            }
            Self::Portable => limits.loop_budget = Some(SHORTEST_LOOP_BUDGET),
            Self::Amd | Self::Intel | Self::Mali => {}
        }
        limits
    }

    /// Whether its plans may run on MoltenVK. Hosts give AMD's GPUs there the portable plan.
    pub(crate) fn may_be_moltenvk(self) -> bool {
        matches!(self, Self::Intel | Self::Apple | Self::Portable)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Class {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|class| class.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let all = Vec::from_iter(Self::ALL.iter().map(|class| class.name())).join(", ");
            Error::InvalidArgument(format!("{name:?} is no class of device; the classes are {all}"))
        })
    }
}
