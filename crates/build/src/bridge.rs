//! How vkprim's kernels reach an operator: through functions of ours, which are preprocessed with
//! the user's file, since any name of its interface may be a macro.

use std::collections::BTreeMap;

use crate::isolate::renamed;
use crate::operators::{Kind, Texel};

/// The file through which vkprim's kernels include an operator.
pub(crate) const FILE: &str = "vkprim_operator.glsl";

/// A function of the operator's interface.
struct Function {
    result: &'static str,
    name: &'static str,
    takes: Vec<&'static str>,
}

pub(crate) struct Bridge {
    /// `load` or `map` is first, if there is one.
    functions: Vec<Function>,
    loads: bool,
}

impl Bridge {
    pub fn new(kind: Kind, has_params: bool) -> Self {
        let function = |result, name, takes: &[_]| Function { result, name, takes: takes.into() };
        let texel = |texel| match texel {
            Texel::Unsigned => "uvec4",
            Texel::Signed => "ivec4",
            Texel::Float => "vec4",
        };
        let fold = |takes| {
            vec![
                function("Result", "load", takes),
                function("Result", "identity", &[]),
                function("Result", "combine", &["Result", "Result"]),
            ]
        };
        let mut functions = match kind {
            Kind::Buffer => fold(&["Element", "uint"]),
            Kind::Texture(of) => fold(&[texel(of), "uvec2"]),
            Kind::Map(of) => vec![function("float", "map", &[texel(of), "uvec2"])],
            Kind::Ordering => vec![function("bool", "less", &["Key", "Key"])],
        };
        functions[0].takes.extend(has_params.then_some("Params"));
        Self { functions, loads: kind != Kind::Ordering }
    }

    /// What follows the user's file.
    pub fn definitions(&self) -> String {
        let define = |Function { result, name, takes }: &Function| {
            let arguments = Vec::from_iter((0..takes.len()).map(|i| format!("vkp_argument{i}")));
            let parameters = takes.iter().zip(&arguments).map(|(ty, name)| format!("{ty} {name}"));
            let (parameters, arguments) =
                (Vec::from_iter(parameters).join(", "), arguments.join(", "));
            format!("{result} vkp_{name}({parameters}) {{ return {name}({arguments}); }}\n")
        };
        self.functions.iter().map(define).collect()
    }

    /// The text of [`FILE`]. `params` makes the `Params` from the push constants.
    pub fn declarations(&self, types: &BTreeMap<String, String>, params: Option<&str>) -> String {
        let mut glsl = type_macros(types);
        for (index, Function { result, name, takes }) in self.functions.iter().enumerate() {
            let ours = renamed(&format!("vkp_{name}"));
            glsl += &format!("{result} {ours}({});\n", takes.join(", "));
            glsl += &if self.loads && index == 0 {
                let params = params.map_or(String::new(), |params| format!(", {params}"));
                format!("#define VKP_LOAD(vkp_x, vkp_at) {ours}(vkp_x, vkp_at{params})\n")
            } else {
                format!("#define {name} {ours}\n")
            };
        }
        glsl
    }
}

/// Gives the operator's types their documented names.
pub(crate) fn type_macros(types: &BTreeMap<String, String>) -> String {
    types.iter().map(|(name, glsl)| format!("#define {name} {glsl}\n")).collect()
}
