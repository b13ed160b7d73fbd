//! Recorded work, ready to submit.

use wgpu::{CommandBuffer, Queue, SubmissionIndex};

/// What [`Guest::encode`](crate::Guest::encode) recorded. It keeps the buffers, textures and
/// pipelines that it names until the GPU has finished with them.
#[derive(Debug)]
#[must_use = "nothing runs until it is submitted"]
pub struct Commands {
    /// wgpu's own commands, which make the resources ready.
    pub(crate) prologue: CommandBuffer,
    /// vkprim's. wgpu does not let one encoder hold both kinds.
    pub(crate) raw: CommandBuffer,
}

impl Commands {
    /// Submits it alone.
    pub fn submit(self, queue: &Queue) -> Option<SubmissionIndex> {
        self.submit_between(queue, [], [])
    }

    /// Submits it with command buffers of your own, as one call of [`Queue::submit`].
    #[allow(clippy::useless_conversion, reason = "wgpu 30 returns the index itself")]
    pub fn submit_between(
        self,
        queue: &Queue,
        before: impl IntoIterator<Item = CommandBuffer>,
        after: impl IntoIterator<Item = CommandBuffer>,
    ) -> Option<SubmissionIndex> {
        queue.submit(before.into_iter().chain([self.prologue, self.raw]).chain(after)).into()
    }

    /// Its command buffers, for an engine that collects those of a frame, as Bevy does.
    ///
    /// # Safety
    /// Both are dropped, or both go to one call of [`Queue::submit`], in this order and with
    /// nothing between them.
    pub unsafe fn into_command_buffers(self) -> [CommandBuffer; 2] {
        [self.prologue, self.raw]
    }
}
