//! The slices on one side of a sort out of place, a merge or a top-k.

use bytemuck::Pod;

use crate::device::{Bytes, Slice};

/// The value type of a sort of keys alone.
#[derive(Clone, Copy, Debug)]
pub enum NoValues {}

/// Keys and their values, without their types.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairSlices {
    pub keys: Option<Bytes>,
    pub values: Option<Bytes>,
}

/// The same, ready to bind: with a placeholder for what there is none of.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Data {
    pub keys: Bytes,
    pub values: Bytes,
}

/// The keys and values that [`Sort::record_into`](crate::Sort::record_into) reads, or those that it
/// writes. Either may be left out where the sort has no use for it.
#[derive(Debug)]
pub struct Pairs<K, V = NoValues> {
    pub(crate) slices: PairSlices,
    types: std::marker::PhantomData<fn(K, V)>,
}

impl<K, V> Pairs<K, V> {
    /// Keys with their values.
    pub fn new(keys: Slice<K>, values: Slice<V>) -> Self
    where
        K: Pod,
        V: Pod,
    {
        Self::of(PairSlices { keys: Some(keys.bytes()), values: Some(values.bytes()) })
    }

    /// Keys alone: of a sort without values, or the input of one whose values are indices.
    pub fn keys(keys: Slice<K>) -> Self
    where
        K: Pod,
    {
        Self::of(PairSlices { keys: Some(keys.bytes()), values: None })
    }

    /// Values alone: the output of a sort without keys.
    pub fn values(values: Slice<V>) -> Self
    where
        V: Pod,
    {
        Self::of(PairSlices { keys: None, values: Some(values.bytes()) })
    }

    fn of(slices: PairSlices) -> Self {
        Self { slices, types: std::marker::PhantomData }
    }
}

impl<K, V> Clone for Pairs<K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, V> Copy for Pairs<K, V> {}
