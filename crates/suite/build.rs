use vkprim_build::{Error, Kernel, Operators, Shaders, Texel};

fn main() -> Result<(), Error> {
    Operators::new()
        .buffer("affine", "glsl/operators/affine.glsl")
        .buffer("nearest", "glsl/operators/nearest.glsl")
        .texture("moments", "glsl/operators/moments.glsl", Texel::Unsigned)
        .texel_map("tilt", "glsl/operators/tilt.glsl", Texel::Float)
        .texel_map("awkward", "glsl/operators/awkward.glsl", Texel::Float)
        .pyramid("spread", "glsl/operators/spread.glsl", Texel::Unsigned)
        .ordering("layered", "glsl/operators/layered.glsl")
        .ordering("fickle", "glsl/operators/fickle.glsl")
        .predicate("inside", "glsl/operators/inside.glsl")
        .write("operators.rs")?;
    Shaders::new()
        .kernel(Kernel::new("workgroup_ops", "glsl/workgroup_ops.comp"))
        .kernel(Kernel::new("bandwidth", "glsl/bandwidth.comp"))
        .kernel(Kernel::new("reference", "glsl/reference.comp"))
        .kernel(Kernel::new("divergent", "glsl/divergent.comp"))
        .kernel(Kernel::new("halves", "glsl/halves.comp"))
        .kernel(Kernel::new("add", "glsl/add.comp"))
        .kernel(Kernel::new("number_invocations", "glsl/number_invocations.comp"))
        .kernel(Kernel::new("planted_race", "glsl/planted_race.comp").subgroups())
        .kernel(Kernel::new("affine_prefix", "glsl/affine_prefix.comp").subgroups())
        .kernel(Kernel::new("prefix", "glsl/prefix.comp").subgroups())
        .write("kernels.rs")
}
