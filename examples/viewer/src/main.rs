//! A Gaussian splat viewer that owns its Vulkan instance, device, allocator and swapchain.
//! `renderer.rs` is where vkprim comes in.

mod context;
mod frame;
mod memory;
mod pass;
mod picture;
mod reference;
mod renderer;
mod swapchain;
mod window;

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use ash::vk;
use renderer::Order;
use splats::{Camera, Splat};

const USAGE: &str = "\
Usage: viewer [OPTIONS] [SCENE.splat|SCENE.ply]

Drag to orbit, scroll to zoom, Escape to quit.

  --png FILE      draw to a file, without a window
  --size WxH      in pixels [960x640]
  --yaw RADIANS   the camera's angle round the scene [0.6]
  --zoom WIDTHS   its distance, in widths of the scene [1.2]
  --order ORDER   gpu, or for comparison cpu or unsorted [gpu]
  --validate      run under the validation layer, and fail if it speaks";

pub struct Settings {
    scene: Vec<Splat>,
    camera: Camera,
    size: vk::Extent2D,
    order: Order,
    validate: bool,
}

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    let png: Option<PathBuf> = arguments.opt_value_from_str("--png")?;
    let settings = settings(arguments)?;
    match png {
        Some(path) => picture::save(&settings, &path)?,
        None => window::show(settings)?,
    }
    // Only now, since the layer reports leaks when the device is destroyed.
    ensure!(!context::validation_spoke(), "the validation layer reported a fault");
    Ok(())
}

fn settings(mut arguments: pico_args::Arguments) -> Result<Settings> {
    let size = arguments.opt_value_from_fn("--size", size)?;
    let yaw = arguments.opt_value_from_fn("--yaw", finite)?;
    let zoom = arguments.opt_value_from_fn("--zoom", finite)?;
    let order = arguments.opt_value_from_fn("--order", |text| match text {
        "gpu" => Ok(Order::Gpu),
        "cpu" => Ok(Order::Cpu),
        "unsorted" => Ok(Order::Unsorted),
        _ => Err("the order is gpu, cpu or unsorted"),
    })?;
    let validate = arguments.contains("--validate");
    let scene = match &arguments.finish()[..] {
        [] => splats::load(None)?,
        [path] if !path.to_string_lossy().starts_with('-') => splats::load(Some(path.as_ref()))?,
        rest => bail!("{rest:?} is not one scene\n\n{USAGE}"),
    };
    let camera = Camera::looking_at(&scene, zoom.unwrap_or(1.2));
    Ok(Settings {
        scene,
        camera: Camera { yaw: yaw.unwrap_or(camera.yaw), ..camera },
        size: size.unwrap_or(vk::Extent2D { width: 960, height: 640 }),
        order: order.unwrap_or(Order::Gpu),
        validate,
    })
}

fn size(text: &str) -> Result<vk::Extent2D> {
    let (width, height) = text.split_once('x').context("a size is written like 960x640")?;
    let (width, height) = (width.parse()?, height.parse()?);
    ensure!(width > 0 && height > 0, "a picture needs at least one pixel");
    Ok(vk::Extent2D { width, height })
}

fn finite(text: &str) -> Result<f32> {
    Some(text.parse::<f32>()?).filter(|value| value.is_finite()).context("it must be finite")
}
