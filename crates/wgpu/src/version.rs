//! What differs between the versions of wgpu that Cargo may have chosen.

use wgpu::{CommandBuffer, Queue, SubmissionIndex};

/// Whether wgpu refuses a resource of another instance. wgpu 30 numbers each instance's resources
/// from the start, and takes a stranger for its own resource of that number.
pub(crate) const TELLS_INSTANCES_APART: bool = is_after_30(Queue::submit);

/// Cargo does not tell a crate the version of its dependency, but this type changed in wgpu 31.
trait Submitted {
    const IS_AFTER_30: bool;
}

impl Submitted for SubmissionIndex {
    const IS_AFTER_30: bool = false;
}

impl Submitted for Option<SubmissionIndex> {
    const IS_AFTER_30: bool = true;
}

const fn is_after_30<T: Submitted>(_submit: fn(&Queue, [CommandBuffer; 0]) -> T) -> bool {
    T::IS_AFTER_30
}
