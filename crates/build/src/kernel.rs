//! The description of one kernel and its variants.

use std::path::PathBuf;

use crate::isolate::Isolated;
use crate::rust::rust_name;

/// Picks the emulated form of vkprim's subgroup include.
pub(crate) const EMULATED: &str = "VKP_EMULATED";

/// One GLSL compute shader, compiled once for each combination of its flags and choices.
///
/// All variants must declare the same bindings, push constants and specialization constants. A
/// binding that a variant does not use is ignored when that variant is dispatched.
pub struct Kernel {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) axes: Vec<Axis>,
    pub(crate) fixed: Vec<(String, String)>,
    /// A user's operator, which joins the kernel once that is preprocessed.
    pub(crate) operator: Option<Isolated>,
    keep: fn(&Defines) -> bool,
}

pub(crate) struct Axis {
    pub name: String,
    pub values: Vec<u32>,
    pub is_flag: bool,
}

impl Axis {
    /// Its field of `Variant`.
    pub fn field(&self) -> String {
        rust_name(&self.name.to_lowercase(), |_| false)
    }
}

/// The macro values of one variant.
#[derive(Clone, Debug, Default)]
pub struct Defines(pub(crate) Vec<(String, u32)>);

impl Defines {
    /// The value of a flag (0 or 1) or choice; 0 for any other name.
    pub fn get(&self, name: &str) -> u32 {
        self.0.iter().find(|(n, _)| n == name).map_or(0, |&(_, value)| value)
    }
}

impl Kernel {
    /// The shader at `path`, which becomes the Rust module `name`.
    pub fn new(name: &str, path: impl Into<PathBuf>) -> Self {
        let (name, path) = (name.to_owned(), path.into());
        Self { name, path, axes: Vec::new(), fixed: Vec::new(), operator: None, keep: |_| true }
    }

    /// Defines a macro in every variant.
    #[must_use]
    pub fn define(mut self, name: &str, value: &str) -> Self {
        self.fixed.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Compiles with the macro `name` as 0 and as 1. `Variant` gets a `bool`.
    #[must_use]
    pub fn flag(mut self, name: &str) -> Self {
        self.axes.push(Axis { name: name.to_owned(), values: vec![0, 1], is_flag: true });
        self
    }

    /// Compiles with the macro `name` as each of `values`. `Variant` gets a `u32`.
    #[must_use]
    pub fn choice(mut self, name: &str, values: &[u32]) -> Self {
        self.axes.push(Axis { name: name.to_owned(), values: values.into(), is_flag: false });
        self
    }

    /// For a shader that uses vkprim's workgroup includes: also compiles it with emulated
    /// subgroups. The device decides which form runs.
    #[must_use]
    pub fn subgroups(self) -> Self {
        self.flag(EMULATED)
    }

    /// Compiles only the combinations that `keep` accepts.
    #[must_use]
    pub fn only(mut self, keep: fn(&Defines) -> bool) -> Self {
        self.keep = keep;
        self
    }

    pub(crate) fn variants(&self) -> Vec<Defines> {
        let mut all = vec![Defines::default()];
        for axis in &self.axes {
            let with = |base: &Defines, value: u32| {
                Defines([&base.0[..], &[(axis.name.clone(), value)]].concat())
            };
            all = all.iter().flat_map(|d| axis.values.iter().map(move |&v| with(d, v))).collect();
        }
        all.retain(self.keep);
        all
    }
}
