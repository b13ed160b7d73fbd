//! A chain of commands as plain data, for `vkprim-export`. None of it is a stable API.

use ash::vk::Handle;

use super::args::Resource;
use super::barrier::Access;
use super::command::{Command, Dispatch, Workgroups};
use super::recorder::Recorder;
use super::recording::Recording;
pub use crate::device::Detached;
use crate::device::{
    Binding, Bytes, Device, Error, Lease, PARAMS_BINDING, PLACES_BINDING, PlaceWord,
    RawCommandBuffer, Result, ensure,
};

/// One command.
#[derive(Clone, Debug, PartialEq)]
pub enum Captured {
    /// A kernel with its arguments.
    Dispatch(CapturedDispatch),
    /// The accesses before it, and those after.
    Barrier(Access, Access),
}

/// A kernel with its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct CapturedDispatch {
    /// The kernel's name.
    pub name: &'static str,
    /// What a driver would be given to compile.
    pub spirv: Vec<u32>,
    /// The ids and bits of its specialization constants.
    pub constants: Vec<(u32, u32)>,
    /// Its push constants.
    pub push: Vec<u32>,
    /// Its storage buffers.
    pub bindings: Vec<CapturedBinding>,
    /// An operator's `Params`, where push constants have no room for them.
    pub params: Option<CapturedUniform>,
    /// Where its views lie, if it has any.
    pub places: Option<CapturedUniform>,
    /// Its workgroups.
    pub grid: CapturedGrid,
}

/// A uniform buffer that the recorder fills.
#[derive(Clone, Debug, PartialEq)]
pub struct CapturedUniform {
    /// Its number in set 0.
    pub index: u32,
    /// Its contents.
    pub words: Vec<u32>,
}

/// A storage buffer of a dispatch.
#[derive(Clone, Debug, PartialEq)]
pub struct CapturedBinding {
    /// Its number in set 0.
    pub index: u32,
    /// What is bound, with the bytes before the slice that align it.
    pub range: CapturedRange,
    /// Whether the kernel may read it.
    pub reads: bool,
    /// Whether the kernel may write it.
    pub writes: bool,
    /// As [`Binding::start_index`], unless the slice is a view.
    pub start: Option<(u32, u32)>,
}

/// The workgroups of a dispatch.
#[derive(Clone, Debug, PartialEq)]
pub enum CapturedGrid {
    /// Along x, y and z.
    Direct([u32; 3]),
    /// Where those three numbers lie.
    Indirect(CapturedRange),
}

/// Bytes of a buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct CapturedRange {
    /// The buffer's handle.
    pub buffer: u64,
    /// The bytes.
    pub bytes: std::ops::Range<u64>,
}

/// A slice of a buffer that does not exist. Its lease keeps every real device from taking it.
pub fn stand_in(handle: u64, size: u64) -> Bytes {
    let mut slice = Bytes::default();
    (slice.buffer, slice.size, slice.lease) = (Handle::from_raw(handle), size, Some(Lease::new()));
    slice
}

/// The commands that `steps` record for a [`Detached`] device, and what they return.
pub fn capture<T>(
    device: &Device,
    steps: impl FnOnce(&mut Recorder) -> Result<T>,
) -> Result<(Vec<Captured>, T)> {
    ensure!(device.core.is_detached, InvalidArgument, "only a detached device can be captured");
    let (mut recording, mut commands) = (Recording::new(device), Vec::new());
    let mut observer = |command: &Command| commands.extend(captured(command));
    // SAFETY: the recorder of such a device touches no command buffer.
    let mut rec = unsafe { Recorder::new(device, RawCommandBuffer::from_raw(0), &mut recording) };
    rec.observer = Some(&mut observer);
    let returned = steps(&mut rec)?;
    Ok((commands.into_iter().collect::<Result<_>>()?, returned))
}

fn captured(command: &Command) -> Option<Result<Captured>> {
    match *command {
        Command::Dispatch(ref dispatch) => Some(captured_dispatch(dispatch)),
        Command::Barrier(before, after) | Command::AddedBarrier(before, after) => {
            Some(Ok(Captured::Barrier(before, after)))
        }
        Command::BeginLabel(_) | Command::EndLabel => None,
    }
}

fn captured_dispatch(dispatch: &Dispatch) -> Result<Captured> {
    let code = &dispatch.pipeline.code;
    let [params, places] = [PARAMS_BINDING, PLACES_BINDING].map(|wanted| {
        let (index, bytes) = dispatch.uniforms.iter().find(|uniform| uniform.0 == wanted)?;
        Some(CapturedUniform { index: *index, words: bytemuck::pod_collect_to_vec(bytes) })
    });
    // A view's start index counts its elements, without the gaps, so it cannot take an offset.
    let is_view = |index| places.as_ref().is_some_and(|it| it.words[PlaceWord::Gap.at(index)] != 0);
    let is_uniform = |binding: &&Binding| [PARAMS_BINDING, PLACES_BINDING].contains(&binding.index);
    let binding = |&Binding { index, name, reads, writes, start, .. }: &Binding| {
        let Some(Resource::Buffer { slice, lead }) = dispatch.args.resources.get(index as usize)
        else {
            return Err(Error::InvalidArgument(format!(
                "kernel {} binds the image {name}, and a plan holds only buffers",
                code.name
            )));
        };
        let bytes = slice.offset - lead..slice.byte_range().end;
        let range = CapturedRange { buffer: slice.buffer.as_raw(), bytes };
        Ok(CapturedBinding {
            index,
            range,
            reads,
            writes,
            start: start.filter(|_| !is_view(index)),
        })
    };
    Ok(Captured::Dispatch(CapturedDispatch {
        name: code.name,
        spirv: code.module().into_owned(),
        constants: code.constants.clone(),
        push: bytemuck::pod_collect_to_vec(&dispatch.args.push[..code.push_size as usize]),
        bindings: code
            .bindings
            .iter()
            .filter(|it| !is_uniform(it))
            .map(binding)
            .collect::<Result<_>>()?,
        params,
        places,
        grid: match dispatch.workgroups {
            Workgroups::Direct(counts) => CapturedGrid::Direct(counts),
            Workgroups::Indirect(grid) => CapturedGrid::Indirect(CapturedRange {
                buffer: grid.buffer.as_raw(),
                bytes: grid.byte_range(),
            }),
        },
    }))
}
