//! A recorded chain as data, for the test suite's barrier checker.

use std::ops::Range;

use ash::vk::Handle;

use crate::record::args::Resource;
use crate::record::command::{Command, Workgroups};
use crate::{Access, Bytes};

/// One recorded command.
#[derive(Clone, Debug)]
pub enum Step {
    /// A dispatch, with the reflected accesses of its bindings and of an indirect grid.
    Dispatch {
        /// The kernel's name.
        kernel: &'static str,
        /// What it may touch.
        touches: Vec<Touch>,
    },
    /// A barrier: the accesses before, and after.
    Barrier(Access, Access),
}

/// A range that a dispatch may access.
#[derive(Clone, Debug)]
pub struct Touch {
    /// The binding's name.
    pub name: &'static str,
    /// The buffer's handle, or an image view's.
    pub buffer: u64,
    /// The bytes of the buffer. A view counts as one byte.
    pub range: Range<u64>,
    /// How they are accessed.
    pub access: Access,
}

impl Step {
    pub(super) fn of(command: &Command) -> Option<Self> {
        let dispatch = match command {
            Command::Dispatch(dispatch) => dispatch,
            Command::Barrier(before, after) => return Some(Self::Barrier(*before, *after)),
            Command::BeginLabel(_) | Command::EndLabel => return None,
        };
        let touch = |name, slice: Bytes, access| Touch {
            name,
            buffer: slice.buffer.as_raw(),
            range: slice.byte_range(),
            access,
        };
        let mut touches = Vec::new();
        for binding in &dispatch.pipeline.code.bindings {
            let read = if binding.reads { Access::COMPUTE_READ } else { Access::NONE };
            let write = if binding.writes { Access::COMPUTE_WRITE } else { Access::NONE };
            let (name, access) = (binding.name, read | write);
            match dispatch.args.resources.get(binding.index as usize) {
                Some(Resource::Buffer { slice, .. }) => touches.push(touch(name, *slice, access)),
                Some(Resource::Image(image)) => {
                    touches.push(Touch { name, buffer: image.view.as_raw(), range: 0..1, access });
                }
                _ => {}
            }
        }
        if let Workgroups::Indirect(grid) = dispatch.workgroups {
            touches.push(touch("the grid", grid.bytes(), Access::INDIRECT_READ));
        }
        Some(Self::Dispatch { kernel: dispatch.pipeline.code.name, touches })
    }
}
