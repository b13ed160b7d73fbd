//! A header's data: its kernels, and the steps of each class. `plan.h` declares the rows' types.

use std::fmt::Display;

use super::interface::{range_names, record_function};
use crate::plan::{Barrier, Dispatch, Grid, Place, Plan, Plans, Step};

/// What a plan's own memory must start at a multiple of, besides the device's alignment.
const MEMORY_ALIGNMENT: u64 = 16;
const WORDS_PER_LINE: usize = 24;

/// The sizes of the header's arrays. None may be 0.
pub(super) fn counts(plans: &Plans) -> String {
    let most = |count: fn(&Plan) -> usize| plans.plans.iter().map(count).max().unwrap_or(0).max(1);
    let counts = [
        ("kernel_count", plans.kernels.len()),
        ("class_count", plans.plans.len()),
        ("range_count", range_names(plans).count()),
        ("routine_count", plans.interface.routines.len()),
        ("most_steps", most(|plan| plan.routines.iter().map(Vec::len).sum())),
        ("most_descriptors", most(|plan| plan.dispatches().map(|it| it.bindings.len()).sum())),
    ];
    counts.map(|(what, count)| format!("    {}_impl_{what} = {count}", plans.name)).join(",\n")
}

pub(super) fn all(plans: &Plans) -> String {
    let (name, mut rows) = (&plans.name, Rows::default());
    let classes = Vec::from_iter(plans.plans.iter().map(|plan| rows.class(plans, plan)));
    let setups = plans.interface.routines.iter().map(|routine| match routine.is_setup {
        true => format!("\"{}\"", record_function(plans, routine)),
        false => "NULL".to_owned(),
    });
    // C has no empty arrays.
    rows.bindings.push("{0, 0, 0, 0, 0, 0}".into());
    rows.copies.push("{0, 0, 0}".into());
    rows.words.push(0);

    let table = |ty: &str, table: &str, rows: &[String]| {
        format!(
            "static const {name}_impl_{ty} {name}_impl_{table}[] = {{\n    {},\n}};\n",
            rows.join(",\n    ")
        )
    };
    let mut text = String::new();
    let mut kernels = Vec::new();
    for (index, kernel) in plans.kernels.iter().enumerate() {
        let code = format!("{name}_impl_code_{index}");
        text += &format!("// {}\n{}", kernel.name, words(&code, &kernel.spirv));
        let [storage, uniform] = kernel.bindings;
        kernels.push(format!(
            "{{{code}, sizeof {code}, {}, {storage:#x}, {uniform:#x}}}",
            kernel.push_size
        ));
    }
    let tables = [
        table("kernel", "kernels", &kernels),
        table("range", "ranges", &ranges(plans)),
        table("binding", "bindings", &rows.bindings),
        words(&format!("{name}_impl_words"), &rows.words),
        table("copy", "copies", &rows.copies),
        table("step", "steps", &rows.steps),
        table("class", "classes", &classes),
        format!("static const char *const {name}_impl_setups[] = {};\n", braced(setups)),
    ];
    text + &tables.concat()
}

/// In decimal, which takes half the room of hexadecimal for SPIR-V's small numbers.
fn words(name: &str, words: &[u32]) -> String {
    // Without its suffix, a number past the range of `int` would be narrowed, which C++ warns of.
    let number =
        |&word: &u32| if word > i32::MAX as u32 { format!("{word}u,") } else { format!("{word},") };
    let lines =
        words.chunks(WORDS_PER_LINE).map(|line| String::from_iter(line.iter().map(number)) + "\n");
    format!("static const uint32_t {name}[] = {{\n{}}};\n", String::from_iter(lines))
}

fn ranges(plans: &Plans) -> Vec<String> {
    let buffers = plans.interface.buffers.iter().zip(&plans.uses).map(|(buffer, used)| {
        [0, buffer.is_uniform.into(), used.writes.into(), used.takes_offset.into(), used.alignment]
    });
    let all =
        range_names(plans).zip(buffers.chain(std::iter::repeat([1, 0, 1, 0, MEMORY_ALIGNMENT])));
    all.map(|(name, numbers)| format!("{{\"{name}\", {}}}", listed(numbers))).collect()
}

