//! wgpu's errors as vkprim's.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use vkprim::{Error, Result};
use wgpu::ErrorFilter;

/// Runs `work`, and returns what wgpu would otherwise report to the device's error handler.
pub(crate) fn checked<T>(device: &wgpu::Device, what: &str, work: impl FnOnce() -> T) -> Result<T> {
    let memory = device.push_error_scope(ErrorFilter::OutOfMemory);
    let validation = device.push_error_scope(ErrorFilter::Validation);
    let value = work();
    match [validation, memory].map(error_in) {
        [_, Some(_)] => Err(Error::OutOfDeviceMemory),
        [Some(why), _] => Err(Error::InvalidArgument(format!("wgpu refuses {what}: {why}"))),
        [None, None] => Ok(value),
    }
}

/// Outside a browser, the answer is ready at once.
fn error_in(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}
