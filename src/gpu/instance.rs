//! A Vulkan instance of vkprim's own, and the validation layer's messages.

use std::ffi::{CStr, c_void};
use std::io::{Write, stderr};
use std::sync::Mutex;

use ash::vk;

use crate::device::{Error, Result, ensure, failed, lock};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
pub(super) const NO_DRIVER: &str = "no Vulkan driver was found; install your GPU's driver, or \
    lavapipe (Debian: mesa-vulkan-drivers) to run on the CPU";

pub(super) struct Instance {
    pub entry: ash::Entry,
    pub vk: ash::Instance,
    pub has_debug_utils: bool,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    /// Boxed, since the messenger holds its address.
    messages: Box<Mutex<Vec<String>>>,
}

impl Instance {
    pub fn new(validation: bool, labels: bool) -> Result<Self> {
        // SAFETY: loading the system's Vulkan loader is what any Vulkan program does.
        let entry = unsafe { ash::Entry::load() }.map_err(|cause| {
            Error::NoDevice(format!("no Vulkan loader was found (Debian: libvulkan1): {cause}"))
        })?;
        let version = unsafe { entry.try_enumerate_instance_version() };
        let version = version.map_err(failed("vkEnumerateInstanceVersion"))?;
        ensure!(
            version.is_some(),
            Unsupported,
            "the Vulkan loader has version 1.0; vkprim needs 1.1"
        );
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) };
        let offered = offered.map_err(failed("vkEnumerateInstanceExtensionProperties"))?;
        let offers = |name| offered.iter().any(|e| e.extension_name_as_c_str() == Ok(name));

        let application = vk::ApplicationInfo::default().engine_name(c"vkprim");
        let application = application.api_version(vk::API_VERSION_1_1);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let mut extensions = Vec::new();
        // Without this the loader hides MoltenVK.
        if offers(ash::khr::portability_enumeration::NAME) {
            extensions.push(ash::khr::portability_enumeration::NAME.as_ptr());
            info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }
        let has_debug_utils = validation || (labels && offers(ash::ext::debug_utils::NAME));
        if has_debug_utils {
            extensions.push(ash::ext::debug_utils::NAME.as_ptr());
        }
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        if validation {
            extensions.push(ash::ext::validation_features::NAME.as_ptr());
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }

        // SAFETY: the create info borrows only what outlives the call.
        let vk = unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) };
        let vk = vk.map_err(|result| match result {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::NoDevice(NO_DRIVER.into()),
            vk::Result::ERROR_LAYER_NOT_PRESENT => Error::Unsupported(
                "the validation layer is not installed (Debian: vulkan-validationlayers)".into(),
            ),
            other => failed("vkCreateInstance")(other),
        })?;
        let mut this =
            Self { entry, vk, has_debug_utils, messenger: None, messages: Box::default() };
        if validation {
            this.messenger = Some(this.listen()?);
        }
        Ok(this)
    }

    /// Fails with what the validation layer has reported since the last call, if anything.
    pub fn check_messages(&self) -> Result<()> {
        let messages = std::mem::take(&mut *lock(&self.messages));
        ensure!(messages.is_empty(), Validation, "{}", messages.join("\n"));
        Ok(())
    }

    fn listen(&self) -> Result<vk::DebugUtilsMessengerEXT> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type,
        };
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(collect))
            .user_data(std::ptr::from_ref(&*self.messages).cast_mut().cast());
        // SAFETY: `messages` is dropped after the messenger.
        let messenger = unsafe { self.debug_utils().create_debug_utils_messenger(&info, None) };
        messenger.map_err(failed("vkCreateDebugUtilsMessengerEXT"))
    }

    fn debug_utils(&self) -> ash::ext::debug_utils::Instance {
        ash::ext::debug_utils::Instance::new(&self.entry, &self.vk)
    }
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `listen` gave it.
    let (text, messages) =
        unsafe { ((*data).message_as_c_str(), &*messages.cast::<Mutex<Vec<String>>>()) };
    lock(messages).push(text.unwrap_or_default().to_string_lossy().into_owned());
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        // Objects that leak are reported when the device is destroyed, too late for a `Result`.
        if let Err(error) = self.check_messages() {
            let _ = writeln!(stderr(), "vkprim: {error}");
        }
        // SAFETY: whatever was made from the instance holds it, so is gone by now.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.vk.destroy_instance(None);
        }
    }
}
