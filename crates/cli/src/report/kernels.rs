//! The compiler's figures for each kernel, as text.

use std::io::{Result, Write};

use vkprim_suite::hardware::compiled::{Compiled, Kernel};

const COLUMNS: [&str; 5] =
    ["invocations", "shared bytes", "registers", "instructions", "compile ms"];

pub fn write(out: &mut dyn Write, compiled: &Compiled) -> Result<()> {
    writeln!(out, "{}, {}", compiled.device, compiled.driver)?;
    write_line(out, "", COLUMNS.map(String::from), "private memory")?;
    for kernels in compiled.kernels.chunk_by(|a, b| (&a.operation, a.len) == (&b.operation, b.len))
    {
        writeln!(out, "{} of {}", kernels[0].operation, kernels[0].len)?;
        for kernel in kernels {
            write_line(out, kernel.name, cells(kernel), &memory(kernel))?;
        }
    }
    for (operation, why) in &compiled.left_out {
        writeln!(out, "{operation} is left out: {why}")?;
    }
    for (operation, why) in &compiled.failures {
        writeln!(out, "{operation} FAILED: {why}")?;
    }
    writeln!(out, "{}", summary(compiled))
}

pub fn summary(compiled: &Compiled) -> String {
    let kernels = &compiled.kernels;
    let spilling = kernels.iter().map(|kernel| kernel.uses_memory().map(usize::from));
    let verdict = match spilling.sum::<Option<usize>>() {
        Some(spilling) => format!("{spilling} spill or keep an array in memory"),
        None if kernels.iter().all(|kernel| kernel.statistics.is_empty()) => {
            "the driver gives no statistics (VK_KHR_pipeline_executable_properties)".into()
        }
        None => "vkprim does not know which of this driver's statistics are spills".into(),
    };
    format!("{} kernels; {verdict}", kernels.len())
}

/// In the order of [`COLUMNS`].
fn cells(kernel: &Kernel) -> [String; 5] {
    [
        kernel.invocations.map(f64::from),
        kernel.shared_bytes.map(f64::from),
        kernel.registers(),
        kernel.instructions(),
        Some(kernel.compile_ms),
    ]
    .map(|figure| figure.map_or("-".into(), |figure| format!("{figure:.0}")))
}

/// Where the driver's names are not known, the reader gets them all.
fn memory(kernel: &Kernel) -> String {
    let shown: Vec<(&str, f64)> = match kernel.uses_memory() {
        Some(false) => return "none".into(),
        Some(true) => kernel.private_memory().collect(),
        None => kernel.statistics.iter().map(|(name, value)| (&**name, *value)).collect(),
    };
    Vec::from_iter(shown.iter().map(|(name, value)| format!("{name} {value}"))).join(", ")
}

fn write_line(out: &mut dyn Write, name: &str, cells: [String; 5], rest: &str) -> Result<()> {
    write!(out, "  {name:24}")?;
    cells.iter().try_for_each(|cell| write!(out, " {cell:>12}"))?;
    writeln!(out, "  {rest}")
}
