//! `NAME.json`, as `docs/plan-format.md` describes it.

use serde_json::{Value, json};

use crate::plan::{Barrier, Binding, Dispatch, Grid, Needs, Place, Plan, Plans, Step};

/// Raise it for any change that a reader of the last version would misread, or must not ignore.
const VERSION: u32 = 1;
/// A value that takes more is spread over several lines.
const LINE_WIDTH: usize = 100;

pub(crate) fn of(plans: &Plans) -> String {
    let interface = &plans.interface;
    let buffers = interface.buffers.iter().zip(&plans.uses).map(|(buffer, used)| {
        json!({
            "name": buffer.name,
            "size": buffer.size(),
            "element_size": buffer.element_size,
            "reads": used.reads,
            "writes": used.writes,
            "indirect": used.holds_grid,
            "uniform": buffer.is_uniform,
            "offset_alignment": used.takes_offset.then_some(used.alignment),
        })
    });
    let kernels = plans.kernels.iter().enumerate().map(|(index, kernel)| {
        json!({
            "name": kernel.name,
            "file": kernel_file(plans, index),
            "push_size": kernel.push_size,
            "workgroup_size": kernel.workgroup_size,
        })
    });
    let routines =
        interface.routines.iter().map(|it| json!({"name": it.name, "setup": it.is_setup}));
    let whole = json!({
        "format": "vkprim-plan",
        "version": VERSION,
        "generator": concat!("vkprim ", env!("CARGO_PKG_VERSION")),
        "name": plans.name,
        "params_size": interface.params_size,
        "buffers": Value::from_iter(buffers),
        "routines": Value::from_iter(routines),
        "kernels": Value::from_iter(kernels),
        "plans": Value::from_iter(plans.plans.iter().map(|plan| Writer { plans, plan }.plan())),
    });
    printed(&whole, "") + "\n"
}

pub(crate) fn kernel_file(plans: &Plans, kernel: usize) -> String {
    format!("{}.{kernel}.{}.spv", plans.name, plans.kernels[kernel].name)
}

struct Writer<'a> {
    plans: &'a Plans,
    plan: &'a Plan,
}

impl Writer<'_> {
    fn plan(&self) -> Value {
        let (plan, interface) = (self.plan, &self.plans.interface);
        let parts = plan.parts.iter().enumerate().map(|(index, part)| {
            let own = Place::Part(index);
            let is_grid =
                |it: &Dispatch| matches!(it.grid, Grid::Indirect { place, .. } if place == own);
            json!({
                "name": self.name_of(own),
                "memory": interface.memories[part.memory],
                "size": part.size,
                "indirect": plan.dispatches().any(is_grid),
            })
        });
        let steps = interface.routines.iter().zip(&plan.routines).map(|(routine, steps)| {
            (routine.name.clone(), Value::from_iter(steps.iter().map(|step| self.step(step))))
        });
        json!({
            "class": plan.class.name(),
            "needs": needs(plan.class.vendor_id(), &plan.needs),
            "parts": Value::from_iter(parts),
            "steps": Value::from_iter(steps),
        })
    }

    fn step(&self, step: &Step) -> Value {
        let dispatch = match step {
            Step::Barrier(Barrier::Compute) => return json!({"barrier": "compute"}),
            Step::Barrier(Barrier::Indirect) => return json!({"barrier": "indirect"}),
            Step::Dispatch(dispatch) => dispatch,
        };
        let params = dispatch.params.iter().map(|it| {
            json!({"push_offset": it.push_offset, "params_offset": it.params_offset, "size": it.size})
        });
        let mut step = json!({
            "kernel": dispatch.kernel,
            "bindings": Value::from_iter(dispatch.bindings.iter().map(|it| self.binding(it))),
            "push": dispatch.push,
            "params": Value::from_iter(params),
        });
        match dispatch.grid {
            Grid::Direct(counts) => step["workgroups"] = json!(counts),
            Grid::Indirect { place, offset } => {
                step["indirect"] = json!({"buffer": self.name_of(place), "offset": offset});
            }
        }
        step
    }

    fn binding(&self, binding: &Binding) -> Value {
        let mut value = json!({
            "binding": binding.index,
            "buffer": self.name_of(binding.place),
            "writes": binding.writes,
        });
        if matches!(binding.place, Place::Buffer(it) if self.plans.interface.buffers[it].is_uniform)
        {
            value["uniform"] = json!(true);
        }
        if let Some(start) = binding.start {
            value["start"] = json!({"push_offset": start.push_offset, "stride": start.stride});
        }
        value
    }

    /// A part's has a dot, which no buffer's can.
    fn name_of(&self, place: Place) -> String {
        let interface = &self.plans.interface;
        match place {
            Place::Buffer(buffer) => interface.buffers[buffer].name.clone(),
            Place::Part(part) => {
                format!("{}.{part}", interface.memories[self.plan.parts[part].memory])
            }
        }
    }
}

fn needs(vendor_id: Option<u32>, needs: &Needs) -> Value {
    json!({
        "vendor_id": vendor_id,
        "invocations": needs.invocations,
        "workgroup_size": needs.workgroup_size,
        "shared_bytes": needs.shared_bytes,
        "binding_bytes": needs.binding_bytes,
        "storage_buffers": needs.storage_buffers,
        "subgroup_operations": needs.subgroup_operations,
        "subgroup_sizes": needs.subgroup_sizes,
        "features": needs.features,
        "long_loops": needs.long_loops,
    })
}

/// Short values and lists of numbers take one line, where serde_json would give each number its own.
fn printed(value: &Value, indent: &str) -> String {
    let (compact, deeper) = (value.to_string(), format!("{indent} "));
    let is_long = indent.len() + compact.len() > LINE_WIDTH;
    let ([open, close], lines) = match value {
        Value::Array(items) if is_long && !items.iter().all(Value::is_number) => {
            (["[", "]"], Vec::from_iter(items.iter().map(|item| printed(item, &deeper))))
        }
        Value::Object(members) if is_long => {
            let member = |(name, value): (&String, _)| {
                format!("{}: {}", json!(name), printed(value, &deeper))
            };
            (["{", "}"], members.iter().map(member).collect())
        }
        _ => return compact,
    };
    format!("{open}\n{deeper}{}\n{indent}{close}", lines.join(&format!(",\n{deeper}")))
}
