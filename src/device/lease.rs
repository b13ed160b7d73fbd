//! Keeps the standalone layer's buffers and images alive while commands name them.
//!
//! A slice is a plain value that safe code may keep after its buffer is gone, or hand to another
//! device. It therefore carries a number, which the recorder trades for a share in the buffer.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A share in anything that must outlive a command buffer.
pub(crate) type Share = Arc<dyn Any + Send + Sync>;

/// Names one resource among all devices. Raw resources, whose owner answers for them, have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lease(std::num::NonZeroU64);

impl Lease {
    pub fn new() -> Self {
        static GRANTED: AtomicU64 = AtomicU64::new(0);
        Self(std::num::NonZeroU64::MIN.saturating_add(GRANTED.fetch_add(1, Ordering::Relaxed)))
    }
}

#[derive(Default)]
pub(crate) struct Leases(Mutex<HashMap<Lease, Weak<dyn Any + Send + Sync>>>);

impl Leases {
    #[cfg(feature = "standalone")]
    pub fn grant(&self, resource: &Share) -> Lease {
        let lease = Lease::new();
        let mut live = lock(&self.0);
        if live.len() == live.capacity() {
            live.retain(|_, resource| resource.strong_count() > 0);
        }
        live.insert(lease, Arc::downgrade(resource));
        lease
    }

    /// `None` if the resource was dropped or belongs to another device.
    pub fn share(&self, lease: Lease) -> Option<Share> {
        lock(&self.0).get(&lease)?.upgrade()
    }
}

/// No invariant of ours spans a panic while a lock is held, so poison is ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
