//! Turns one class's captured commands into a plan: frozen kernels, on buffers that are bound whole.

use vkprim::capture::{Captured, CapturedBinding, CapturedDispatch, CapturedGrid};
use vkprim::{Error, Result};

use crate::barriers::{barrier_for, with_missing_barriers};
use crate::capture::Capture;
use crate::class::Class;
use crate::names::tamed;
use crate::params::{is_in_uniform_block, joined, not_passed_on, pushed_words};
use crate::parts::Parts;
use crate::plan::{Binding, Dispatch, Grid, Kernel, Needs, ParamsCopy, Place, Plan, Start, Step};
use crate::spirv::Module;

/// `marked` is the capture with markers for the parameters, if there are any. New kernels are added
/// to `kernels`.
pub(crate) fn lower(
    class: Class,
    capture: &mut Capture,
    marked: Option<&Capture>,
    kernels: &mut Vec<Kernel>,
) -> Result<Plan> {
    let params_buffer = add_params_buffer(capture, marked)?;
    let (capture, params_size) = (&*capture, capture.interface.params_size);
    let (parts, needs) = (Parts::of(capture)?, Needs::default());
    let mut lowering = Lowering { parts, kernels, needs };
    let mut routines = Vec::new();
    for (commands, marked) in capture.commands.iter().zip(&marked.unwrap_or(capture).commands) {
        let mut steps = Vec::new();
        for (command, marked) in commands.iter().zip(marked) {
            let pushed = pushed_words(command, marked, params_size)?;
            steps.push(match command {
                Captured::Dispatch(dispatch) => {
                    let in_buffer =
                        params_buffer.filter(|_| command_has_params_block(command, marked));
                    Step::Dispatch(lowering.dispatch(dispatch, pushed, in_buffer)?)
                }
                Captured::Barrier(before, after) => Step::Barrier(barrier_for(*before, *after)?),
            });
        }
        routines.push(with_missing_barriers(steps));
    }

    let (mut needs, limits) = (lowering.needs, capture.device().limits());
    if needs.binding_bytes > u32::MAX.into() {
        return Err(Error::LimitExceeded(format!(
            "the plan would bind {} bytes at once, which no device can; use a smaller max_len, or \
             scratch that operations do not share",
            needs.binding_bytes
        )));
    }
    // A driver may pad shared memory. The library leaves room for that within the class's limit.
    needs.shared_bytes = needs.shared_bytes.max(limits.shared_bytes);
    needs.long_loops = limits.loop_budget.is_none();
    needs.subgroup_sizes = (needs.subgroup_operations != 0 && !limits.emulated_subgroups)
        .then_some([limits.min_lanes, limits.max_lanes]);
    Ok(Plan { class, needs, parts: lowering.parts.packed(), routines })
}

/// Checks that both captures have one shape, and adds a buffer for the parameters if any kernel takes
/// them as a uniform block.
fn add_params_buffer(capture: &mut Capture, marked: Option<&Capture>) -> Result<Option<Place>> {
    let Some(marked) = marked else { return Ok(None) };
    let lens = |capture: &Capture| Vec::from_iter(capture.commands.iter().map(Vec::len));
    if capture.interface != marked.interface || lens(capture) != lens(marked) {
        return Err(not_passed_on());
    }
    let mut block_words = None;
    for command in marked.commands.iter().flatten() {
        if let Captured::Dispatch(dispatch) = command
            && is_in_uniform_block(dispatch, marked.interface.params_size)?
        {
            block_words = dispatch.params.as_ref().map(|block| block.words.len() as u64);
        }
    }
    let Some(words) = block_words else { return Ok(None) };
    capture.add_params_buffer(4 * words)?;
    Ok(Some(Place::Buffer(capture.interface.buffers.len() - 1)))
}

fn command_has_params_block(zeros: &Captured, marked: &Captured) -> bool {
    matches!((zeros, marked), (Captured::Dispatch(a), Captured::Dispatch(b)) if a.params != b.params)
}

