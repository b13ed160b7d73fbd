//! A recorded chain as data, for the test suite's barrier checker.

use std::ops::Range;

use ash::vk::Handle;

use crate::device::ImageView;
use crate::record::{Access, Command, Resource};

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
    /// A barrier that was missing, and that the job added.
    AddedBarrier(Access, Access),
}

/// A range that a dispatch may access.
#[derive(Clone, Debug)]
pub struct Touch {
    /// The binding's name.
    pub name: &'static str,
    /// The buffer's handle, or the image's.
    pub buffer: u64,
    /// The bytes of the buffer, or the mip levels of the image.
    pub range: Range<u64>,
    /// How they are accessed.
    pub access: Access,
}

impl Step {
    pub(super) fn of(command: &Command) -> Option<Self> {
        match command {
            Command::Dispatch(dispatch) => Some(Self::Dispatch {
                kernel: dispatch.pipeline.code.name,
                touches: dispatch.accesses().filter_map(Touch::of).collect(),
            }),
            Command::Barrier(before, after) => Some(Self::Barrier(*before, *after)),
            Command::AddedBarrier(before, after) => Some(Self::AddedBarrier(*before, *after)),
            Command::BeginLabel(_) | Command::EndLabel => None,
        }
    }
}

impl Touch {
    fn of((name, resource, access): (&'static str, Resource, Access)) -> Option<Self> {
        let (buffer, range) = match resource {
            Resource::Buffer { slice, .. } => (slice.buffer.as_raw(), slice.byte_range()),
            Resource::Image(ImageView { levels: Some(levels), .. }) => {
                (levels.image.get(), levels.first.into()..levels.end.into())
            }
            Resource::Image(raw) => (raw.view.as_raw(), 0..1),
            Resource::None => return None,
        };
        Some(Self { name, buffer, range, access })
    }
}
