//! Watches wgpu's log for the validation layer, which wgpu turns on in a debug build.

use std::sync::atomic::{AtomicBool, Ordering};

struct Faults(AtomicBool);

static FAULTS: Faults = Faults(AtomicBool::new(false));

pub fn watch() {
    _ = log::set_logger(&FAULTS);
    log::set_max_level(log::LevelFilter::Warn);
}

pub fn seen() -> bool {
    FAULTS.0.load(Ordering::Relaxed)
}

impl log::Log for Faults {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        let text = record.args().to_string();
        // Debian 12's layer is older than the mark that wgpu puts on its own shaders for WGSL.
        // wgpu logs the objects of each report apart from its text.
        if text.contains("Invalid source language operand: 10") || text.starts_with("\tobjects:") {
            return;
        }
        eprintln!("{text}");
        self.0.fetch_or(text.starts_with("VALIDATION"), Ordering::Relaxed);
    }

    fn flush(&self) {}
}
