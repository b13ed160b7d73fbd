use vkprim_build::{Error, Kernel, Shaders};

fn main() -> Result<(), Error> {
    Shaders::new()
        .kernel(Kernel::new("bandwidth", "glsl/bandwidth.comp"))
        .kernel(Kernel::new("add", "glsl/add.comp"))
        .kernel(Kernel::new("prefix", "glsl/prefix.comp").subgroups())
        .write("kernels.rs")
}
