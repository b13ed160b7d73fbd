//! How vkprim's kernels reach an operator: through functions of ours, which are preprocessed with
//! the user's file, since any name of its interface may be a macro.

use std::collections::BTreeMap;

use crate::fft_operator::FftOperator;
use crate::isolate::renamed;
use crate::operators::{Kind, Texel};

/// The file through which vkprim's kernels include an operator.
pub(crate) const FILE: &str = "vkprim_operator.glsl";

/// A function of the operator's interface.
pub(crate) struct Function {
    result: &'static str,
    name: &'static str,
    takes: Vec<&'static str>,
    /// If it takes the parameters last, the macro through which kernels call it without them.
    with_params: Option<&'static str>,
}

impl Function {
    pub fn new(result: &'static str, name: &'static str, takes: &[&'static str]) -> Self {
        Self { result, name, takes: takes.into(), with_params: None }
    }

    pub fn with_params(self, called: &'static str) -> Self {
        Self { with_params: Some(called), ..self }
    }
}

pub(crate) struct Bridge {
    functions: Vec<Function>,
}

impl Bridge {
    pub fn new(kind: Kind, types: &BTreeMap<String, String>, has_params: bool) -> Self {
        let function = Function::new;
        let load =
            |result, name, takes: &[_]| function(result, name, takes).with_params("VKP_LOAD");
        let combine = || function("Result", "combine", &["Result", "Result"]);
        let texel = |texel| match texel {
            Texel::Unsigned => "uvec4",
            Texel::Signed => "ivec4",
            Texel::Float => "vec4",
        };
        let fold = |takes: &[_]| {
            vec![load("Result", "load", takes), function("Result", "identity", &[]), combine()]
        };
        let mut functions = match kind {
            Kind::Buffer => fold(&["Element", "uint"]),
            Kind::Texture(of) => fold(&[texel(of), "uvec2"]),
            Kind::Map(of) => vec![load("float", "map", &[texel(of), "uvec2"])],
            Kind::Ordering => vec![function("bool", "less", &["Key", "Key"])],
            Kind::Fft => FftOperator(types).functions(),
            Kind::Pyramid(of) => vec![
                load("Result", "load", &[texel(of), "uvec2"]),
                combine(),
                function("vec4", "finish", &["Result", "uint"]).with_params("VKP_FINISH"),
            ],
            Kind::Predicate => vec![load("bool", "keep", &["Element", "uint"])],
        };
        for function in functions.iter_mut().filter(|f| has_params && f.with_params.is_some()) {
            function.takes.push("Params");
        }
        Self { functions }
    }

    /// What follows the user's file.
    pub fn definitions(&self) -> String {
        let define = |Function { result, name, takes, .. }: &Function| {
            let arguments = Vec::from_iter((0..takes.len()).map(|i| format!("vkp_argument{i}")));
            let parameters = takes.iter().zip(&arguments).map(|(ty, name)| format!("{ty} {name}"));
            let (parameters, arguments) =
                (Vec::from_iter(parameters).join(", "), arguments.join(", "));
            let gives = if *result == "void" { "" } else { "return " };
            format!("{result} vkp_{name}({parameters}) {{ {gives}{name}({arguments}); }}\n")
        };
        self.functions.iter().map(define).collect()
    }

    /// The text of [`FILE`]. `params` makes the `Params` from the push constants.
    pub fn declarations(&self, types: &BTreeMap<String, String>, params: Option<&str>) -> String {
        let mut glsl = type_macros(types);
        for Function { result, name, takes, with_params } in &self.functions {
            let ours = renamed(&format!("vkp_{name}"));
            glsl += &format!("{result} {ours}({});\n", takes.join(", "));
            glsl += &match with_params {
                Some(called) => {
                    let given = 0..takes.len() - usize::from(params.is_some());
                    let given = Vec::from_iter(given.map(|i| format!("vkp_x{i}"))).join(", ");
                    let params = params.map_or(String::new(), |params| format!(", {params}"));
                    format!("#define {called}({given}) {ours}({given}{params})\n")
                }
                None => format!("#define {name} {ours}\n"),
            };
        }
        glsl
    }
}

/// Gives the operator's types their documented names.
pub(crate) fn type_macros(types: &BTreeMap<String, String>) -> String {
    types.iter().map(|(name, glsl)| format!("#define {name} {glsl}\n")).collect()
}
