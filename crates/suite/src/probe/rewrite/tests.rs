//! These need `spirv-as` and `spirv-val`, from SPIRV-Tools.

use std::io::Write;
use std::process::{Command, Stdio};

use rspirv::spirv::Op;

use super::Counter::{self, Atomics, Loaded, OutOfRange, Stored};
use super::definitions::{Definitions, id_operand};
use super::instrument;

const COUNTER_BINDING: u32 = super::BINDINGS;
const FIRST_COUNTER: u32 = 64;

/// A shader up to the start of its body. `%items` and `%alias` are binding 1:
/// `{ uint; { uvec4; uint64_t; }[]; }`. `%old` is binding 2, a `uint[]` declared the old way.
const PREAMBLE: &str = r#"
    OpCapability Shader OpCapability Int64 OpCapability Int16 OpCapability VariablePointers
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    OpMemberDecorate %Item 0 Offset 0 OpMemberDecorate %Item 1 Offset 16
    OpDecorate %ItemArray ArrayStride 32 OpDecorate %Items Block
    OpMemberDecorate %Items 0 Offset 0 OpMemberDecorate %Items 1 Offset 16
    OpDecorate %Words ArrayStride 4 OpDecorate %Old BufferBlock OpMemberDecorate %Old 0 Offset 0
    OpDecorate %items DescriptorSet 0 OpDecorate %items Binding 1
    OpDecorate %alias DescriptorSet 0 OpDecorate %alias Binding 1
    OpDecorate %old DescriptorSet 0 OpDecorate %old Binding 2
    OpDecorate %texture DescriptorSet 0 OpDecorate %texture Binding 3
    OpDecorate %far DescriptorSet 1 OpDecorate %far Binding 0
    %void = OpTypeVoid %Main = OpTypeFunction %void %bool = OpTypeBool
    %u16 = OpTypeInt 16 0 %u32 = OpTypeInt 32 0 %u64 = OpTypeInt 64 0 %uvec4 = OpTypeVector %u32 4
    %Item = OpTypeStruct %uvec4 %u64 %ItemArray = OpTypeRuntimeArray %Item
    %Items = OpTypeStruct %u32 %ItemArray
    %Words = OpTypeRuntimeArray %u32 %Old = OpTypeStruct %Words
    %Image = OpTypeImage %u32 2D 0 0 0 1 Unknown %Texture = OpTypeSampledImage %Image
    %ItemsPtr = OpTypePointer StorageBuffer %Items %ItemPtr = OpTypePointer StorageBuffer %Item
    %ArrayPtr = OpTypePointer StorageBuffer %ItemArray %WordPtr = OpTypePointer StorageBuffer %u32
    %OldPtr = OpTypePointer Uniform %Old %OldWordPtr = OpTypePointer Uniform %u32
    %TexturePtr = OpTypePointer UniformConstant %Texture
    %c0 = OpConstant %u32 0 %c1 = OpConstant %u32 1 %true = OpConstantTrue %bool
    %narrow = OpConstant %u16 5 %wide = OpConstant %u64 5 %origin = OpConstantNull %uvec4
    %items = OpVariable %ItemsPtr StorageBuffer %alias = OpVariable %ItemsPtr StorageBuffer
    %far = OpVariable %ItemsPtr StorageBuffer %old = OpVariable %OldPtr Uniform
    %texture = OpVariable %TexturePtr UniformConstant
    %main = OpFunction %void None %Main %entry = OpLabel
"#;

fn run(tool: &str, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let mut child = Command::new(tool)
        .args(["--target-env", "vulkan1.1"])
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {tool}; install SPIRV-Tools: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{tool} rejected the module");
    output.stdout
}

fn assemble(body: &str) -> Vec<u32> {
    let text = format!("{PREAMBLE} {body} OpReturn OpFunctionEnd");
    let bytes = run("spirv-as", &["-o", "-", "-"], text.as_bytes());
    bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect()
}

