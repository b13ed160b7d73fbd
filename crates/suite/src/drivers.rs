//! Runs a test's cases on a chosen software driver.
//!
//! Drivers and their subgroup sizes are chosen by environment variables, which hold for a whole
//! process. So each test starts its own binary again, with the variables set.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use vkprim::Gpu;

use crate::{Depth, Rig, Setup};

const IN_CHILD: &str = "VKPRIM_TEST_CHILD";
const CHILD_DONE: &str = "the test ran to its end";
const MANIFEST_DIRS: [&str; 3] =
    ["/usr/share/vulkan/icd.d", "/usr/lib/chromium", "/usr/lib64/chromium-browser"];

/// A driver to test on.
#[derive(Clone, Copy, Debug)]
pub enum Driver {
    /// Lavapipe, stating this subgroup size. It runs at most 16 lanes.
    Lavapipe(u32),
    SwiftShader,
    /// RADV for this chip, without the hardware. It compiles, with statistics, and runs nothing.
    Amd(&'static str),
}

/// Defines one test per line, which runs the cases whose names have `filter` in them (`^` is
/// the start):
///
/// ```text
/// driver_tests! { "sort/": sixteen_lanes = Lavapipe(16), Native, Brief; }
/// ```
#[macro_export]
macro_rules! driver_tests {
    ($filter:literal: $($name:ident = $driver:expr, $setup:expr, $depth:ident;)*) => {$(
        #[test]
        fn $name() {
            #[allow(unused_imports)]
            use $crate::{Setup::*, drivers::Driver::*};
            let test = concat!(module_path!(), "::", stringify!($name));
            $crate::drivers::run(test, $filter, $driver, $setup, $crate::Depth::$depth).unwrap();
        }
    )*};
}

/// The body of the test with the path `test`. `VKPRIM_TEST_CASE` narrows the cases further.
pub fn run(test: &str, filter: &str, driver: Driver, setup: Setup, depth: Depth) -> Result<()> {
    let select = |child: &mut Command| driver.select(child).map(drop);
    let Some(log) = in_child(test, select, || run_cases(filter, driver, setup, depth))? else {
        return Ok(());
    };
    eprint!("{log}");
    ensure!(!log.contains("validation layer"), "the validation layer spoke at the end");
    Ok(())
}

/// Runs the test called `test` again, in a process that `prepare` sets up, and gives its standard
/// error. In that process it runs `body`, and gives nothing.
pub fn in_child(
    test: &str,
    prepare: impl FnOnce(&mut Command) -> Result<()>,
    body: impl FnOnce() -> Result<()>,
) -> Result<Option<String>> {
    if env::var_os(IN_CHILD).is_some() {
        body()?;
        eprintln!("{CHILD_DONE}");
        return Ok(None);
    }
    let name = test.split_once("::").map_or(test, |(_, name)| name);
    let mut child = Command::new(env::current_exe()?);
    prepare(child.args([name, "--exact", "--nocapture"]).env(IN_CHILD, "1"))?;
    let output = child.output()?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(output.status.success(), "{log}the test's process ended with {}", output.status);
    ensure!(log.contains(CHILD_DONE), "the child process ran no test called {name}");
    Ok(Some(log))
}

impl Driver {
    /// Makes this the only driver that `command` finds.
    pub fn select(self, command: &mut Command) -> Result<&mut Command> {
        let manifest = match self {
            Self::Lavapipe(lanes) => {
                command.env("LP_NATIVE_VECTOR_WIDTH", (32 * lanes).to_string());
                manifest("lvp_icd")?
            }
            Self::SwiftShader => manifest("vk_swiftshader_icd")?,
            Self::Amd(chip) => {
                command.env("RADV_FORCE_FAMILY", chip).env("RADV_DEBUG", "nocache");
                manifest("radeon_icd")?
            }
        };
        Ok(command
            .env("VK_DRIVER_FILES", &manifest)
            .env("VK_ICD_FILENAMES", &manifest)
            .env("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1")
            .env_remove("VKPRIM_DEVICE"))
    }
}

fn manifest(stem: &str) -> Result<PathBuf> {
    let extra = env::var_os("VKPRIM_TEST_DRIVERS").unwrap_or_default();
    let dirs = env::split_paths(&extra).chain(MANIFEST_DIRS.map(PathBuf::from));
    let names = [format!("{stem}.{}.json", env::consts::ARCH), format!("{stem}.json")];
    let mut paths = dirs.flat_map(|dir| names.clone().map(|name| dir.join(name)));
    paths.find(|path| fs::exists(path).unwrap_or(false)).with_context(|| {
        format!(
            "no {stem}.json: run scripts/setup --tests, or name its folder in VKPRIM_TEST_DRIVERS"
        )
    })
}

fn run_cases(filter: &str, driver: Driver, setup: Setup, depth: Depth) -> Result<()> {
    let rig = Rig { gpu: setup.open(Gpu::builder().validation(true))?, depth };
    if let (Driver::Lavapipe(lanes @ 4..), Setup::Native | Setup::Smallest) = (driver, setup) {
        let stated = rig.device().limits().max_lanes;
        ensure!(stated == lanes, "lavapipe was asked for {lanes} lanes and states {stated}");
    }
    let only = env::var("VKPRIM_TEST_CASE").unwrap_or_default();
    let mut cases = crate::cases();
    cases.retain(|case| {
        format!("^{}", case.name).contains(filter)
            && case.name.contains(&only)
            && case.depth <= depth
    });
    ensure!(!cases.is_empty(), "no case matches `{filter}` and `{only}` at depth {depth:?}");
    for case in &cases {
        let start = Instant::now();
        let repeat = || format!("vkprim selftest {} --setup {}", case.name, setup.name());
        (case.check)(&rig).with_context(|| format!("on {driver:?}, repeat with: {}", repeat()))?;
        eprintln!("{:7.2} s  {}", start.elapsed().as_secs_f64(), case.name);
    }
    Ok(())
}
