//! Custom operators: a user's GLSL, compiled into vkprim's own kernels.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::quote;

use crate::bridge::{self, Bridge, Extras};
use crate::compile::Compiler;
use crate::fft_operator::{self, FftOperator};
use crate::folders::Folders;
use crate::isolate::{self, Isolated};
use crate::operator_file::{Compiled, OperatorFile};
use crate::operator_types::{PROBE_BINDINGS, SharedStructs, Types, primitive};
use crate::rust::{self, checked_identifier, identifier};
use crate::{Error, Kernel, generate};

/// What messages call the GLSL that vkprim puts after the user's file.
const CALLER: &str = "vkprim";

/// What a shader reads from a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Texel {
    /// `uvec4`, from unsigned integer formats.
    Unsigned,
    /// `ivec4`, from signed integer formats.
    Signed,
    /// `vec4`, from float, normalized, sRGB and depth formats.
    Float,
}

/// A set of custom operators that become one Rust file.
///
/// ```no_run
/// // build.rs
/// use vkprim_build::{Operators, Texel};
///
/// fn main() -> Result<(), vkprim_build::Error> {
///     Operators::new()
///         .buffer("affine", "shaders/affine.glsl")
///         .texture("exposure", "shaders/exposure.glsl", Texel::Float)
///         .write("operators.rs")
/// }
/// ```
///
/// `include!(concat!(env!("OUT_DIR"), "/operators.rs"))` then gives a module per operator. It has
/// the constant `OPERATOR`, and the GLSL's `Element`, `Result` and `Params` as `Pod` types. A struct
/// that several of them define alike is one Rust type.
#[derive(Debug, Default)]
pub struct Operators {
    folders: Folders,
    operators: Vec<Operator>,
}

#[derive(Debug)]
struct Operator {
    name: String,
    path: PathBuf,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Buffer,
    Texture(Texel),
    Map(Texel),
    Ordering,
    Pyramid(Texel),
    Predicate,
    Key,
    Fft,
}

impl Kind {
    /// That of the method that adds one, and that of the texels that it reads.
    fn names(self) -> (&'static str, Option<&'static str>) {
        let glsl = |texel| Some(["uvec4", "ivec4", "vec4"][texel as usize]);
        match self {
            Self::Buffer => ("buffer", None),
            Self::Texture(texel) => ("texture", glsl(texel)),
            Self::Map(texel) => ("texel_map", glsl(texel)),
            Self::Ordering => ("ordering", None),
            Self::Pyramid(texel) => ("pyramid", glsl(texel)),
            Self::Predicate => ("predicate", None),
            Self::Key => ("key", None),
            Self::Fft => ("fft", None),
        }
    }
}

