//! The library's one error type.

use ash::vk;

/// What went wrong. The text says what, how much, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is wrong in itself, or does not fit the others.
    #[error("{0}")]
    InvalidArgument(String),
    /// The work is larger than the device allows.
    #[error("{0}")]
    LimitExceeded(String),
    /// The device lacks something that the work needs, or the host did not enable it.
    #[error("{0}")]
    Unsupported(String),
    /// A tuning profile cannot be read, or is illegal for this device.
    #[error("{0}")]
    InvalidProfile(String),
    /// There is no Vulkan loader, no driver, or no such device.
    #[error("{0}")]
    NoDevice(String),
    /// The validation layer reported a message.
    #[error("the validation layer reports: {0}")]
    Validation(String),
    /// The device has no memory left.
    #[error("out of device memory")]
    OutOfDeviceMemory,
    /// The driver has no host memory left.
    #[error("out of host memory")]
    OutOfHostMemory,
    /// The device was lost, and everything made from it must be made again.
    #[error("the device was lost")]
    DeviceLost,
    /// A Vulkan call failed in another way.
    #[error("{call} failed with {:?}", vk::Result::from_raw(*.code))]
    #[non_exhaustive]
    Vulkan {
        /// The Vulkan function.
        call: &'static str,
        /// Its `VkResult`.
        code: i32,
    },
}

/// A result with vkprim's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// For `map_err` on the result of the Vulkan function `call`.
pub(crate) fn failed(call: &'static str) -> impl Fn(vk::Result) -> Error {
    move |result| match result {
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => Error::OutOfDeviceMemory,
        vk::Result::ERROR_OUT_OF_HOST_MEMORY => Error::OutOfHostMemory,
        vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
        other => Error::Vulkan { call, code: other.as_raw() },
    }
}

/// Returns `Error::$kind` with a formatted message unless `$condition` holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::device::Error::$kind(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
