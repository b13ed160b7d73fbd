use vkprim_build::{Error, Kernel, Operators, Shaders};

fn main() -> Result<(), Error> {
    Operators::new()
        .key("depth", "shaders/depth.glsl")
        .ordering("importance", "shaders/importance.glsl")
        .write("operators.rs")?;
    Shaders::new()
        .kernel(Kernel::new("project", "shaders/project.comp"))
        .kernel(Kernel::new("emit", "shaders/emit.comp"))
        .kernel(Kernel::new("cells", "shaders/cells.comp"))
        .kernel(Kernel::new("bin", "shaders/bin.comp"))
        .kernel(Kernel::new("occlude", "shaders/occlude.comp"))
        .kernel(Kernel::new("batches", "shaders/batches.comp").subgroups())
        .write("kernels.rs")
}
