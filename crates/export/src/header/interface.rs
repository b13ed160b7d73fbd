//! The parts of a header that are named after the export's buffers and routines.

use crate::plan::{MAIN, Plans, Routine, SCRATCH};

/// The members of `NAME_buffers`: the caller's buffers, and then the plan's memories.
pub(super) fn range_names(plans: &Plans) -> impl Iterator<Item = &String> {
    plans.interface.buffers.iter().map(|buffer| &buffer.name).chain(&plans.interface.memories)
}

pub(super) fn buffer_members(plans: &Plans) -> String {
    let buffers = plans.interface.buffers.iter().zip(&plans.uses).map(|(buffer, used)| {
        let access = match (used.reads, used.writes) {
            _ if buffer.is_uniform => "A uniform buffer that starts with the operator's Params",
            (true, true) => "Read and written",
            (false, true) => "Written",
            (_, false) => "Read",
        };
        let usage = if used.holds_grid { ", with INDIRECT_BUFFER usage" } else { "" };
        let device = if used.takes_offset { "" } else { " and of the device's alignment" };
        format!(
            "{access}{usage}. {} bytes ({} of {}), from a multiple of {}{device}.",
            buffer.size(),
            buffer.len,
            buffer.element_size,
            used.alignment
        )
    });
    let memories = plans.interface.memories.iter().enumerate().map(|(index, memory)| {
        let kept = match memory.as_str() {
            SCRATCH => "It also has INDIRECT_BUFFER usage, and may hold garbage. Each run in flight needs its own",
            _ if plans.plans.iter().any(|plan| plan.has_grid_in(index)) => {
                "It also has INDIRECT_BUFFER usage. Leave its contents to the plan"
            }
            _ => "Leave its contents to the plan",
        };
        format!("{}_{memory}_size() bytes, from a multiple of 256.\n    // {kept}.", plans.name)
    });
    let members = buffers.chain(memories).zip(range_names(plans));
    let member = |(about, name)| format!("    // {about}\n    VkDescriptorBufferInfo {name};");
    Vec::from_iter(members.map(member)).join("\n")
}

pub(super) fn range_copies(plans: &Plans) -> String {
    let copy = |(index, name)| format!("    bindings->ranges[{index}] = buffers->{name};");
    Vec::from_iter(range_names(plans).enumerate().map(copy)).join("\n")
}

pub(super) fn record_function(plans: &Plans, routine: &Routine) -> String {
    match routine.name.as_str() {
        MAIN => format!("{}_record", plans.name),
        name => format!("{}_record_{name}", plans.name),
    }
}

/// A function for the size of each memory, and one that records each routine.
#[derive(Default)]
pub(super) struct Functions {
    pub sizes: String,
    pub records: String,
    pub definitions: String,
}

impl Functions {
    pub fn of(plans: &Plans) -> Self {
        let (name, interface, mut all) = (&plans.name, &plans.interface, Self::default());
        all.sizes += "// The bytes that the chosen plan needs for a member of its buffers. At 0, that needs no buffer.\n";
        for (range, memory) in (interface.buffers.len()..).zip(&interface.memories) {
            let head =
                format!("static inline VkDeviceSize {name}_{memory}_size(const {name}_plan *plan)");
            all.sizes += &format!("{head};\n");
            all.define(&head, &format!("plan && plan->chosen ? plan->chosen->sizes[{range}] : 0"));
        }
        for (index, routine) in interface.routines.iter().enumerate() {
            let steps = plans.plans.iter().flat_map(|plan| &plan.routines[index]);
            let takes_params =
                steps.filter_map(|step| step.dispatch()).any(|it| !it.params.is_empty());
            // A main routine has them even if its kernels ignore them, so that its callers can rely on it.
            let takes_params = takes_params || (routine.name == MAIN && interface.params_size > 0);
            let (declared, passed) = match takes_params {
                true => (
                    ", const void *params, size_t params_size",
                    format!("params, params_size, {}", interface.params_size),
                ),
                false => ("", "NULL, 0, 0".to_owned()),
            };
            let head = format!(
                "static inline VkResult {}(\n    {name}_bindings *bindings, VkCommandBuffer commands{declared})",
                record_function(plans, routine)
            );
            if routine.is_setup {
                all.records += "// Set-up: it must have run before the routines below.\n";
            }
            if takes_params {
                all.records += &format!(
                    "// The parameters take {} bytes, and are copied.\n",
                    interface.params_size
                );
            }
            all.records += &format!("{head};\n");
            all.define(
                &head,
                &format!("{name}_impl_record(bindings, commands, {index}, {passed})"),
            );
        }
        all
    }

    fn define(&mut self, head: &str, returned: &str) {
        self.definitions += &format!("\n{head} {{\n    return {returned};\n}}\n");
    }
}
