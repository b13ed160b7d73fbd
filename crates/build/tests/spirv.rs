//! What must hold of a user's modules, whichever glslang and SPIRV-Tools made them.

use std::fs;
use std::path::Path;
use std::process::Command;

use rspirv::dr::{self, Instruction, Module, Operand};
use rspirv::spirv::{Decoration, LoopControl, Op, StorageClass};
use vkprim_build::{Kernel, Operators, Shaders, Texel};

/// The module that ships for `source`, once `spirv-val` has passed it.
fn compile(source: &str) -> Module {
    let dir = tempfile::tempdir().unwrap();
    let head = "#version 450\n#extension GL_EXT_control_flow_attributes : require\n";
    fs::write(dir.path().join("k.comp"), format!("{head}{source}")).unwrap();
    let kernel = Kernel::new("k", dir.path().join("k.comp"));
    Shaders::new().out_dir(dir.path()).kernel(kernel).write("k.rs").unwrap();
    shipped(&dir.path().join("k.rs.spirv"), "k")
}

fn shipped(folder: &Path, kernel: &str) -> Module {
    let mut names =
        fs::read_dir(folder).unwrap().map(|e| e.unwrap().file_name().into_string().unwrap());
    let path =
        folder.join(names.find(|name| name.starts_with(kernel) && name.ends_with(".spv")).unwrap());
    let checked = Command::new("spirv-val").args(["--target-env", "vulkan1.1"]).arg(&path).output();
    let checked = checked.expect("spirv-val is in the package spirv-tools");
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stderr));
    dr::load_bytes(fs::read(path).unwrap()).unwrap()
}

fn all(module: &Module, op: Op) -> Vec<&Instruction> {
    module.all_inst_iter().filter(|i| i.class.opcode == op).collect()
}

fn has(module: &Module, instruction: &Instruction, decoration: Decoration) -> bool {
    let key = [Operand::IdRef(instruction.result_id.unwrap()), Operand::Decoration(decoration)];
    module.annotations.iter().any(|i| i.operands.starts_with(&key))
}

#[test]
fn precise_survives_a_loop_that_asks_to_be_unrolled() {
    let module = compile(
        "layout(binding = 0) buffer A { float loose, a[]; };
         void main() {
             precise float sum = 0.0;
             uint unroll = 1u;
             [[unroll]] for (uint i = 0u; i < 8u; ++i) { sum += a[i] * a[i + 8u]; }
             a[unroll] = sum;
             loose /= a[22];
         }",
    );
    for op in [Op::FAdd, Op::FMul] {
        let found = all(&module, op);
        assert!(!found.is_empty(), "{op:?} is gone");
        assert!(found.iter().all(|i| has(&module, i, Decoration::NoContraction)), "{op:?}");
    }
    assert!(!has(&module, all(&module, Op::FDiv)[0], Decoration::NoContraction));
    let hints = &all(&module, Op::LoopMerge)[0].operands[2..];
    assert_eq!(hints, [Operand::LoopControl(LoopControl::UNROLL)]);
}

#[test]
fn an_operators_precise_survives_the_loops_of_the_kernel_round_it() {
    let dir = tempfile::tempdir().unwrap();
    let source = "#define Result float
        Result identity() { return 0.0; }
        Result load(vec4 texel, uvec2 at) { return texel.x; }
        Result combine(Result a, Result b) { precise float sum = a + b; return sum; }";
    fs::write(dir.path().join("sum.glsl"), source).unwrap();
    let include = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../glsl/include");
    let operators = Operators::new().include_dir(include).out_dir(dir.path());
    operators.texture("sum", dir.path().join("sum.glsl"), Texel::Float).write("o.rs").unwrap();
    let module = shipped(&dir.path().join("o.rs.sum"), "reduce_texels");
    let sums = all(&module, Op::FAdd);
    assert!(sums.len() > 1 && sums.iter().all(|i| has(&module, i, Decoration::NoContraction)));
}

#[test]
fn shared_memory_has_no_stride_though_a_buffer_has_its_type() {
    let module = compile(
        "layout(local_size_x = 4) in;
         struct Pair { uint words[3]; float weight; };
         layout(binding = 0) buffer A { uint row[3]; uint rows[2][3]; Pair pair; };
         shared uint shared_row[3], shared_rows[2][3];
         shared Pair shared_pair;
         void main() {
             uint own = row[gl_LocalInvocationIndex] + rows[1][2];
             shared_row[gl_LocalInvocationIndex] = own;
             barrier();
             shared_rows[own] = shared_row;
             shared_pair = Pair(shared_rows[own + 1u], 1.0);
             barrier();
             Pair copy = shared_pair;
             pair.words[0] = copy.words[own];
         }",
    );
    let shared = Operand::StorageClass(StorageClass::Workgroup);
    let pointers = all(&module, Op::TypePointer).into_iter().filter(|i| i.operands[0] == shared);
    let (mut waiting, mut arrays) = (Vec::from_iter(pointers), 0);
    while let Some(ty) = waiting.pop() {
        assert!(!has(&module, ty, Decoration::ArrayStride), "{ty:?}");
        arrays += usize::from(ty.class.opcode == Op::TypeArray);
        let is_part =
            |i: &&Instruction| ty.operands.contains(&Operand::IdRef(i.result_id.unwrap()));
        waiting.extend(module.types_global_values.iter().filter(is_part));
    }
    assert!(arrays >= 4, "only {arrays} arrays were checked");
}

#[test]
fn blocks_that_share_a_written_binding_are_aliased() {
    let module = compile(
        "layout(binding = 0) buffer Words { uint words[]; };
         layout(binding = 0) readonly buffer Quads { uvec4 quads[]; };
         layout(binding = 1) buffer Alone { uint alone[]; };
         void main() { words[1] = 7u; alone[0] = quads[0].y; }",
    );
    let variables = all(&module, Op::Variable);
    assert_eq!(variables.iter().filter(|i| has(&module, i, Decoration::Aliased)).count(), 2);
}