/// Checks that the rewritten `body` is valid and adds to just these counters, in this order.
/// An amount of `None` is one that is computed as the shader runs.
#[track_caller]
fn assert_counts(body: &str, binding: u32, expected: &[(Counter, Option<u32>)]) {
    let rewritten = instrument(&assemble(body), COUNTER_BINDING, FIRST_COUNTER).unwrap();
    let bytes: Vec<u8> = rewritten.iter().flat_map(|word| word.to_ne_bytes()).collect();
    run("spirv-val", &["-"], &bytes);

    let module = rspirv::dr::load_words(&rewritten).unwrap();
    let definitions = Definitions::of(&module);
    let mut additions = Vec::new();
    for add in module.all_inst_iter().filter(|add| add.class.opcode == Op::AtomicIAdd) {
        let chain = definitions.get(id_operand(add, 0).unwrap()).unwrap();
        let buffer = id_operand(chain, 0).unwrap();
        assert_eq!(definitions.set_and_binding(buffer), Some((0, COUNTER_BINDING)));
        let counter = definitions.constant(id_operand(chain, 2).unwrap()).unwrap();
        additions.push((counter, definitions.constant(id_operand(add, 3).unwrap()).ok()));
    }
    let expected: Vec<_> = (expected.iter())
        .map(|&(counter, amount)| (FIRST_COUNTER + counter.index(binding), amount))
        .collect();
    assert_eq!(additions, expected);
}

#[test]
fn a_struct_counts_its_words_without_padding_through_any_alias_and_index_width() {
    assert_counts(
        "%from = OpAccessChain %ItemPtr %items %c1 %wide %item = OpLoad %Item %from
         %to = OpAccessChain %ItemPtr %alias %c1 %narrow OpStore %to %item",
        1,
        &[(Loaded, Some(6)), (OutOfRange, None), (Stored, Some(6)), (OutOfRange, None)],
    );
}

#[test]
fn a_component_behind_several_chains_is_one_word_and_is_range_checked() {
    assert_counts(
        "%array = OpAccessChain %ArrayPtr %items %c1 %item = OpAccessChain %ItemPtr %array %c0
         %copy = OpCopyObject %ItemPtr %item %y = OpAccessChain %WordPtr %copy %c0 %c1
         %head = OpAccessChain %WordPtr %items %c0 OpCopyMemory %head %y",
        1,
        &[(Stored, Some(1)), (Loaded, Some(1)), (OutOfRange, None)],
    );
}

#[test]
fn atomics_are_counted_apart_and_asking_a_length_is_free() {
    assert_counts(
        "%length = OpArrayLength %u32 %old 0 %word = OpAccessChain %OldWordPtr %old %c0 %length
         %was = OpAtomicOr %u32 %word %c1 %c0 %c1",
        2,
        &[(Atomics, Some(1)), (OutOfRange, None)],
    );
}

#[test]
fn a_fetched_texel_is_one_load() {
    assert_counts(
        "%sampled = OpLoad %Texture %texture %image = OpImage %Image %sampled
         %texel = OpImageFetch %uvec4 %image %origin Lod %c0",
        3,
        &[(Loaded, Some(1))],
    );
}

#[test]
fn what_cannot_be_counted_is_an_error() {
    let other_set = "%head = OpAccessChain %WordPtr %far %c0 OpStore %head %c0";
    for (body, counter_binding, first_counter, cause) in [
        ("%either = OpSelect %ItemsPtr %true %items %alias", 8, 0, "OpSelect"),
        (other_set, 8, 0, "set 1, binding 0"),
        ("", 2, 0, "already uses binding 2"),
        ("", 8, u32::MAX, "do not fit"),
    ] {
        let error = instrument(&assemble(body), counter_binding, first_counter).unwrap_err();
        assert!(format!("{error:#}").contains(cause), "{error:#}");
    }
    assert!(instrument(&[1, 2, 3], 8, 0).is_err());
}
