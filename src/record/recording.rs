//! What one command buffer's commands need to stay valid.

use std::sync::Arc;

use super::bind::Pools;
use super::command::Command;
use super::constants::Constants;
use crate::device::{Core, Device, Share};

/// Keeps the descriptor sets and pipelines of one command buffer alive until it is reset.
///
/// Keep one per frame in flight. Once it has grown to a frame's needs, recording allocates nothing.
/// For views, addresses and large `Params` it also holds pages of 64 KiB of device memory.
pub struct Recording {
    pub(super) core: Arc<Core>,
    pub(super) pools: Pools,
    pub(super) constants: Constants,
    pub(super) shares: Vec<Share>,
    /// Commands that are checked but not yet written.
    pub(super) staged: Vec<Command>,
}

impl Recording {
    /// An empty recording for command buffers of `device`.
    pub fn new(device: &Device) -> Self {
        let core = device.core.clone();
        Self {
            pools: Pools::new(core.clone()),
            constants: Constants::new(core.clone()),
            core,
            shares: Vec::new(),
            staged: Vec::new(),
        }
    }

    /// Lets go of everything recorded, and keeps the memory for the next frame.
    ///
    /// # Safety
    /// The command buffer is not pending, and is not submitted again before it is recorded anew.
    pub unsafe fn reset(&mut self) {
        unsafe {
            self.pools.reset();
            self.constants.reset();
        }
        self.shares.clear();
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").finish_non_exhaustive()
    }
}
