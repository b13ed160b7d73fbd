//! Captures a description once for each class of device.

use vkprim::capture::Detached;
use vkprim::{Error, Features, Profile, Result};

use crate::capture::Capture;
use crate::class::Class;
use crate::files::Export;
use crate::lower::lower;
use crate::names::check_export_name;
use crate::operator::CompiledOperator;
use crate::params::Probe;
use crate::plan::{Grid, Interface, Place, Plan, Plans, Use};
use crate::{header, json};

/// The greatest `maxStorageBufferRange` that a device can state.
const LARGEST_BINDING: u64 = u32::MAX as u64;

type Describe<'a> = &'a dyn Fn(&mut Capture) -> Result<()>;

/// Says what an export is called, and which devices it is for.
#[derive(Clone, Debug)]
#[must_use]
pub struct Exporter {
    name: String,
    classes: Vec<Class>,
    profile: Option<Profile>,
    /// C's declarations of an operator's types.
    types: String,
}

impl Exporter {
    /// An export for every class. `name` starts its files' names and its C identifiers.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            classes: Class::ALL.into(),
            profile: None,
            types: String::new(),
        }
    }

    /// Exports only for these classes. Without [`Class::Portable`], hosts refuse other devices.
    pub fn classes(mut self, classes: impl IntoIterator<Item = Class>) -> Self {
        self.classes = classes.into_iter().collect();
        self.classes.sort_unstable();
        self.classes.dedup();
        self
    }

    /// Tunes each class that the profile is legal for. The others keep their defaults, and have a
    /// [warning](Export::warnings). It is an error if it is legal for none.
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile: Some(profile), ..self }
    }

    /// Has the header declare the types of an operator, such as `NAME_Params`.
    pub fn types_of(self, operator: &CompiledOperator) -> Self {
        Self { types: operator.c_types(&self.name), ..self }
    }

    /// Makes the plans. `describe` builds operations or kernels for the [`Capture`]'s device, and
    /// records them on its buffers. It is called several times, and must name the same buffers and
    /// routines each time.
    pub fn capture(&self, describe: impl Fn(&mut Capture) -> Result<()>) -> Result<Export> {
        self.capture_dyn(&describe)
    }

    fn capture_dyn(&self, describe: Describe) -> Result<Export> {
        check_export_name(&self.name)?;
        let (mut kernels, mut plans, mut interfaces) = (Vec::new(), Vec::new(), Vec::new());
        let mut untuned = Vec::new();
        for &class in &self.classes {
            let tuned = captures(class, &self.profile.clone().unwrap_or_default(), describe);
            let (mut capture, marked) = match tuned {
                Err(Error::InvalidProfile(why)) if self.profile.is_some() => {
                    untuned.push(format!("the profile does not suit the class {class}: {why}"));
                    captures(class, &Profile::new(), describe)
                }
                other => other,
            }?;
            plans.push(lower(class, &mut capture, marked.as_ref(), &mut kernels)?);
            interfaces.push(capture.interface);
        }

        let invalid = |why: &str| Err(Error::InvalidArgument(why.into()));
        let Some(mut interface) = interfaces.pop() else {
            return invalid("name a class of device");
        };
        if untuned.len() == plans.len() {
            return Err(Error::InvalidProfile(untuned.swap_remove(0)));
        }
        if interfaces.iter().any(|other| *other != interface) {
            return invalid("the buffers, routines and parameters must be the same for each class");
        }
        if kernels.is_empty() {
            return invalid("nothing was recorded, so there is nothing to export");
        }
        let pushes_params = plans.iter().flat_map(Plan::dispatches).any(|it| !it.params.is_empty());
        if !pushes_params && interface.buffers.iter().any(|buffer| buffer.is_uniform) {
            interface.params_size = 0;
        }
        let uses = uses(&interface, &plans);
        let plans = Plans { name: self.name.clone(), interface, uses, kernels, plans };
        let mut files = vec![
            (format!("{}.h", self.name), header::of(&plans, &self.types).into_bytes()),
            (format!("{}.json", self.name), json::of(&plans).into_bytes()),
        ];
        for (index, kernel) in plans.kernels.iter().enumerate() {
            let bytes = kernel.spirv.iter().flat_map(|word| word.to_le_bytes()).collect();
            files.push((json::kernel_file(&plans, index), bytes));
        }
        Ok(Export::new(files, untuned))
    }
}

/// The capture for a class and, if there are parameters, the one with markers for them.
///
/// It asks as little of a device as it can. Only what the description cannot do without is granted,
/// and the plan's needs then keep it from the class's lesser devices.
fn captures(
    class: Class,
    profile: &Profile,
    describe: Describe,
) -> Result<(Capture, Option<Capture>)> {
    let mut detached = Detached {
        name: format!("the class {class}"),
        limits: class.limits(),
        features: Features::NONE,
        ignores_aliased: class.may_be_moltenvk(),
    };
    let run = |detached: &Detached, probe| {
        let mut capture = Capture::new(detached.clone().device(profile.clone())?, probe);
        describe(&mut capture).map(|()| capture)
    };
    let capture = loop {
        let (outcome, limits) = (run(&detached, Probe::Zeros), &mut detached.limits);
        match outcome {
            Err(Error::Unsupported(_)) if detached.features == Features::NONE => {
                detached.features = Features::FLOAT64 | Features::INT64;
            }
            Err(Error::LimitExceeded(_)) if limits.max_binding_bytes < LARGEST_BINDING => {
                limits.max_binding_bytes = LARGEST_BINDING;
            }
            Err(Error::LimitExceeded(_)) if limits.loop_budget.is_some() => {
                limits.loop_budget = None
            }
            Err(Error::LimitExceeded(why)) => {
                return Err(Error::LimitExceeded(format!("for the class {class}, {why}")));
            }
            other => break other?,
        }
    };
    let has_params = capture.interface.params_size > 0;
    Ok((capture, has_params.then(|| run(&detached, Probe::Markers)).transpose()?))
}

/// How any of the plans uses each buffer, so that a host's code suits them all.
fn uses(interface: &Interface, plans: &[Plan]) -> Vec<Use> {
    let unused = |alignment| Use {
        reads: false,
        writes: false,
        holds_grid: false,
        alignment,
        takes_offset: true,
    };
    let mut uses = Vec::from_iter(interface.buffers.iter().map(|it| unused(it.least_alignment)));
    for dispatch in plans.iter().flat_map(Plan::dispatches) {
        for binding in &dispatch.bindings {
            let Place::Buffer(buffer) = binding.place else { continue };
            let used = &mut uses[buffer];
            used.reads |= binding.reads;
            used.writes |= binding.writes;
            used.takes_offset &= binding.start.is_some();
            if let Some(start) = binding.start {
                used.alignment = least_common_multiple(used.alignment, start.stride.into());
            }
        }
        if let Grid::Indirect { place: Place::Buffer(buffer), .. } = dispatch.grid {
            (uses[buffer].reads, uses[buffer].holds_grid) = (true, true);
        }
    }
    uses
}

fn least_common_multiple(a: u64, b: u64) -> u64 {
    (1..b).map(|times| times * a).find(|multiple| multiple.is_multiple_of(b)).unwrap_or(a * b)
}
