//! A user's load and store: the types that match it to a transform, and what a call gives it.

use bytemuck::Pod;

use super::real::{Complex, Real};
use crate::device::{Bytes, Slice};
use crate::record::OperatorInputs;
use crate::types::{StorageImage, Texture};

/// The load of an operator, for a transform that takes `T`s. It is `fn(Input) -> Loaded`, with the
/// GLSL's types, or `()` if the operator only stores.
pub trait Load<T>: sealed::Function {
    /// The elements of the input slice.
    type Input;
}

/// The store of an operator, for a transform that gives `T`s. It is `fn(Stored) -> Output`, with
/// the GLSL's types, or `()` if the operator only loads.
pub trait Store<T>: sealed::Function {
    /// The elements of the output slice.
    type Output;
}

impl<T> Load<T> for () {
    type Input = T;
}

impl<T: sealed::Point, E> Load<T> for fn(E) -> T::Computed {
    type Input = E;
}

impl<T> Store<T> for () {
    type Output = T;
}

impl<T: sealed::Point, E> Store<T> for fn(T::Computed) -> E {
    type Output = E;
}

/// What an operator reaches besides the input and the output: a [`Texture<f32>`] for `vkp_texel`, a
/// [`Slice`] for `vkp_extra`, or a [`StorageImage`] for `vkp_write_texel`.
pub trait Resource: sealed::Resource {}

impl Resource for Texture<f32> {}
impl<T: Pod> Resource for Slice<T> {}
impl Resource for StorageImage {}

/// The load or the store of a loaded operator, which only that knows the types of.
#[derive(Debug)]
pub enum LoadedEnd {}

impl<T> Load<T> for LoadedEnd {
    type Input = u8;
}

impl<T> Store<T> for LoadedEnd {
    type Output = u8;
}

impl sealed::Function for LoadedEnd {
    const EXISTS: bool = true;
}

/// Its slice for `vkp_extra`, with the bytes of an element.
#[derive(Debug)]
pub struct LoadedExtra(pub Bytes, pub u64);

impl Resource for LoadedExtra {}

impl sealed::Resource for LoadedExtra {
    fn give(self, to: &mut Given) {
        to.extra = Some((self.0, self.1));
    }
}

pub(super) use sealed::Given;

mod sealed {
    use super::*;

    /// An operator's parameters and resources, as far as the caller has given them.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Given {
        pub(crate) params: OperatorInputs,
        pub texture: Option<Texture<f32>>,
        /// With the bytes of its elements.
        pub extra: Option<(Bytes, u64)>,
        pub image: Option<StorageImage>,
    }

    pub trait Resource {
        fn give(self, to: &mut Given);
    }

    impl Resource for Texture<f32> {
        fn give(self, to: &mut Given) {
            to.texture = Some(self);
        }
    }

    impl<T: Pod> Resource for Slice<T> {
        fn give(self, to: &mut Given) {
            to.extra = Some((self.bytes(), size_of::<T>() as u64));
        }
    }

    impl Resource for StorageImage {
        fn give(self, to: &mut Given) {
            to.image = Some(self);
        }
    }

    pub trait Function {
        const EXISTS: bool;
    }

    impl Function for () {
        const EXISTS: bool = false;
    }

    impl<A, B> Function for fn(A) -> B {
        const EXISTS: bool = true;
    }

    /// A real or a complex number, and what the kernel computes it as.
    pub trait Point {
        type Computed;
    }

    impl<T: Real> Point for T {
        type Computed = T::Computed;
    }

    impl<T: Real> Point for Complex<T> {
        type Computed = Complex<T::Computed>;
    }
}