struct Lowering<'a> {
    parts: Parts<'a>,
    kernels: &'a mut Vec<Kernel>,
    needs: Needs,
}

impl Lowering<'_> {
    /// `pushed` are the parameters among its push constants, and `params_buffer` is for those in its
    /// uniform block.
    fn dispatch(
        &mut self,
        captured: &CapturedDispatch,
        mut pushed: Vec<ParamsCopy>,
        params_buffer: Option<Place>,
    ) -> Result<Dispatch> {
        let unfit = |why| Error::Unsupported(format!("kernel {}: {why}", captured.name));
        let mut module = Module::frozen(&captured.spirv, &captured.constants).map_err(unfit)?;
        pushed.retain(|word| module.may_read_push_constant(word.push_offset));
        let mut push = captured.push.clone();
        push.resize(module.pad_push_constants(push.len()), 0);

        let mut bindings = Vec::new();
        for binding in &captured.bindings {
            let (place, offset) = self.parts.locate(&binding.range)?;
            bindings.push(
                bound_whole(binding, (place, offset), &mut module, &mut push).map_err(unfit)?,
            );
            self.needs.binding_bytes = self.needs.binding_bytes.max(self.parts.size_of(place));
        }
        // Godot takes a buffer's first binding for its only use, and would miss a write.
        for binding in &bindings {
            if bindings.iter().any(|other| other.place == binding.place && other.writes) {
                module.make_writable(binding.index);
            }
        }
        self.needs.storage_buffers = self.needs.storage_buffers.max(bindings.len() as u32);
        let mut binding_bits = [bindings.iter().map(|binding| 1 << binding.index).sum(), 0];

        let fixed_params = captured.params.as_ref().filter(|_| params_buffer.is_none());
        for block in captured.places.iter().chain(fixed_params) {
            module.fix_uniform_block(block.index, &block.words).map_err(unfit)?;
        }
        if let Some((block, place)) = captured.params.as_ref().zip(params_buffer) {
            bindings.push(Binding {
                index: block.index,
                place,
                reads: true,
                writes: false,
                start: None,
            });
            binding_bits[1] = 1 << block.index;
        }

        let grid = match &captured.grid {
            CapturedGrid::Direct(counts) => Grid::Direct(*counts),
            CapturedGrid::Indirect(range) => {
                let (place, offset) = self.parts.locate(range)?;
                Grid::Indirect { place, offset }
            }
        };
        module.add_needs(&mut self.needs).map_err(unfit)?;
        let kernel = self.shared(Kernel {
            name: tamed(captured.name),
            workgroup_size: module.workgroup_size,
            spirv: module.words(),
            push_size: 4 * push.len() as u32,
            bindings: binding_bits,
        });
        Ok(Dispatch { kernel, bindings, push, params: joined(&pushed), grid })
    }

    /// The number of the kernel that equals this one, in any class.
    fn shared(&mut self, kernel: Kernel) -> usize {
        self.kernels.iter().position(|known| *known == kernel).unwrap_or_else(|| {
            self.kernels.push(kernel);
            self.kernels.len() - 1
        })
    }
}

/// The binding of all of `place`, where the library bound it from `offset`. That goes into the push
/// constants if they have a word for it, and otherwise into the module.
fn bound_whole(
    binding: &CapturedBinding,
    (place, offset): (Place, u64),
    module: &mut Module,
    push: &mut [u32],
) -> Result<Binding, String> {
    let start = binding.start.map(|(push_offset, stride)| Start { push_offset, stride });
    // A kernel that reads none of its push constants has lost them.
    let start = start.filter(|_| !push.is_empty());
    match start {
        Some(Start { push_offset, stride }) if offset.is_multiple_of(stride.into()) => {
            push[push_offset as usize / 4] += (offset / u64::from(stride)) as u32;
        }
        _ if offset > 0 => module.move_block(binding.index, offset)?,
        _ => {}
    }
    let start = start.filter(|_| matches!(place, Place::Buffer(_)));
    Ok(Binding { index: binding.index, place, reads: binding.reads, writes: binding.writes, start })
}
