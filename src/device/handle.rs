//! Vulkan handles as plain numbers, so that no signature depends on a version of ash.

use ash::vk::{self, Handle};

macro_rules! handles {
    ($($name:ident $vk:ident)*) => {$(
        #[doc = concat!("A `Vk", stringify!($vk), "`.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) vk::$vk);

        impl $name {
            /// From the handle's value (for a dispatchable handle, its address).
            pub fn from_raw(raw: u64) -> Self {
                Self(vk::$vk::from_raw(raw))
            }

            /// The handle's value.
            pub fn as_raw(self) -> u64 {
                self.0.as_raw()
            }
        }

        #[cfg(feature = "ash-0_38")]
        impl From<vk::$vk> for $name {
            fn from(handle: vk::$vk) -> Self {
                Self(handle)
            }
        }

        #[cfg(feature = "ash-0_38")]
        impl From<$name> for vk::$vk {
            fn from(handle: $name) -> Self {
                handle.0
            }
        }
    )*};
}

handles! {
    RawInstance Instance
    RawPhysicalDevice PhysicalDevice
    RawDevice Device
    RawBuffer Buffer
    RawImageView ImageView
    RawCommandBuffer CommandBuffer
    RawPipelineCache PipelineCache
}
