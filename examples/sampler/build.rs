use vkprim_build::{Error, Kernel, Shaders};

fn main() -> Result<(), Error> {
    Shaders::new().kernel(Kernel::new("draw", "shaders/draw.comp")).write("kernels.rs")
}
