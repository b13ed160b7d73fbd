use vkprim_build::{Error, Kernel, Operators, Shaders, Texel};

fn main() -> Result<(), Error> {
    Operators::new()
        .texture("luminance", "shaders/luminance.glsl", Texel::Float)
        .write("operators.rs")?;
    Shaders::new()
        .kernel(Kernel::new("expose", "shaders/expose.comp"))
        .kernel(Kernel::new("tone_map", "shaders/tone_map.comp"))
        .write("kernels.rs")
}
