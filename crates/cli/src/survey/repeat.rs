//! The commands that repeat a step.

use std::path::Path;

use vkprim_suite::Depth;

use super::Settings;
use super::findings::PROFILE;

pub fn selftest(settings: &Settings, case: &str, depth: Depth) -> String {
    let quick: &[&str] = match depth {
        Depth::Brief => &["--quick", "--quick"],
        Depth::Normal => &["--quick"],
        Depth::Full => &[],
    };
    command(settings, "selftest", case, quick, settings.options.profile.as_deref())
}

pub fn kernels(settings: &Settings, operation: &str) -> String {
    command(settings, "kernels", operation, &[], settings.options.profile.as_deref())
}

pub fn bench(settings: &Settings, benchmark: &str) -> String {
    timing(settings, "bench", benchmark, &[])
}

pub fn tune(settings: &Settings, benchmark: &str) -> String {
    timing(settings, "tune", benchmark, &["--verbose", "-o", "-"])
}

/// With the survey's sizes, and the profile that it has found.
fn timing(settings: &Settings, verb: &str, name: &str, options: &[&str]) -> String {
    let cut = settings.max_mib.map(|mib| format!("--max-mib={mib}"));
    let options = Vec::from_iter(options.iter().copied().chain(cut.as_deref()));
    command(settings, verb, name, &options, Some(&settings.folder.join(PROFILE)))
}

fn command(
    settings: &Settings,
    verb: &str,
    name: &str,
    options: &[&str],
    profile: Option<&Path>,
) -> String {
    let device = settings.options.device.as_ref().map(|device| format!("--device={device}"));
    let profile = profile.map(|path| format!("--profile={}", path.display()));
    // A comma would end the filter, so the name counts from its last one.
    let filter = format!("{}$", name.rsplit(',').next().unwrap_or(name));
    // As it was started, since a bundle's copy is not on the PATH.
    let program = std::env::args_os().next().unwrap_or_default();
    let program = program.to_string_lossy();
    let words = [&program, verb, &filter].into_iter().chain(options.iter().copied());
    shell_words::join(words.chain(device.as_deref()).chain(profile.as_deref()))
}
