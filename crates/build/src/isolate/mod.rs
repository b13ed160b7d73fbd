//! Keeps the names of a user's operator and of vkprim's kernels apart, whatever either side uses.
//!
//! | names | are kept apart because |
//! |---|---|
//! | macros | each side is preprocessed alone |
//! | the user's globals, functions and structs | they get a prefix |
//! | the user's overloads of built-in functions | they come after the kernel |
//! | locals and members | they have scopes of their own |

mod built_in;
mod globals;

use std::collections::{BTreeMap, BTreeSet};

use crate::{Error, tokens};

/// No name in vkprim's GLSL has a digit there. With `_` last, `_name` would get the reserved `__`.
const PREFIX: &str = "vkp_0";
/// Starts a line that asks what a type's name stands for.
const QUERY: &str = "vkp_query";

/// What a global of the user's is called inside a kernel.
pub(crate) fn renamed(name: &str) -> String {
    format!("{PREFIX}{name}")
}

/// A message or a reflected name, as the user would spell it.
pub(crate) fn restored(text: &str) -> String {
    text.replace(PREFIX, "")
}

/// GLSL to put after the user's file, so that [`Isolated::types`] has `name` if the file does.
pub(crate) fn query(name: &str) -> String {
    format!("{QUERY} vkp_{name} = {name};\n")
}

/// A shader of the preprocessed file as it was written, for the compiler to find faults in.
pub(crate) fn alone(preprocessed: &str) -> String {
    let mut tokens = tokens::split(preprocessed);
    tokens.iter_mut().for_each(|token| token.renamed = token.text == "main");
    format!("#version 450\n{}void main() {{}}\n", tokens::join(&tokens))
}

/// A user's file, in the two parts that go round a kernel.
#[derive(Clone)]
pub(crate) struct Isolated {
    /// Types, and the constants that they may need.
    head: String,
    /// Functions, and the variables that need them.
    tail: String,
    /// The GLSL for each type that was [queried](query) and is defined.
    pub types: BTreeMap<String, String>,
    functions: BTreeSet<String>,
}

impl Isolated {
    pub fn new(preprocessed: &str) -> Result<Self, Error> {
        let mut tokens = tokens::split(preprocessed);
        let (mut head, mut tail, mut types) = (Vec::new(), Vec::new(), BTreeMap::new());
        let (mut in_tail, mut functions) = (BTreeSet::new(), BTreeSet::new());
        for global in globals::rename(&mut tokens) {
            let tokens = &tokens[global.tokens];
            if global.is_function {
                functions.extend(global.names.iter().map(|&name| name.to_owned()));
            }
            let has = |word| tokens.iter().any(|token| token.text == word);
            match tokens {
                [query, name, _, ty @ .., _] if query.text == QUERY => {
                    let name = name.text.trim_start_matches("vkp_");
                    let glsl: String = ty.iter().map(|token| token.spelling()).collect();
                    types.extend((glsl.trim() != name).then(|| (name.to_owned(), glsl)));
                }
                [directive] if directive.is_directive() => {
                    head.push(directive);
                    tail.push(directive);
                }
                // Their numbers are a namespace too, and it is all the kernels'.
                [first, ..] if has("layout") && !has("buffer_reference") => {
                    return Err(Error::Compile(format!(
                        "{}:{}: error: an operator cannot declare bindings, push constants, \
                         specialization constants or a workgroup size; pass values in Params",
                        first.file(),
                        first.line
                    )));
                }
                _ if global.is_function
                    || !has("const") && in_tail.iter().any(|name| has(*name)) && !has("struct") =>
                {
                    in_tail.extend(global.names);
                    tail.extend(tokens);
                }
                _ => head.extend(tokens),
            }
        }
        Ok(Self { head: tokens::join(head), tail: tokens::join(tail), types, functions })
    }

    pub fn defines_function(&self, name: &str) -> bool {
        self.functions.contains(name)
    }

    /// Puts GLSL of ours between the kernel and the file's functions.
    pub fn after(mut self, glsl: &str) -> Self {
        self.tail.insert_str(0, glsl);
        self
    }

    /// The whole shader. It must be compiled with no macros defined.
    pub fn around(&self, preprocessed_kernel: &str) -> Result<String, Error> {
        let kernel = tokens::split(preprocessed_kernel);
        // The one way left for a kernel's name to reach the user's functions.
        let globals = globals::rename(&mut kernel.clone());
        if let Some(name) = globals.iter().flat_map(|g| &g.names).find(|n| built_in::is_built_in(n))
        {
            return Err(Error::Interface(format!("a kernel of vkprim's hides GLSL's {name}")));
        }
        Ok(format!("#version 450\n{}{}{}", self.head, tokens::join(&kernel), self.tail))
    }
}
