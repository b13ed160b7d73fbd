//! Error codes and messages, and the guard that every entry point runs in.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use vkprim::{Error, Result};

/// Zero for success. Later versions may add codes.
pub type VkprimResult = i32;
/// The call did its work.
pub const VKPRIM_SUCCESS: VkprimResult = 0;
/// An argument is wrong in itself, or does not fit the others.
pub const VKPRIM_ERROR_INVALID_ARGUMENT: VkprimResult = 1;
/// The work is larger than the device allows.
pub const VKPRIM_ERROR_LIMIT_EXCEEDED: VkprimResult = 2;
/// The device lacks something that the work needs, or the host did not enable it.
pub const VKPRIM_ERROR_UNSUPPORTED: VkprimResult = 3;
/// The tuning profile cannot be read, or is illegal for this device.
pub const VKPRIM_ERROR_INVALID_PROFILE: VkprimResult = 4;
/// The device has no memory left.
pub const VKPRIM_ERROR_OUT_OF_DEVICE_MEMORY: VkprimResult = 5;
/// The driver has no host memory left.
pub const VKPRIM_ERROR_OUT_OF_HOST_MEMORY: VkprimResult = 6;
/// The device was lost, and everything made from it must be made again.
pub const VKPRIM_ERROR_DEVICE_LOST: VkprimResult = 7;
/// A Vulkan call failed in another way.
pub const VKPRIM_ERROR_VULKAN: VkprimResult = 8;
/// A fault in vkprim itself.
pub const VKPRIM_ERROR_INTERNAL: VkprimResult = 9;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did, in UTF-8; empty if none has. The text lives
/// until the next such call, or the end of the thread.
#[unsafe(no_mangle)]
pub extern "C" fn vkprim_last_error() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Turns the error or panic of `call` into a code and a message.
pub(crate) fn guard(call: impl FnOnce() -> Result<()>) -> VkprimResult {
    let (code, text) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return VKPRIM_SUCCESS,
        Ok(Err(error)) => (code_of(&error), error.to_string()),
        Err(panic) => {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let why = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            (VKPRIM_ERROR_INTERNAL, format!("a fault in vkprim: {why}"))
        }
    };
    let text = CString::new(text.replace('\0', " ")).unwrap_or_default();
    // While the thread ends there is nowhere to keep the text, and the code must do.
    _ = MESSAGE.try_with(|message| message.replace(text));
    code
}

fn code_of(error: &Error) -> VkprimResult {
    match error {
        Error::InvalidArgument(_) => VKPRIM_ERROR_INVALID_ARGUMENT,
        Error::LimitExceeded(_) => VKPRIM_ERROR_LIMIT_EXCEEDED,
        Error::Unsupported(_) => VKPRIM_ERROR_UNSUPPORTED,
        Error::InvalidProfile(_) => VKPRIM_ERROR_INVALID_PROFILE,
        Error::OutOfDeviceMemory => VKPRIM_ERROR_OUT_OF_DEVICE_MEMORY,
        Error::OutOfHostMemory => VKPRIM_ERROR_OUT_OF_HOST_MEMORY,
        Error::DeviceLost => VKPRIM_ERROR_DEVICE_LOST,
        Error::Vulkan { .. } => VKPRIM_ERROR_VULKAN,
        _ => VKPRIM_ERROR_INTERNAL,
    }
}

pub(crate) fn invalid(why: impl Into<String>) -> Error {
    Error::InvalidArgument(why.into())
}

/// Refuses the arguments unless `holds`.
pub(crate) fn require(holds: bool, why: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(invalid(why)) }
}

/// The error for a `field` whose `value` is not among those `allowed`.
pub(crate) fn unknown(field: &str, value: impl Display, allowed: &str) -> Error {
    invalid(format!("{field} is {value}; it must be {allowed}"))
}

/// The name of the one among these constants that has `$value`, or else the number.
macro_rules! name_of {
    ($value:expr, $($constant:ident),*) => {
        match $value {
            $($constant => stringify!($constant).to_owned(),)*
            other => other.to_string(),
        }
    };
}
pub(crate) use name_of;

#[cfg(test)]
mod tests {
    use super::*;

    fn message() -> String {
        unsafe { std::ffi::CStr::from_ptr(vkprim_last_error()) }.to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_comes_back_as_a_code_and_a_message() {
        assert_eq!(guard(|| panic!("index {}", message().len())), VKPRIM_ERROR_INTERNAL);
        assert_eq!(message(), "a fault in vkprim: index 0");
    }

    #[test]
    fn each_thread_has_its_own_message() {
        assert_eq!(guard(|| Err(Error::DeviceLost)), VKPRIM_ERROR_DEVICE_LOST);
        assert_eq!(std::thread::spawn(message).join().unwrap(), "");
        assert_eq!(message(), "the device was lost");
    }
}
