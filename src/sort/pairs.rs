//! The slices on one side of a sort out of place.

use bytemuck::Pod;

use super::run::Given;
use crate::{NoValues, Slice};

/// The keys and values that [`Sort::record_into`](crate::Sort::record_into) reads, or those that it
/// writes. Either may be left out where the sort has no use for it.
#[derive(Debug)]
pub struct Pairs<K, V = NoValues> {
    pub(super) given: Given,
    types: std::marker::PhantomData<fn(K, V)>,
}

impl<K, V> Pairs<K, V> {
    /// Keys with their values.
    pub fn new(keys: Slice<K>, values: Slice<V>) -> Self
    where
        K: Pod,
        V: Pod,
    {
        Self::of(Given { keys: Some(keys.bytes()), values: Some(values.bytes()) })
    }

    /// Keys alone: of a sort without values, or the input of one whose values are indices.
    pub fn keys(keys: Slice<K>) -> Self
    where
        K: Pod,
    {
        Self::of(Given { keys: Some(keys.bytes()), values: None })
    }

    /// Values alone: the output of a sort without keys.
    pub fn values(values: Slice<V>) -> Self
    where
        V: Pod,
    {
        Self::of(Given { keys: None, values: Some(values.bytes()) })
    }

    fn of(given: Given) -> Self {
        Self { given, types: std::marker::PhantomData }
    }
}

impl<K, V> Clone for Pairs<K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, V> Copy for Pairs<K, V> {}
