//! The forms that are built with no inputs, to see what compilers make of them.

use vkprim::{Pyramid, PyramidBuilder, TexelFormat};

use crate::hardware::catalog::{Entry, Needs, entry, picture};

pub fn catalog() -> Vec<Entry> {
    let of = |name, builder: PyramidBuilder<f32>| {
        entry(name, move |device, len| {
            let (size, built) =
                (picture(len), builder.clone().max_size(picture(len)).build(device)?);
            let cost = built.cost(size, built.levels(size));
            Ok(Needs { cost, scratch_bytes: built.scratch().size })
        })
    };
    vec![
        of("pyramid/max_r32f", Pyramid::max(TexelFormat::R32_FLOAT)),
        of("pyramid/mean_rgba16f", Pyramid::mean(TexelFormat::RGBA16_FLOAT)),
    ]
}