impl Operators {
    /// An empty set. The package must depend on vkprim, whose kernels are compiled again.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder to search for includes, after the folder of the including file.
    #[must_use]
    pub fn include_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.folders.includes.push(dir.into());
        self
    }

    /// Writes to `dir` in place of Cargo's `OUT_DIR`.
    #[must_use]
    pub fn out_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.folders.out = Some(dir.into());
        self
    }

    /// An operator for `Scan::custom` and `Reduce::custom`. The file defines the types `Element`
    /// and `Result`, and these functions. If it defines `Params`, `load` takes that last.
    ///
    /// ```glsl
    /// Result identity();
    /// Result load(Element element, uint index);
    /// Result combine(Result earlier, Result later);
    /// ```
    #[must_use]
    pub fn buffer(self, name: &str, path: impl Into<PathBuf>) -> Self {
        self.with(name, path.into(), Kind::Buffer)
    }

    /// An operator for `TextureReduce::custom`. It is written as for a [buffer](Self::buffer),
    /// with no `Element`, and with `Result load(vec4 texel, uvec2 at)`.
    #[must_use]
    pub fn texture(self, name: &str, path: impl Into<PathBuf>, texel: Texel) -> Self {
        self.with(name, path.into(), Kind::Texture(texel))
    }

    /// The per-texel map of a histogram. The file defines `float map(vec4 texel, uvec2 at)`, which
    /// takes `Params` last if the file defines that.
    #[must_use]
    pub fn texel_map(self, name: &str, path: impl Into<PathBuf>, texel: Texel) -> Self {
        self.with(name, path.into(), Kind::Map(texel))
    }

    /// An operator for `Pyramid::custom`. The file defines the type `Result` and these functions.
    /// If it defines `Params`, `load` and `finish` take that last.
    ///
    /// ```glsl
    /// Result load(vec4 texel, uvec2 at);
    /// Result combine(Result a, Result b);
    /// vec4 finish(Result result, uint texels);
    /// ```
    #[must_use]
    pub fn pyramid(self, name: &str, path: impl Into<PathBuf>, texel: Texel) -> Self {
        self.with(name, path.into(), Kind::Pyramid(texel))
    }

    /// A load, a store or both, for `custom` on a transform or a convolution. The file defines the
    /// types of the functions that it has. They take `Params` last if it defines that.
    ///
    /// ```glsl
    /// Loaded load(Input element, uvec3 at, uint item);  // With no `Input`, it takes no element.
    /// Output store(Stored number, uvec3 at, uint item); // With no `Output`, it is `void`.
    /// ```
    #[must_use]
    pub fn fft(self, name: &str, path: impl Into<PathBuf>) -> Self {
        self.with(name, path.into(), Kind::Fft)
    }

    /// An ordering for `Sort::by`, `Grade::by` and `Merge::by`. The file defines the type `Key`,
    /// which becomes a `Pod` type of the module, and `bool less(Key a, Key b)`. It has no `Params`.
    #[must_use]
    pub fn ordering(self, name: &str, path: impl Into<PathBuf>) -> Self {
        self.with(name, path.into(), Kind::Ordering)
    }

    /// A predicate for `Select::by`. The file defines the type `Element`, and
    /// `bool keep(Element element, uint index)`, which takes `Params` last if the file defines
    /// that.
    #[must_use]
    pub fn predicate(self, name: &str, path: impl Into<PathBuf>) -> Self {
        self.with(name, path.into(), Kind::Predicate)
    }

    /// Keys for `computed_by` on a sort, a grade or a top-k. The file defines the types `Element` and
    /// `Key`, and these functions, of which `keep` is optional. They take `Params` last if the file
    /// defines that.
    ///
    /// ```glsl
    /// Key key(Element element, uint index);
    /// bool keep(Element element, uint index);
    /// ```
    #[must_use]
    pub fn key(self, name: &str, path: impl Into<PathBuf>) -> Self {
        self.with(name, path.into(), Kind::Key)
    }

    /// Compiles the operators, writes the Rust file `name` to `OUT_DIR`, and tells Cargo which
    /// files were read.
    pub fn write(self, name: &str) -> Result<(), Error> {
        let (out_dir, glsl) = (self.folders.out()?, self.glsl()?);
        let (mut modules, mut read) = (TokenStream::new(), BTreeSet::new());
        let mut structs = SharedStructs::new();
        for operator in &self.operators {
            checked_identifier(&operator.name)?;
            let dir = out_dir.join(format!("{name}.{}", operator.name));
            let compiler = self.compiler_in(&dir)?;
            let compiled = operator.compile(&compiler, &dir, &glsl)?;
            modules.extend(operator.module(compiled, &mut structs)?);
            // Cargo would take the files written here for a change, and run the script again.
            read.extend(compiler.files_read().into_iter().filter(|file| !file.starts_with(&dir)));
        }
        read.iter().for_each(|file| println!("cargo:rerun-if-changed={}", file.display()));
        rust::write_file(&out_dir.join(name), modules)
    }

    /// For `vkprim-export`: compiles the last operator, for a library that loads it at run time.
    #[doc(hidden)]
    pub fn into_file(self) -> Result<OperatorFile, Error> {
        let (dir, glsl) = (self.folders.out()?.join("operator"), self.glsl()?);
        let operator =
            self.operators.last().ok_or_else(|| Error::Io("there is no operator".into()))?;
        let compiled = operator.compile(&self.compiler_in(&dir)?, &dir, &glsl)?;
        OperatorFile::new(&operator.name, operator.kind.names(), &compiled, &glsl)
    }

    /// vkprim's own folder of that name.
    fn glsl(&self) -> Result<PathBuf, Error> {
        let include =
            self.folders.includes.iter().find(|dir| dir.join("vkprim/grid.glsl").is_file());
        include.map(|dir| dir.join("..")).ok_or_else(|| {
            Error::Io("vkprim's shaders were not found; add vkprim to [dependencies]".into())
        })
    }

    fn compiler_in(&self, dir: &Path) -> Result<Compiler, Error> {
        fs::create_dir_all(dir).map_err(|e| Error::io(dir, e))?;
        Compiler::new([&[dir.to_owned()], &self.folders.includes[..]].concat(), dir.to_owned())
    }

    fn with(mut self, name: &str, path: PathBuf, kind: Kind) -> Self {
        self.operators.push(Operator { name: name.to_owned(), path, kind });
        self
    }
}

