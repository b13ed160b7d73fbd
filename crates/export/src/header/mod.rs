//! `NAME.h`: the code in `plan.h`, with one export's names and tables.

mod interface;
mod tables;

use crate::plan::Plans;

/// `NAME` stands for the export's name, and each `@SECTION@` for what is generated.
const TEMPLATE: &str = include_str!("plan.h");

/// The device functions that the header calls, without their `vk`.
const FUNCTIONS: [&str; 18] = [
    "AllocateDescriptorSets",
    "CmdBindDescriptorSets",
    "CmdBindPipeline",
    "CmdDispatch",
    "CmdDispatchIndirect",
    "CmdPipelineBarrier",
    "CmdPushConstants",
    "CreateComputePipelines",
    "CreateDescriptorPool",
    "CreateDescriptorSetLayout",
    "CreatePipelineLayout",
    "CreateShaderModule",
    "DestroyDescriptorPool",
    "DestroyDescriptorSetLayout",
    "DestroyPipeline",
    "DestroyPipelineLayout",
    "DestroyShaderModule",
    "UpdateDescriptorSets",
];

/// `types` are C's declarations of an operator's types, if there are any.
pub(crate) fn of(plans: &Plans, types: &str) -> String {
    let each_function = |line: fn(&str) -> String| FUNCTIONS.map(line).join("\n");
    let features = plans.plans.iter().flat_map(|plan| plan.needs.features.iter().copied());
    let features = Vec::from_iter(std::collections::BTreeSet::from_iter(features)).join(" ");
    let classes = Vec::from_iter(plans.plans.iter().map(|plan| plan.class.name()));
    let functions = interface::Functions::of(plans);
    let sections = [
        ("@VERSION@", env!("CARGO_PKG_VERSION").to_owned()),
        ("@COUNTS@", tables::counts(plans)),
        ("@TYPES@", types.to_owned()),
        ("@BUFFERS@", interface::buffer_members(plans)),
        ("@FEATURES@", if features.is_empty() { "none".into() } else { features }),
        ("@CLASSES@", classes.join(", ")),
        ("@FUNCTION_MEMBERS@", each_function(|name| format!("        PFN_vk{name} {name};"))),
        ("@FUNCTION_LOADS@", each_function(|name| format!("    VKPRIM_LOAD({name});"))),
        ("@SIZE_DECLARATIONS@", functions.sizes),
        ("@RECORD_DECLARATIONS@", functions.records),
        ("@RANGE_COPIES@", interface::range_copies(plans)),
        ("@DEFINITIONS@", functions.definitions),
        ("@TABLES@", tables::all(plans)),
    ];
    // The name goes in first, so that no user's name is taken for the template's `NAME`.
    let named = TEMPLATE.replace("\r\n", "\n").replace("NAME", &plans.name);
    sections.iter().fold(named, |text, (marker, section)| text.replace(marker, section))
}
