//! Completes the static link of shaderc.
//!
//! Debian's `libshaderc_combined.a` leaves out glslang and SPIRV-Tools, and its shared library has
//! undefined symbols. The Vulkan SDK and a source build have one complete archive and need nothing.

use std::{env, path::PathBuf};

/// In link order: an archive comes before those that it needs.
const ARCHIVES: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "OSDependent",
    "OGLCompiler",
    "GenericCodeGen",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rerun-if-env-changed=SHADERC_LIB_DIR");
    println!("cargo:rerun-if-env-changed=VULKAN_SDK");
    let Some(dir) = library_dirs().into_iter().find(|d| d.join("libshaderc_combined.a").exists())
    else {
        return;
    };
    println!("cargo:rustc-link-search=native={}", dir.display());
    // rustc puts this crate's libraries before those of shaderc-sys, so shaderc's goes first here.
    for name in ["shaderc_combined"].into_iter().chain(ARCHIVES) {
        if dir.join(format!("lib{name}.a")).exists() {
            println!("cargo:rustc-link-lib=static:-bundle={name}");
        }
    }
}

/// Where shaderc-sys looks, in its order.
fn library_dirs() -> Vec<PathBuf> {
    if let Some(dir) = env::var_os("SHADERC_LIB_DIR") {
        return vec![dir.into()];
    }
    if env::var_os("VULKAN_SDK").is_some() {
        return Vec::new();
    }
    let arch = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let arch = if arch == "x86" { "i386" } else { &arch };
    let multiarch = format!("/usr/lib/{arch}-linux-gnu");
    [&multiarch, "/usr/lib64", "/usr/lib", "/usr/local/lib"].map(PathBuf::from).into()
}
