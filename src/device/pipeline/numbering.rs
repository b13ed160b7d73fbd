//! The numbers of a kernel's bindings, and of those that the recorder adds to them.

/// A kernel's bindings have numbers below this.
pub(crate) const MAX_BINDINGS: usize = 13;
/// In the library's own kernels, the last two are a custom operator's `Extra` and `SecondExtra`.
/// `vkprim-build`'s `bridge.rs` has the same numbers.
pub(crate) const FIRST_EXTRA_BINDING: u32 = 11;
/// The binding through which the test suite's rewritten kernels reach its counters.
#[allow(unreachable_pub)]
pub const COUNTER_BINDING: u32 = MAX_BINDINGS as u32;
/// The uniform buffer with a custom operator's `Params`, where push constants cannot hold them.
pub(crate) const PARAMS_BINDING: u32 = COUNTER_BINDING + 1;
/// The uniform buffer that tells an edited kernel where its slices lie.
pub(crate) const PLACES_BINDING: u32 = PARAMS_BINDING + 1;