impl Operator {
    fn compile(&self, compiler: &Compiler, dir: &Path, glsl: &Path) -> Result<Compiled, Error> {
        let path = fs::metadata(&self.path).and_then(|_| std::path::absolute(&self.path));
        let path = path.map_err(|e| Error::io(&self.path, e))?;
        let preprocess = |ours: &str| {
            let source = format!("#version 450\n#include \"{}\"\n{ours}", path.display());
            compiler.preprocess(&source, CALLER)
        };
        let queries: String = self.type_names().iter().map(|name| isolate::query(name)).collect();
        let alone = preprocess("")?;
        let probed = preprocess(&queries).and_then(|queried| Isolated::new(&queried));
        // Alone first, so that a fault in the file is reported with nothing of ours after it.
        // One that calls functions of ours has its turn once those can be declared.
        let reads_extras = |file: &Isolated| !Extras::new(self.kind, &file.types).is_empty();
        let calls_ours = self.kind == Kind::Fft || probed.as_ref().is_ok_and(reads_extras);
        if !calls_ours {
            compiler.check(&isolate::alone(&alone), &path.to_string_lossy())?;
        }
        let probed = probed?;
        let (fft, extras) = (FftOperator(&probed.types), Extras::new(self.kind, &probed.types));
        let prototypes =
            if self.kind == Kind::Fft { fft.prototypes() } else { extras.prototypes() };
        if calls_ours {
            let declared = probed.around(&format!("{prototypes}void main() {{}}\n"))?;
            compiler.check(&declared, &path.to_string_lossy())?;
        }
        if self.kind == Kind::Fft {
            fft.check().map_err(|why| Error::Compile(format!("{}: {why}", self.path.display())))?;
        }
        let types = self.types(compiler, dir, &probed, &prototypes)?;
        let unfit = |why| Error::Interface(format!("{}: {why}", self.path.display()));
        let signature = self.signature(&fft, &types).map_err(unfit)?;
        let bridge = Bridge::new(self.kind, &probed);
        let declarations = bridge.declarations(&probed.types, &types, &extras).map_err(unfit)?;
        write(&dir.join(bridge::FILE), &declarations)?;
        let called = preprocess(&bridge.definitions()).map_err(|e| self.blame(e))?;
        let operator = Isolated::new(&called)?.after(&extras.definitions());

        let mut kernels = Vec::new();
        for mut kernel in self.kernels(glsl, &probed, &types) {
            kernel.operator = Some(operator.clone());
            let variants = compiler.compile_variants(&kernel).map_err(|e| self.blame(e))?;
            kernels.push((kernel, variants));
        }
        Ok(Compiled { type_names: probed.types, types, signature, kernels })
    }

