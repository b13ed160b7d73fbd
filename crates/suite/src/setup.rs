//! The ways in which one device stands in for others.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use vkprim::{Features, Gpu, GpuBuilder, Profile, ProfileEntry, testing};

use crate::{probe, races};

/// Features, limits and subgroups to run the cases with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setup {
    /// The device as it is, with every feature that it has.
    Native,
    /// No feature or extension, and the least limits that Vulkan allows.
    Smallest,
    /// Emulated subgroups of this many lanes.
    Emulated(u32),
    /// 32 lanes and the tuning of a large GPU, as far as the limits allow.
    Large,
    /// Under the validation layer's detector of races in shared memory, which must be on. It skips
    /// a kernel that has subgroup barriers or takes over half of that memory, so here none does.
    Races,
    /// Every dispatch takes the form of its kernel that is for views.
    Strided,
    /// Every dispatch takes the form that reaches its slices by address, which the device must have.
    Addressed,
}

impl Setup {
    /// Those that any device can run.
    pub const ALL: [Self; 6] = [
        Self::Native,
        Self::Smallest,
        Self::Emulated(32),
        Self::Emulated(64),
        Self::Emulated(128),
        Self::Large,
    ];

    pub fn name(self) -> String {
        match self {
            Self::Native => "native".into(),
            Self::Smallest => "smallest".into(),
            Self::Emulated(lanes) => format!("emulated{lanes}"),
            Self::Large => "large".into(),
            Self::Races => "races".into(),
            Self::Strided => "strided".into(),
            Self::Addressed => "addressed".into(),
        }
    }

    /// Opens the device. Kernels that exceed the setup's limits then fail to build.
    pub fn open(self, mut builder: GpuBuilder) -> Result<Gpu> {
        if self == Self::Smallest {
            builder = builder.features(Features::NONE);
        }
        if self == Self::Races {
            builder = builder.validation(true);
        }
        let gpu = builder.build()?;
        let gpu = match self {
            Self::Native => gpu,
            Self::Smallest => testing::with_limits(&gpu.with_profile(Profile::new())?, |limits| {
                limits.max_invocations = 128;
                limits.shared_bytes = 16 << 10;
                limits.max_binding_bytes = 128 << 20;
                limits.offset_alignment = 256;
                limits.max_storage_images = 4;
            })?,
            Self::Emulated(lanes) => emulating(&gpu, lanes)?,
            Self::Large => testing::with_shipped(&emulating(&gpu, 32)?, large()),
            Self::Races => testing::with_limits(&emulating(&gpu, 32)?, |limits| {
                limits.max_invocations = 128;
                limits.shared_bytes /= 2;
            })?,
            Self::Strided => {
                let gpu = testing::without_addresses(&gpu);
                testing::always_edited(&gpu, gpu.device().strided())
            }
            Self::Addressed => testing::always_edited(&gpu, gpu.device().addressed()?),
        };
        if self == Self::Races {
            races::check_detector(&gpu)?;
        }
        Ok(Self::inspecting(&gpu))
    }

    /// `gpu`, refusing every kernel that is over its limits or that real GPUs would get wrong. The
    /// cases count on that.
    pub fn inspecting(gpu: &Gpu) -> Gpu {
        let limits = *gpu.device().limits();
        // Most kernels are built again and again, and parsing one takes far longer than finding its
        // pipeline.
        let (passed, hasher) = (Mutex::new(HashSet::new()), RandomState::new());
        let fits = move |kernel: &testing::KernelView| {
            let passed = || passed.lock().unwrap_or_else(PoisonError::into_inner);
            let key = hasher.hash_one((kernel.spirv, kernel.constants));
            if !passed().contains(&key) {
                probe::check_limits(kernel, &limits).and(probe::check_push_indices(kernel))?;
                passed().insert(key);
            }
            Ok(None)
        };
        testing::with_hooks(gpu, |hooks| hooks.inspector = Some(Arc::new(fits)))
    }
}

/// Ranking by atomics and a wide poll, in the largest workgroup that the software drivers have.
fn large() -> Profile {
    let tiles = |class| {
        ProfileEntry::new(class).set("workgroup", 256).set("ranking", "atomics").set("poll", 8)
    };
    Profile::new().with(tiles("sort")).with(tiles("segmented"))
}

fn emulating(gpu: &Gpu, lanes: u32) -> Result<Gpu> {
    let entry = ProfileEntry::new("subgroups").set("emulate", lanes);
    Ok(gpu.with_profile(Profile::new().with(entry))?)
}
