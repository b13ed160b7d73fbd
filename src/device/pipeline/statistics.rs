//! What a driver's compiler made of a pipeline, from `VK_KHR_pipeline_executable_properties`.

use ash::khr::pipeline_executable_properties::Device as Extension;
use ash::vk;

use crate::device::error::{Result, failed};

/// The name and value of each statistic. Drivers choose both the names and the units.
///
/// # Safety
/// `pipeline` belongs to the extension's device, and was created to capture statistics.
pub(super) unsafe fn of(
    extension: &Extension,
    pipeline: vk::Pipeline,
) -> Result<Vec<(String, f64)>> {
    let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
    let executables = unsafe { extension.get_pipeline_executable_properties(&info) };
    if executables.map_err(failed("vkGetPipelineExecutablePropertiesKHR"))?.is_empty() {
        return Ok(Vec::new());
    }
    // A compute pipeline's own code is its first executable.
    let info = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
    let all = unsafe { extension.get_pipeline_executable_statistics(&info) };
    Ok(all.map_err(failed("vkGetPipelineExecutableStatisticsKHR"))?.iter().map(named).collect())
}

fn named(statistic: &vk::PipelineExecutableStatisticKHR) -> (String, f64) {
    use vk::PipelineExecutableStatisticFormatKHR as Format;
    // SAFETY: the format says which member of the union the driver wrote.
    let value = unsafe {
        match statistic.format {
            Format::BOOL32 => statistic.value.b32.into(),
            Format::INT64 => statistic.value.i64 as f64,
            Format::UINT64 => statistic.value.u64 as f64,
            _ => statistic.value.f64,
        }
    };
    (statistic.name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(), value)
}
