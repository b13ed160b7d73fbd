//! GLSL to SPIR-V, with includes and a cache keyed by the preprocessed source.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs, process, thread};

use shaderc::{CompileOptions, OptimizationLevel, ResolvedInclude, ShaderKind};

use crate::reflect::{self, Interface, Usage};
use crate::{Defines, Error, Kernel, isolate, pack, repair, words};

/// Stops a file that includes itself.
const MAX_INCLUDE_DEPTH: usize = 64;
/// For vkprim's own scripts, whose lints, tests and programs each have an `OUT_DIR` of their own.
const SHARED_CACHE: &str = "VKPRIM_SHADER_CACHE";

pub(crate) struct Variant {
    pub defines: Defines,
    /// The optimised module, packed. Beside it is the same as a `.spv`.
    pub spirv: PathBuf,
    pub interface: Interface,
    pub usage: Usage,
}

pub(crate) struct Compiler {
    shaderc: shaderc::Compiler,
    include_dirs: Vec<PathBuf>,
    cache: PathBuf,
    read: Mutex<BTreeSet<PathBuf>>,
}

impl Compiler {
    pub fn new(include_dirs: Vec<PathBuf>, cache: PathBuf) -> Result<Self, Error> {
        let shaderc = shaderc::Compiler::new().map_err(compile_error)?;
        Ok(Self { shaderc, include_dirs, cache, read: Mutex::default() })
    }

    pub fn files_read(self) -> BTreeSet<PathBuf> {
        self.read.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn compile_variants(&self, kernel: &Kernel) -> Result<Vec<Variant>, Error> {
        let source = &self.read(&kernel.path)?;
        let all = kernel.variants();
        let jobs = env::var("NUM_JOBS").ok().and_then(|n| n.parse().ok()).unwrap_or(1usize);
        let compile = |part: &[Defines]| -> Vec<_> {
            part.iter().map(|defines| self.compile(kernel, source, defines)).collect()
        };
        thread::scope(|scope| {
            let parts = all.chunks(all.len().div_ceil(jobs.max(1)).max(1));
            let workers: Vec<_> = parts.map(|part| scope.spawn(move || compile(part))).collect();
            let join = |w: thread::ScopedJoinHandle<_>| {
                w.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            workers.into_iter().flat_map(join).collect()
        })
    }

    /// Expands the includes and macros of `source`, as if it were the file `name`.
    pub fn preprocess(&self, source: &str, name: &str) -> Result<String, Error> {
        self.expand(source, name, &self.options()?)
    }

    /// Compiles `source` only for its errors.
    pub fn check(&self, source: &str, name: &str) -> Result<(), Error> {
        self.build(source, name, &self.options()?).map(drop)
    }

    fn expand(&self, source: &str, name: &str, options: &CompileOptions) -> Result<String, Error> {
        let text = self.shaderc.preprocess(source, name, "main", Some(options));
        Ok(text.map_err(compile_error)?.as_text())
    }

    fn compile(&self, kernel: &Kernel, source: &str, defines: &Defines) -> Result<Variant, Error> {
        let name = kernel.path.to_string_lossy();
        let mut options = self.options()?;
        for (name, value) in &kernel.fixed {
            options.add_macro_definition(name, Some(value));
        }
        for (name, value) in &defines.0 {
            options.add_macro_definition(name, Some(&value.to_string()));
        }
        let mut text = self.expand(source, &name, &options)?;
        let source = match &kernel.operator {
            Some(operator) => {
                (text, options) = (operator.around(&text)?, self.options()?);
                &text
            }
            None => source,
        };
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), repair::REVISION, &text).hash(&mut hasher);
        let spirv = self.cache.join(format!("{}-{:016x}.spv", kernel.name, hasher.finish()));
        let named = |why: String| Error::Interface(format!("{name}: {why}"));

        // Optimisation strips names and unused bindings: the plain module tells what is
        // declared, and the optimised one what is used.
        let plain = cached(&spirv.with_extension("plain"), || self.build(source, &name, &options))?;
        let interface = reflect::interface(&plain).map_err(named)?;
        let optimised = cached(&spirv, || {
            let guarded = repair::hide_unroll_hints(&text);
            let mut options = if guarded.is_some() { self.options()? } else { options };
            options.set_optimization_level(OptimizationLevel::Performance);
            let module = self.build(guarded.as_deref().unwrap_or(source), &name, &options)?;
            repair::repaired(&module, &interface).map_err(named)
        })?;
        let usage = reflect::usage(&optimised).map_err(named)?;
        let spirv = spirv.with_extension("packed");
        cached(&spirv, || Ok(pack::packed(&words::of(&optimised))))?;
        Ok(Variant { defines: defines.clone(), spirv, interface, usage })
    }

    fn build(&self, source: &str, name: &str, options: &CompileOptions) -> Result<Vec<u8>, Error> {
        let kind = ShaderKind::Compute;
        let module = self.shaderc.compile_into_spirv(source, kind, name, "main", Some(options));
        Ok(module.map_err(compile_error)?.as_binary_u8().to_vec())
    }

    fn options(&self) -> Result<CompileOptions<'_>, Error> {
        let mut options = CompileOptions::new().map_err(compile_error)?;
        options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_1 as u32);
        options.set_include_callback(|name, _, from, depth| self.include(name, from, depth));
        Ok(options)
    }

    fn include(&self, name: &str, from: &str, depth: usize) -> Result<ResolvedInclude, String> {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(format!(
                "includes nest over {MAX_INCLUDE_DEPTH} deep; add an include guard"
            ));
        }
        let dirs =
            Path::new(from).parent().into_iter().chain(self.include_dirs.iter().map(|d| &**d));
        let path = dirs.map(|dir| dir.join(name)).find(|path| path.is_file()).ok_or_else(|| {
            format!("{name} is neither beside {from} nor in {:?}", self.include_dirs)
        })?;
        let content = self.read(&path).map_err(|e| e.to_string())?;
        Ok(ResolvedInclude { resolved_name: path.to_string_lossy().into_owned(), content })
    }

    fn read(&self, path: &Path) -> Result<String, Error> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        let text = fs::read_to_string(path).map_err(|e| Error::io(path, e))?;
        if text.contains('\0') {
            return Err(Error::Compile(format!("{}: holds a NUL byte", path.display())));
        }
        Ok(text)
    }
}

/// As [`stored`], by way of the folder that several builds share, if there is one.
fn cached(path: &Path, make: impl FnOnce() -> Result<Vec<u8>, Error>) -> Result<Vec<u8>, Error> {
    let Some(folder) = env::var_os(SHARED_CACHE).map(PathBuf::from) else {
        return stored(path, make);
    };
    fs::create_dir_all(&folder).map_err(|e| Error::io(&folder, e))?;
    stored(path, || stored(&folder.join(path.file_name().unwrap_or_default()), make))
}

/// The file at `path`, which `make` fills if it is not there yet.
fn stored(path: &Path, make: impl FnOnce() -> Result<Vec<u8>, Error>) -> Result<Vec<u8>, Error> {
    if let Ok(bytes) = fs::read(path) {
        return Ok(bytes);
    }
    let bytes = make()?;
    // By way of a rename, so that an interrupted build caches nothing partial.
    let staged = path.with_extension(format!("{}-{:?}", process::id(), thread::current().id()));
    fs::write(&staged, &bytes)
        .and_then(|()| fs::rename(&staged, path))
        .map_err(|e| Error::io(path, e))?;
    Ok(bytes)
}

fn compile_error(cause: shaderc::Error) -> Error {
    Error::Compile(isolate::restored(&cause.to_string()))
}
