//! The elements that the built-in reductions take, and their result types.

use bytemuck::Pod;

use crate::types::Number;

/// A [`Number`], or an array of two to four, whose channels are reduced each on its own.
pub trait Reducible: Pod + sealed::Sealed {
    /// The type of one channel.
    type Channel: Number;
    /// The same shape with 32-bit integers widened to 64 bits.
    type Wide: Pod;
    /// The same shape with floats as wide as the channel.
    type Mean: Pod;
    /// The same shape with `u32`s.
    type Index: Pod;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! reducible {
    ($($channel:ty: $wide:ty, $mean:ty;)*) => {$(
        reducible!(@one $channel, $channel, $wide, $mean, u32);
        reducible!(@one [$channel; 2], $channel, [$wide; 2], [$mean; 2], [u32; 2]);
        reducible!(@one [$channel; 3], $channel, [$wide; 3], [$mean; 3], [u32; 3]);
        reducible!(@one [$channel; 4], $channel, [$wide; 4], [$mean; 4], [u32; 4]);
    )*};
    (@one $element:ty, $channel:ty, $wide:ty, $mean:ty, $index:ty) => {
        impl sealed::Sealed for $element {}
        impl Reducible for $element {
            type Channel = $channel;
            type Wide = $wide;
            type Mean = $mean;
            type Index = $index;
        }
    };
}

reducible! {
    u32: u64, f32;
    i32: i64, f32;
    f32: f32, f32;
    u64: u64, f64;
    i64: i64, f64;
    f64: f64, f64;
}
