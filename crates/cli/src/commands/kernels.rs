//! `vkprim kernels`

use std::io::{stderr, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use vkprim::testing;
use vkprim_suite::bench;
use vkprim_suite::hardware::{catalog, compiled};

use crate::device::Options;
use crate::output::{self, Output};
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// Build only the operations with this in their name; commas separate alternatives
    filter: Option<String>,
    /// Write each kernel's constants and all of the driver's statistics as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    args.json.iter().try_for_each(|path| output::check(path))?;
    let filter = args.filter.as_deref().unwrap_or_default();
    let mut entries = catalog();
    entries.retain(|entry| bench::matches(&entry.name, filter));
    ensure!(!entries.is_empty(), "no operation has `{filter}` in its name");

    let gpu = testing::with_statistics(options.builder()?).build()?;
    let compiled = compiled::compile(&gpu, &entries);
    let json = |path| Output::new(path, |out| Ok(serde_json::to_writer_pretty(out, &compiled)?));
    output::write_all(args.json.iter().map(json))?;
    // Where the JSON goes to standard output, it stands there alone.
    match args.json.as_deref() == Some(Path::new("-")) {
        true => report::kernels::write(&mut stderr(), &compiled)?,
        false => report::kernels::write(&mut stdout(), &compiled)?,
    }
    ensure!(compiled.failures.is_empty(), "{} operations failed to build", compiled.failures.len());
    Ok(())
}
