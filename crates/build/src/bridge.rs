//! How vkprim's kernels reach an operator: through functions of ours, which are preprocessed with
//! the user's file, since any name of its interface may be a macro.

use std::collections::BTreeMap;

use crate::fft_operator::FftOperator;
use crate::isolate::{Isolated, renamed};
use crate::operator_types::{MAX_PARAMS_BYTES, Types};
use crate::operators::{Kind, Texel};

/// The file through which vkprim's kernels include an operator.
pub(crate) const FILE: &str = "vkprim_operator.glsl";

/// The room for parameters in the kernels' push constant `params`.
const PUSHED_BYTES: u32 = 64;
/// The uniform buffer for those that need more. The bindings here are as vkprim's `numbering.rs` has them.
pub(crate) const PARAMS_BINDING: u32 = 14;

/// A buffer that an operator may read besides its input.
pub(crate) struct Extra {
    pub ty: &'static str,
    /// The function that reads it. Its array is named after that.
    function: &'static str,
    binding: u32,
    /// The word of `params` that holds the index of its first element. The next holds its length.
    pub start_word: u32,
}

pub(crate) const EXTRAS: [Extra; 2] = [
    Extra { ty: "Extra", function: "vkp_extra", binding: 11, start_word: 12 },
    Extra { ty: "SecondExtra", function: "vkp_second_extra", binding: 12, start_word: 14 },
];

impl Extra {
    pub fn array(&self) -> String {
        format!("{}_elements", self.function)
    }
}

/// Those that a file with these `types` reads. An FFT's kernel has an `Extra` of its own.
pub(crate) struct Extras<'a>(Vec<(&'static Extra, &'a str)>);

impl<'a> Extras<'a> {
    pub fn new(kind: Kind, types: &'a BTreeMap<String, String>) -> Self {
        let defined = EXTRAS.iter().filter_map(|extra| Some((extra, &**types.get(extra.ty)?)));
        Self(defined.filter(|_| kind != Kind::Fft).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn prototypes(&self) -> String {
        let declare = |&(Extra { function, .. }, glsl): &(&Extra, &str)| {
            format!("{glsl} {function}(uint index);\nuint {function}_len();\n")
        };
        self.0.iter().map(declare).collect()
    }

    /// They follow the kernel, whose push constants they read. No index leaves the slice.
    pub fn definitions(&self) -> String {
        let define = |&(extra, glsl): &(&Extra, &str)| {
            let (Extra { ty, function, binding, start_word }, array) = (extra, extra.array());
            format!(
                "layout(binding = {binding}) readonly buffer Vkp{ty}s {{ {glsl} {array}[]; }};\n\
                 uint {function}_len() {{ return push.params[{start_word} + 1]; }}\n\
                 {glsl} {function}(uint index) {{\n\
                 return {array}[push.params[{start_word}] + min(index, {function}_len() - 1u)];\n}}\n"
            )
        };
        self.0.iter().map(define).collect()
    }

    /// What they leave of the push constants for `Params`.
    fn room_for_params(&self) -> u32 {
        self.0.first().map_or(PUSHED_BYTES, |(extra, _)| 4 * extra.start_word)
    }
}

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
    pub fn new(kind: Kind, file: &Isolated) -> Self {
        let (types, has_params) = (&file.types, file.types.contains_key("Params"));
        let function = Function::new;
        let load =
            |result, name, takes: &[_]| function(result, name, takes).with_params("VKP_LOAD");
        let combine = || function("Result", "combine", &["Result", "Result"]);
        let keep = || load("bool", "keep", &["Element", "uint"]);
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
            Kind::Predicate => vec![keep()],
            Kind::Key => {
                let key = function("Key", "key", &["Element", "uint"]).with_params("VKP_KEY");
                std::iter::once(key).chain(file.defines_function("keep").then(keep)).collect()
            }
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

    /// The text of [`FILE`], for a file with these names for its `types`.
    pub fn declarations(
        &self,
        names: &BTreeMap<String, String>,
        types: &Types,
        extras: &Extras,
    ) -> Result<String, String> {
        let mut glsl = type_macros(names);
        let params = if types.params_bytes() > Some(extras.room_for_params()) {
            let quads = MAX_PARAMS_BYTES / 16;
            glsl += &format!(
                "layout(binding = {PARAMS_BINDING}) uniform VkpParams {{ uvec4 vkp_params[{quads}]; }};\n"
            );
            types.params_glsl(|word| format!("vkp_params[{}][{}]", word / 4, word % 4))?
        } else {
            types.params_glsl(|word| format!("push.params[{word}]"))?
        };
        let params = params.as_deref();
        // For `tile/elements.glsl`.
        if let Some((floats, stored)) = types.element_floats() {
            let halves = Vec::from_iter((0..floats).map(|i| format!("half_at((first) + {i}u)")));
            glsl += &format!("#define VKP_ELEMENT_HALVES {stored}u\n");
            glsl += &format!("#define VKP_ELEMENT_FROM(first) Element({})\n", halves.join(", "));
        }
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
        Ok(glsl)
    }
}

/// Gives the operator's types their documented names.
pub(crate) fn type_macros(types: &BTreeMap<String, String>) -> String {
    types.iter().map(|(name, glsl)| format!("#define {name} {glsl}\n")).collect()
}