/// The tables that all classes add to.
#[derive(Default)]
struct Rows {
    bindings: Vec<String>,
    words: Vec<u32>,
    copies: Vec<String>,
    steps: Vec<String>,
}

impl Rows {
    /// Adds a class's steps, and gives its own row.
    fn class(&mut self, plans: &Plans, plan: &Plan) -> String {
        let mut first_steps = vec![self.steps.len()];
        for routine in &plan.routines {
            routine.iter().for_each(|step| self.step(plans, plan, step));
            first_steps.push(self.steps.len());
        }
        let buffers = plans.interface.buffers.iter().map(|buffer| buffer.size());
        let memories = (0..plans.interface.memories.len()).map(|memory| plan.memory_size(memory));
        let needs = &plan.needs;
        format!(
            "{{\"{}\", {:#x}, {}, {}, {}, {}u, {}, {:#x}, {}, {}, \"{}\",\n     {}, {}}}",
            plan.class,
            plan.class.vendor_id().unwrap_or(0),
            needs.invocations,
            braced(needs.workgroup_size),
            needs.shared_bytes,
            needs.binding_bytes,
            needs.storage_buffers,
            needs.subgroup_operations,
            listed(needs.subgroup_sizes.unwrap_or_default()),
            u32::from(needs.long_loops),
            Vec::from_iter(needs.features.iter().copied()).join(" "),
            braced(buffers.chain(memories)),
            braced(first_steps),
        )
    }

    fn step(&mut self, plans: &Plans, plan: &Plan, step: &Step) {
        let (action, places, workgroups, grid) = match step {
            Step::Barrier(Barrier::Compute) => ("compute_barrier", [0; 6], [0; 3], [0; 2]),
            Step::Barrier(Barrier::Indirect) => ("indirect_barrier", [0; 6], [0; 3], [0; 2]),
            Step::Dispatch(dispatch) => {
                let places = self.arguments(plans, plan, dispatch);
                match dispatch.grid {
                    Grid::Direct(counts) => ("dispatch", places, counts, [0; 2]),
                    Grid::Indirect { place, offset } => {
                        let [range, start, _] = locate(plans, plan, place);
                        ("dispatch_indirect", places, [0; 3], [range, start + offset])
                    }
                }
            }
        };
        let (places, workgroups, grid) = (listed(places), braced(workgroups), listed(grid));
        self.steps
            .push(format!("{{{}_impl_{action}, {places}, {workgroups}, {grid}}}", plans.name));
    }

    /// Adds a dispatch's arguments, and gives its kernel and their places.
    fn arguments(&mut self, plans: &Plans, plan: &Plan, dispatch: &Dispatch) -> [usize; 6] {
        let places = [
            dispatch.kernel,
            self.bindings.len(),
            dispatch.bindings.len(),
            self.words.len(),
            self.copies.len(),
            dispatch.params.len(),
        ];
        for binding in &dispatch.bindings {
            let start = binding.start.map_or([0; 2], |start| [start.push_offset / 4, start.stride]);
            let bound = listed(locate(plans, plan, binding.place));
            self.bindings.push(format!("{{{}, {bound}, {}}}", binding.index, listed(start)));
        }
        self.words.extend(&dispatch.push);
        let copies = dispatch.params.iter();
        self.copies.extend(copies.map(|it| braced([it.push_offset, it.params_offset, it.size])));
        places
    }
}

/// The member of `NAME_buffers` that holds a place, and its offset and size there.
fn locate(plans: &Plans, plan: &Plan, place: Place) -> [u64; 3] {
    let buffers = &plans.interface.buffers;
    match place {
        Place::Buffer(buffer) => [buffer as u64, 0, buffers[buffer].size()],
        Place::Part(part) => {
            let part = &plan.parts[part];
            [(buffers.len() + part.memory) as u64, part.offset, part.size]
        }
    }
}

fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

fn braced(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("{{{}}}", listed(items))
}
