use vkprim_build::{Error, Kernel, Shaders};

fn main() -> Result<(), Error> {
    Shaders::new().kernel(Kernel::new("cull", "shaders/cull.comp")).write("kernels.rs")
}
