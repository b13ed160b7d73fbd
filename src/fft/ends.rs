//! What a description fuses into its first and its last pass, and what each call needs for that.

use super::custom::{Given, Load, Store};
use super::kernels::fft_pass;
use super::plan::{AXES, Extents, Held};
use super::real::Real;
use crate::device::{Bytes, Error, Result, ensure};
use crate::record::Kernel;
use crate::tile::{Call, CustomKernels, Operator};
use crate::types::{Storage, TexelFormat};

/// The part of a description that transforms and convolutions share.
#[derive(Clone, Debug)]
pub(crate) struct Ends {
    /// The size of a real number as it is computed, and how arrays store one.
    pub real_bytes: u64,
    pub storage: Storage,
    /// At most one, once the description is checked.
    operators: Vec<Custom>,
    pub image_format: Option<TexelFormat<f32>>,
    /// The weights, and the bytes of each.
    pub window: Option<(Bytes, u64)>,
}

#[derive(Clone, Copy, Debug)]
struct Custom {
    kernels: CustomKernels,
    /// The bytes of the input's elements if it loads, and of the output's if it stores.
    element_bytes: [Option<u64>; 2],
}

impl Ends {
    pub fn of<T: Real>() -> Self {
        Self {
            real_bytes: size_of::<T::Computed>() as u64,
            storage: T::STORAGE,
            operators: Vec::new(),
            image_format: None,
            window: None,
        }
    }

    pub fn add_operator<I, O, L: Load<I>, S: Store<O>, P>(&mut self, operator: Operator<L, S, P>) {
        let exists = operator.kernels.loaded.map_or([L::EXISTS, S::EXISTS], |it| it.ends());
        let bytes = CustomKernels::element_bytes::<L::Input, S::Output>(Some(operator.kernels));
        let element_bytes = [0, 1].map(|end| exists[end].then_some(bytes[end] as u64));
        self.operators.push(Custom { kernels: operator.kernels, element_bytes });
    }

    pub fn operator(&self) -> Option<CustomKernels> {
        self.operators.first().map(|custom| custom.kernels)
    }

    /// How an array that no operator has is held.
    pub fn stored(&self) -> Held {
        if self.storage == Storage::Whole { Held::AsTheyAre } else { Held::AsHalves }
    }

    /// How the input and the output are held.
    pub fn held(&self) -> Result<[Held; 2]> {
        ensure!(
            self.operators.len() <= 1,
            InvalidArgument,
            "custom() was called twice; put the load and the store in one operator"
        );
        let by_operator = self.operators.first().map_or([None; 2], |custom| custom.element_bytes);
        let held = |element_bytes| Held::ByOperator { element_bytes };
        Ok(by_operator.map(|bytes| bytes.map_or(self.stored(), held)))
    }

    /// The strides of the window, if there is one. It spans the `axes` of `shape`, in C order.
    pub fn window_strides(&self, shape: Extents, axes: &[usize]) -> Result<Option<Extents>> {
        let Some((weights, bytes)) = self.window else { return Ok(None) };
        let (mut strides, mut len) = ([0; AXES], 1);
        for axis in (0..AXES).rev().filter(|axis| axes.contains(axis)) {
            strides[axis] = len;
            len *= shape[axis];
        }
        ensure!(
            bytes == self.real_bytes,
            InvalidArgument,
            "the window's weights have {bytes} bytes, but the transform computes in f{}",
            8 * self.real_bytes
        );
        ensure!(
            weights.len() / bytes == len,
            InvalidArgument,
            "the window holds {} weights, but the transformed axes have {len} points",
            weights.len() / bytes
        );
        ensure!(
            weights.offset.is_multiple_of(bytes),
            InvalidArgument,
            "the window starts at byte {}, which is not a multiple of its weights' {bytes} bytes",
            weights.offset
        );
        Ok(Some(strides))
    }
}

/// The resources that an operator's kernels reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Needs {
    has_operator: bool,
    texture: bool,
    /// The bytes of its `Extra`.
    extra: Option<u64>,
    image: Option<TexelFormat<f32>>,
}

impl Needs {
    pub fn of(ends: &Ends, kernels: &[Kernel<fft_pass::Args>]) -> Result<Self> {
        let bound = |name: &str| {
            let mut all = kernels.iter().flat_map(|kernel| &kernel.forms.plain.code.bindings);
            all.find(|binding| binding.name == name)
        };
        ensure!(
            bound("image").is_none() || ends.image_format.is_some(),
            InvalidArgument,
            "the operator writes an image; give its format with image_format()"
        );
        Ok(Self {
            has_operator: ends.operator().is_some(),
            texture: bound("texels").is_some(),
            extra: bound("extra").and_then(|extra| extra.start).map(|(_, stride)| stride.into()),
            image: bound("image").and(ends.image_format),
        })
    }

    /// Refuses a call that has not `given` them all.
    pub fn check(&self, given: &Given, call: &mut Call) -> Result<()> {
        let missing = |does: &str| {
            Error::InvalidArgument(format!("the operator {does}; give it one with using()"))
        };
        ensure!(
            self.has_operator
                || (given.texture.is_none() && given.extra.is_none() && given.image.is_none()),
            InvalidArgument,
            "using() is for an operator, and this was built without custom()"
        );
        if self.texture {
            let texture = given.texture.filter(|texture| !texture.size.contains(&0));
            texture.ok_or_else(|| missing("reads a texture, which must have texels"))?;
        }
        if let Some(wanted) = self.extra {
            let extra = given.extra.filter(|(slice, _)| !slice.is_empty());
            let (slice, bytes) =
                extra.ok_or_else(|| missing("reads a slice, which must not be empty"))?;
            ensure!(
                bytes == wanted,
                InvalidArgument,
                "the operator's Extra has {wanted} bytes, but the slice's elements have {bytes}"
            );
            call.reads("the operator's slice", slice, slice.len())?;
        }
        if let Some(format) = self.image {
            let image = given.image.ok_or_else(|| missing("writes an image"))?;
            image.check("the image", format)?;
            let texture = given.texture.filter(|_| self.texture);
            ensure!(
                !texture.is_some_and(|texture| texture.view.starts_at_level_of(&image.view())),
                InvalidArgument,
                "the operator's image is its texture, which other workgroups may still be reading; \
                 write another image or mip level"
            );
        }
        Ok(())
    }
}
