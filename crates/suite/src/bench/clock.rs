//! Where times come from.

use std::time::{Duration, Instant};

use vkprim::{Commands, Span};

/// The host's time and the GPU's. Tests put a simulated GPU's in its place.
pub trait Clock: Send + Sync {
    /// Since some fixed moment.
    fn now(&self) -> Duration;

    /// Runs `commands`, and gives the times of their timed parts.
    fn submit(&self, commands: &mut Commands) -> vkprim::Result<Vec<Span>>;
}

/// Counts from the moment that it holds.
pub(super) struct RealClock(pub Instant);

impl Clock for RealClock {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn submit(&self, commands: &mut Commands) -> vkprim::Result<Vec<Span>> {
        commands.submit()
    }
}
