//! Describing and building an operation on computed keys.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::keys::KeyOperator;
use super::operation::Computed;
use super::ordering::{Selecting, Sorting};
use super::plan::{BuildOrdering, Plan};
use crate::device::{Device, Result};
use crate::sort::{Grade, GradeBuilder, Methods, Request, Sort, SortBuilder};
use crate::tile::{CustomKernels, Operator};
use crate::top_k::{Kernels, TopK, TopKBuilder};
use crate::types::{Half, Key, Storage};

/// The description of a [`Computed`].
#[must_use]
pub struct ComputedBuilder<O, T, P = ()> {
    operator: KeyOperator,
    /// A closure, so that a program links only the ordering that it describes.
    build_ordering: BuildOrdering,
    types: PhantomData<fn(T, P) -> O>,
}

impl<K: Key, V> SortBuilder<K, V> {
    /// Ends the description: the keys are not read but computed, by an operator that
    /// `vkprim_build::Operators::key` compiled. The sort is then
    /// [out of place](SortBuilder::out_of_place).
    ///
    /// # Safety
    /// As for [`Select::by`](crate::Select::by).
    #[inline(always)]
    pub unsafe fn computed_by<T: Pod, P: Pod>(
        self,
        operator: Operator<T, K, P>,
    ) -> ComputedBuilder<Sort<K, V>, T, P> {
        let request = self.out_of_place().request;
        let methods = Methods::of::<K, V>(request.algorithm);
        ComputedBuilder::new(operator, sorting(request, methods))
    }
}

impl<K: Key> GradeBuilder<K> {
    /// As [`SortBuilder::computed_by`]. The indices are those of the elements.
    ///
    /// # Safety
    /// As for [`Select::by`](crate::Select::by).
    #[inline(always)]
    pub unsafe fn computed_by<T: Pod, P: Pod>(
        self,
        operator: Operator<T, K, P>,
    ) -> ComputedBuilder<Grade<K>, T, P> {
        let methods = Methods::of::<K, u32>(self.request.algorithm);
        ComputedBuilder::new(operator, sorting(self.request, methods))
    }
}

impl<K: Key> TopKBuilder<K> {
    /// As [`SortBuilder::computed_by`]. The indices are those of the elements.
    ///
    /// # Safety
    /// As for [`Select::by`](crate::Select::by).
    pub unsafe fn computed_by<T: Pod, P: Pod>(
        self,
        operator: Operator<T, K, P>,
    ) -> ComputedBuilder<TopK<K>, T, P> {
        let (options, kernels) = (self.options, Kernels::of::<K>());
        let build: BuildOrdering = Arc::new(move |device, layout, has_keep| {
            Ok(Box::new(Selecting::new(device, layout, (options.clone(), kernels), has_keep)?))
        });
        ComputedBuilder::new(operator, build)
    }
}

fn sorting(request: Request, methods: Methods) -> BuildOrdering {
    Arc::new(move |device, layout, has_keep| {
        Ok(Box::new(Sorting::new(device, layout, (request.clone(), methods), has_keep)?))
    })
}

impl<O, P> ComputedBuilder<O, f32, P> {
    /// Reads the elements as 16-bit floats.
    pub fn stored_as<H: Half>(self) -> ComputedBuilder<O, H, P> {
        let operator = KeyOperator { element_bytes: 2, storage: H::STORAGE, ..self.operator };
        ComputedBuilder { operator, build_ordering: self.build_ordering, types: PhantomData }
    }
}

impl<O, T, P> ComputedBuilder<O, T, P> {
    fn new<K>(operator: Operator<T, K, P>, build_ordering: BuildOrdering) -> Self {
        let (kernels, storage) = (operator.kernels, Storage::Whole);
        let [element_bytes, _] = CustomKernels::element_bytes::<T, K>(Some(kernels));
        let (element_bytes, key_bytes) = (element_bytes as u64, size_of::<K>() as u64);
        let operator = KeyOperator { kernels, element_bytes, storage, key_bytes };
        Self { operator, build_ordering, types: PhantomData }
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Computed<O, T, P>> {
        let plan = device
            .or_addressed(&|device| Plan::new(device, self.operator, &self.build_ordering))?;
        Ok(Computed {
            plan: plan.into(),
            inputs: Default::default(),
            count: None,
            types: PhantomData,
        })
    }
}

impl<O, T, P> Clone for ComputedBuilder<O, T, P> {
    fn clone(&self) -> Self {
        Self { build_ordering: self.build_ordering.clone(), ..*self }
    }
}

impl<O, T, P> std::fmt::Debug for ComputedBuilder<O, T, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ComputedBuilder").field("operator", &self.operator).finish_non_exhaustive()
    }
}
