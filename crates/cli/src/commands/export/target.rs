//! What every export has in common: its name, its classes of device and its folder.

use std::path::PathBuf;

use anyhow::{Context, Result};
use vkprim_export::{Capture, Class, CompiledOperator, Export, Exporter};

use super::custom::{Custom, Glsl};
use crate::device::Options;
use crate::output::{self, Output};

/// The options of an operation that can be exported.
pub trait Describe {
    /// The file of its custom operator, if it was given one.
    fn glsl(&self) -> Option<Glsl<'_>> {
        None
    }

    /// Builds and records it for one class.
    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> vkprim::Result<()>;
}

#[derive(clap::Args)]
pub struct With<T: clap::Args> {
    #[command(flatten)]
    operation: T,
    /// The classes of device: nvidia, amd, intel, apple, mali, adreno or portable [default: all]
    #[arg(long = "for", value_name = "CLASS,...", value_delimiter = ',')]
    classes: Vec<Class>,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
pub struct Target {
    /// A C identifier, which starts the names of the files and of all that the header declares
    #[arg(long)]
    pub name: String,
    /// The folder to write to, which is made if need be
    #[arg(short = 'o', value_name = "DIR")]
    folder: PathBuf,
}

impl<T: clap::Args + Describe> With<T> {
    pub fn run(&self, device: &Options) -> Result<()> {
        export(&self.operation, &self.classes, &self.target, device)
    }
}

fn export(
    operation: &dyn Describe,
    classes: &[Class],
    target: &Target,
    device: &Options,
) -> Result<()> {
    let mut exporter = Exporter::new(&target.name);
    if !classes.is_empty() {
        exporter = exporter.classes(classes.iter().copied());
    }
    if let Some(profile) = device.read_profile()? {
        exporter = exporter.profile(profile);
    }
    let mut custom = None;
    if let Some(Glsl { kind, path, options }) = operation.glsl() {
        let compiled = CompiledOperator::new(&target.name, kind, path, &options.include)?;
        exporter = exporter.types_of(&compiled);
        custom = Some(Custom { operator: compiled.load()?, options });
    }
    target.write(&exporter.capture(|plan| operation.describe(plan, custom))?)
}

impl Target {
    pub fn write(&self, export: &Export) -> Result<()> {
        let folder = &self.folder;
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
        output::write_all(export.files().map(|(name, contents)| {
            Output::new(folder.join(name), move |out| Ok(out.write_all(contents)?))
        }))?;
        export.warnings().iter().for_each(output::warn);
        Ok(())
    }
}
