use vkprim_build::{Error, Operators};

fn main() -> Result<(), Error> {
    Operators::new()
        .fft("channels", "shaders/channels.glsl")
        .fft("luminance", "shaders/luminance.glsl")
        .write("bloom.rs")?;
    Operators::new().fft("divide", "shaders/divide.glsl").write("poisson.rs")?;
    Operators::new().fft("power", "shaders/power.glsl").write("spectrogram.rs")
}
