//! A chain of commands as plain data, for `vkprim-export`. None of it is a stable API.

use ash::vk::Handle;

use super::args::Resource;
use super::barrier::Access;
use super::command::{Command, Dispatch, Workgroups};
use super::recorder::Recorder;
use super::recording::Recording;
pub use crate::device::Detached;
use crate::device::{Binding, Device, Error, RawCommandBuffer, Result, ensure};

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
    /// Its workgroups.
    pub grid: CapturedGrid,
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
    /// As [`Binding::start_index`].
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
        Ok(CapturedBinding { index, range, reads, writes, start })
    };
    Ok(Captured::Dispatch(CapturedDispatch {
        name: code.name,
        spirv: code.module().into_owned(),
        constants: code.constants.clone(),
        push: bytemuck::pod_collect_to_vec(&dispatch.args.push[..code.push_size as usize]),
        bindings: code.bindings.iter().map(binding).collect::<Result<_>>()?,
        grid: match dispatch.workgroups {
            Workgroups::Direct(counts) => CapturedGrid::Direct(counts),
            Workgroups::Indirect(grid) => CapturedGrid::Indirect(CapturedRange {
                buffer: grid.buffer.as_raw(),
                bytes: grid.byte_range(),
            }),
        },
    }))
}
