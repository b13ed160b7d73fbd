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
use vkprim_suite::{Case, Depth, Rig, Setup};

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

/// Cases, by how their names start.
#[derive(Debug)]
pub struct Selection {
    starts: Vec<&'static str>,
    leaves_them_out: bool,
    least_depth: Depth,
}

pub fn only(starts: &[&'static str]) -> Selection {
    Selection { starts: starts.into(), leaves_them_out: false, least_depth: Depth::Brief }
}

/// All but those of these lists.
pub fn but(lists: &[&[&'static str]]) -> Selection {
    Selection { leaves_them_out: true, ..only(&lists.concat()) }
}

impl Selection {
    /// Without the cases that run at a lesser depth too.
    pub fn at_full_depth_only(self) -> Self {
        Self { least_depth: Depth::Full, ..self }
    }

    fn has(&self, case: &Case) -> bool {
        let is_named = self.starts.iter().any(|start| case.name.starts_with(start));
        is_named != self.leaves_them_out && case.depth >= self.least_depth
    }
}

/// The body of the test called `test`. `VKPRIM_TEST_CASE` narrows the cases further.
pub fn run(
    test: &str,
    cases: &Selection,
    driver: Driver,
    setup: Setup,
    depth: Depth,
) -> Result<()> {
    let select = |child: &mut Command| driver.select(child).map(drop);
    let Some(log) = in_child(test, select, || run_cases(cases, driver, setup, depth))? else {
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
        // The parent shows only standard error, and a test harness prints failures elsewhere.
        body().inspect_err(|why| eprintln!("{why:#}"))?;
        eprintln!("{CHILD_DONE}");
        return Ok(None);
    }
    let mut child = Command::new(env::current_exe()?);
    prepare(child.args([test, "--exact", "--include-ignored", "--nocapture"]).env(IN_CHILD, "1"))?;
    let output = child.output()?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(output.status.success(), "{log}the test's process ended with {}", output.status);
    ensure!(log.contains(CHILD_DONE), "the child process ran no test called {test}");
    Ok(Some(log))
}

impl Driver {
    /// Makes this the only driver that `command` finds.
    pub fn select(self, command: &mut Command) -> Result<&mut Command> {
        Ok(command
            .envs(self.variables()?)
            .env("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1")
            .env_remove("VKPRIM_DEVICE"))
    }

    /// The environment variables that choose it, and its width.
    fn variables(self) -> Result<Vec<(&'static str, String)>> {
        let (stem, mut variables) = match self {
            Self::Lavapipe(lanes) => {
                ("lvp_icd", vec![("LP_NATIVE_VECTOR_WIDTH", (32 * lanes).to_string())])
            }
            Self::SwiftShader => ("vk_swiftshader_icd", Vec::new()),
            Self::Amd(chip) => (
                "radeon_icd",
                vec![("RADV_FORCE_FAMILY", chip.into()), ("RADV_DEBUG", "nocache".into())],
            ),
        };
        // Loaders before 1.3.207 know only the second name.
        let manifest = manifest(stem)?.display().to_string();
        variables
            .extend(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, manifest.clone())));
        Ok(variables)
    }

    /// The shell command that runs one case as a test on this driver does.
    fn command_to_repeat(self, case: &str, setup: Setup, depth: Depth) -> Result<String> {
        let assignment = |(name, value)| format!("{name}='{value}' ");
        let variables = String::from_iter(self.variables()?.into_iter().map(assignment));
        let quick = match depth {
            Depth::Brief => " --quick --quick",
            Depth::Normal => " --quick",
            Depth::Full => "",
        };
        Ok(format!("{variables}vkprim selftest {case} --setup {}{quick} --validate", setup.name()))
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

fn run_cases(selection: &Selection, driver: Driver, setup: Setup, depth: Depth) -> Result<()> {
    let rig = Rig { gpu: setup.open(Gpu::builder().validation(true))?, depth };
    if let (Driver::Lavapipe(lanes @ 4..), Setup::Native | Setup::Smallest) = (driver, setup) {
        let stated = rig.device().limits().max_lanes;
        ensure!(stated == lanes, "lavapipe was asked for {lanes} lanes and states {stated}");
    }
    let mut cases = crate::cases();
    cases.retain(|case| selection.has(case) && case.depth <= depth);
    ensure!(!cases.is_empty(), "no case is in {selection:?} at depth {depth:?}");
    let wanted = env::var("VKPRIM_TEST_CASE").unwrap_or_default();
    ensure!(
        crate::cases().iter().any(|case| case.name.contains(&wanted)),
        "no case has `{wanted}` in its name"
    );
    let mut failures = Vec::new();
    for Case { name, check, .. } in cases.iter().filter(|case| case.name.contains(&wanted)) {
        let start = Instant::now();
        if let Err(error) = check(&rig) {
            let command = driver.command_to_repeat(name, setup, depth)?;
            failures.push(format!("{error:#}\n  repeat with: {command}"));
        }
        eprintln!("{:7.2} s  {name}", start.elapsed().as_secs_f64());
    }
    ensure!(
        failures.is_empty(),
        "{} failed on {driver:?}:\n{}",
        failures.len(),
        failures.join("\n")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_that_repeats_a_case_names_its_driver_width_setup_and_depth() {
        let command = Driver::Lavapipe(4).command_to_repeat("scan/x", Setup::Large, Depth::Normal);
        let command = command.unwrap();
        assert!(command.starts_with("LP_NATIVE_VECTOR_WIDTH='128' VK_DRIVER_FILES='"), "{command}");
        assert!(command.contains("lvp_icd"), "{command}");
        assert!(
            command.ends_with(" selftest scan/x --setup large --quick --validate"),
            "{command}"
        );
    }
}
