//! The SPIR-V that ships in the library.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rspirv::dr::{self, Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};

/// The modules that the generated code includes, before they were packed.
fn shipped() -> BTreeSet<PathBuf> {
    let mut modules = BTreeSet::new();
    for entry in fs::read_dir(env!("OUT_DIR")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let rust = fs::read_to_string(path).unwrap();
            let named = rust.split("include_bytes!(").skip(1);
            let packed = named.map(|rest| Path::new(rest.split('"').nth(1).unwrap()));
            modules.extend(packed.map(|path| path.with_extension("spv")));
        }
    }
    assert!(modules.len() > 100, "only {} modules were found", modules.len());
    modules
}

fn load(path: &Path) -> Module {
    dr::load_bytes(fs::read(path).unwrap()).unwrap()
}

/// The ids that have `decoration`, themselves or on a member.
fn decorated(module: &Module, decoration: Decoration) -> BTreeSet<u32> {
    let named = |i: &&Instruction| i.operands.contains(&Operand::Decoration(decoration));
    module.annotations.iter().filter(named).map(|i| i.operands[0].unwrap_id_ref()).collect()
}

/// How many instructions of `op` there are, and how many of them are `precise`.
fn count_precise(module: &Module, op: Op) -> (usize, usize) {
    let precise = decorated(module, Decoration::NoContraction);
    let all = module.all_inst_iter().filter(|i| i.class.opcode == op).filter_map(|i| i.result_id);
    all.fold((0, 0), |(all, kept), id| (all + 1, kept + usize::from(precise.contains(&id))))
}

#[test]
fn every_module_unpacks_to_what_was_compiled() {
    for path in shipped() {
        let packed = fs::read(path.with_extension("packed")).unwrap().leak();
        let words = vkprim::Module { packed, bindings: &[], full_subgroups: false }.words();
        assert!(bytemuck::cast_slice::<u32, u8>(&words) == fs::read(&path).unwrap(), "{path:?}");
    }
}

/// It runs the `spirv-val` on the `PATH`, so a newer one applies its newer rules.
#[test]
fn every_module_is_valid() {
    for path in shipped() {
        let run = Command::new("spirv-val").args(["--target-env", "vulkan1.1"]).arg(&path).output();
        let run = run.expect("spirv-val is in the package spirv-tools");
        assert!(run.status.success(), "{path:?}: {}", String::from_utf8_lossy(&run.stderr));
    }
}

/// Vulkan forbids it, but Debian 12's `spirv-val` does not look.
#[test]
fn no_shared_memory_has_an_explicit_layout() {
    for path in shipped() {
        let module = load(&path);
        let mut laid_out = decorated(&module, Decoration::ArrayStride);
        laid_out.append(&mut decorated(&module, Decoration::Offset));
        // A type comes after its parts.
        for ty in &module.types_global_values {
            let mut parts = ty.operands.iter().filter_map(Operand::id_ref_any);
            if parts.any(|part| laid_out.contains(&part)) {
                assert_ne!(
                    ty.operands[0],
                    Operand::StorageClass(StorageClass::Workgroup),
                    "{path:?}"
                );
                laid_out.extend(ty.result_id);
            }
        }
    }
}

/// Where the source makes every operation of a kind `precise`, so must the optimised module.
#[test]
fn the_optimiser_loses_no_precise() {
    let mut checked = Vec::new();
    for path in shipped() {
        let (plain, optimised) = (load(&path.with_extension("plain")), load(&path));
        for op in [Op::FAdd, Op::FSub, Op::FMul] {
            if matches!(count_precise(&plain, op), (all @ 1.., precise) if precise == all) {
                let (all, precise) = count_precise(&optimised, op);
                assert_eq!(precise, all, "{op:?} in {path:?}");
                checked.push(path.display().to_string());
            }
        }
    }
    for kernel in ["bincount_short_runs", "bincount_long_runs", "reduce_tiles", "scan_tiles"] {
        assert!(checked.iter().any(|path| path.contains(kernel)), "{kernel} was not checked");
    }
}