    fn module(
        &self,
        compiled: Compiled,
        structs: &mut SharedStructs,
    ) -> Result<TokenStream, Error> {
        let Compiled { types, signature, kernels, .. } = compiled;
        let (mut modules, mut arms) = (Vec::new(), Vec::new());
        for (kernel, variants) in kernels {
            modules.push(generate::module(&kernel, &variants)?);
            // In full, since a struct of the user's may be called `Default`.
            let default = quote!(::core::default::Default::default());
            let (name, module) = (&kernel.name, identifier(&kernel.name));
            arms.push(quote!(#name => vkp_kernels::#module::shader(device, #default, #default),));
        }
        let params = if types.params_bytes().is_some() { quote!(Params) } else { quote!(()) };
        let (name, module) = (&self.name, identifier(&self.name));
        let rust = types.rust(&module, structs);
        Ok(quote! {
            #[allow(dead_code, missing_docs, unused, nonstandard_style, clippy::all, clippy::pedantic)]
            pub mod #module {
                #rust
                mod vkp_kernels { #(#modules)* }
                pub const OPERATOR: ::vkprim::Operator<#signature, #params> =
                    ::vkprim::Operator::generated(#name, |device, kernel| {
                        Some(match kernel { #(#arms)* _ => return None })
                    });
            }
        })
    }

    /// What it takes and what it gives, as the first two parameters of `Operator`.
    fn signature(&self, fft: &FftOperator, types: &Types) -> Result<TokenStream, String> {
        let texture = |texel| {
            let channel = primitive(["u32", "i32", "f32"][texel as usize]);
            quote!(::vkprim::Texture<#channel>)
        };
        let (input, output) = match self.kind {
            Kind::Buffer => (quote!(Element), quote!(Result)),
            Kind::Texture(texel) | Kind::Pyramid(texel) => (texture(texel), quote!(Result)),
            Kind::Map(texel) => (texture(texel), primitive("f32")),
            Kind::Ordering => (quote!(Key), quote!(::core::cmp::Ordering)),
            Kind::Predicate => (quote!(Element), primitive("bool")),
            Kind::Key => (quote!(Element), types.computed_key()?),
            Kind::Fft => return Ok(fft.signature()),
        };
        Ok(quote!(#input, #output))
    }

    /// The types of the interface. All but `Params` and the extras must be defined, except for an FFT.
    fn type_names(&self) -> &'static [&'static str] {
        match self.kind {
            Kind::Buffer => &["Element", "Result", "Params", "Extra", "SecondExtra"],
            Kind::Texture(_) | Kind::Pyramid(_) => &["Result", "Params", "Extra", "SecondExtra"],
            Kind::Map(_) => &["Params", "Extra", "SecondExtra"],
            Kind::Ordering => &["Key"],
            Kind::Predicate => &["Element", "Params", "Extra", "SecondExtra"],
            Kind::Key => &["Element", "Key", "Params", "Extra", "SecondExtra"],
            Kind::Fft => &fft_operator::TYPES,
        }
    }

    /// Reflects the operator's types from a shader that only declares buffers of them.
    fn types(
        &self,
        compiler: &Compiler,
        dir: &Path,
        operator: &Isolated,
        prototypes: &str,
    ) -> Result<Types, Error> {
        let path = self.path.display();
        let mut source =
            format!("#version 450\n{}{prototypes}", bridge::type_macros(&operator.types));
        for (binding, name) in PROBE_BINDINGS.iter().enumerate() {
            if operator.types.contains_key(*name) {
                source += &format!(
                    "layout(binding = {binding}) buffer Vkp{name} {{ {name} vkp_{name}s[]; }};\n\
                     {name} vkp_{name};\n"
                );
            } else if !["Params", "Extra", "SecondExtra"].contains(name)
                && self.kind != Kind::Fft
                && self.type_names().contains(name)
            {
                let why = format!("{path}: define {name}, as a struct or a macro");
                return Err(Error::Compile(why));
            }
        }
        let mut probe = Kernel::new("probe", dir.join("probe.comp"));
        probe.operator = Some(operator.clone());
        write(&probe.path, &(source + "void main() {}\n"))?;
        let variants = compiler.compile_variants(&probe).map_err(|error| match error {
            Error::Compile(text) => {
                let names = Vec::from_iter(operator.types.keys().cloned()).join(", ");
                Error::Compile(format!("{path}: each of {names} must be a type.\n{text}"))
            }
            other => other,
        })?;
        let plain = variants.first().map(|v| v.spirv.with_extension("plain")).unwrap_or_default();
        let spirv = fs::read(&plain).map_err(|e| Error::io(&plain, e))?;
        Types::reflect(&spirv).map_err(|why| Error::Interface(format!("{path}: {why}")))
    }

    fn kernels(&self, glsl: &Path, file: &Isolated, types: &Types) -> Vec<Kernel> {
        let kernel = |operation: &str, step: &str| {
            let path = glsl.join(format!("{operation}/{step}.comp"));
            Kernel::new(&format!("{operation}_{step}"), path).define("VKP_CUSTOM", "1")
        };
        let reading = |kernel: Kernel, texel| kernel.define("TEXEL", &(texel as u32).to_string());
        match self.kind {
            Kind::Buffer => {
                let scan = ["totals", "spine", "tiles", "part_totals", "part_spine", "part_tiles"];
                let scan = scan.map(|step| kernel("scan", step));
                let reduce = ["tiles", "finish", "inner_tiles", "segments"];
                scan.into_iter().chain(reduce.map(|step| kernel("reduce", step))).collect()
            }
            Kind::Texture(texel) => {
                vec![reading(kernel("reduce", "texels"), texel), kernel("reduce", "finish")]
            }
            Kind::Map(texel) => vec![reading(kernel("bincount", "texels"), texel)],
            Kind::Pyramid(texel) => {
                let form = |(name, images)| {
                    let kernel = Kernel::new(name, glsl.join("pyramid/levels.comp"));
                    reading(kernel.define("VKP_CUSTOM", "1").define("IMAGES", images), texel)
                };
                [("pyramid_few", "4"), ("pyramid_many", "6")].map(form).into()
            }
            Kind::Fft => FftOperator(&file.types).kernels(glsl),
            Kind::Ordering => {
                let quicksort = Kernel::new("quicksort", glsl.join("sort/quicksort.comp"));
                let merge = ["plan", "blocks", "cuts", "tiles"].map(|step| kernel("merge", step));
                [quicksort.define("VKP_CUSTOM", "1").subgroups()].into_iter().chain(merge).collect()
            }
            Kind::Predicate => {
                let select = |name, in_bytes| {
                    let select = Kernel::new(name, glsl.join("select/select.comp"));
                    let select = select.define("IN_BYTES", in_bytes).define("FLOAT64", "0");
                    select.define("VKP_CUSTOM", "1").subgroups()
                };
                let may_be_half = types.element_floats() == Some((1, 1));
                let of_halves = may_be_half.then(|| select("select_halves", "1"));
                std::iter::once(select("select", "0")).chain(of_halves).collect()
            }
            Kind::Key if file.defines_function("keep") => {
                vec![kernel("computed", "kept_keys").define("FLOAT64", "0").subgroups()]
            }
            Kind::Key => vec![kernel("computed", "keys")],
        }
    }

    /// The file compiles alone, so this error is in how it fits vkprim's kernels.
    fn blame(&self, error: Error) -> Error {
        let Error::Compile(text) = error else { return error };
        let functions = match self.kind {
            Kind::Map(_) => "map",
            Kind::Ordering => "less",
            Kind::Fft => "load and store",
            Kind::Pyramid(_) => "load, combine and finish",
            Kind::Predicate => "keep",
            Kind::Key => "key and keep",
            _ => "identity, load and combine",
        };
        Error::Compile(format!(
            "{}: does not fit vkprim's kernels. Check the signatures of {functions}.\n{text}",
            self.path.display()
        ))
    }
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    fs::write(path, text).map_err(|e| Error::io(path, e))
}
