//! No name in a user's operator meets one in vkprim's kernels.

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use common::{glsl, names_in};
use vkprim_build::{Operators, Texel};

/// Every kind's interface in one file, so each kind also sees the others' as ordinary names.
const OPERATOR: &str = "
#include \"header.glsl\"
struct Result { uint sum; };
#define Element Result
#define Key uint
struct Params { uint gain; };
Result identity() { return Result(0u); }
Result load(Element element, uint index, Params params) { return Result(element.sum * params.gain); }
Result load(uvec4 texel, uvec2 at, Params params) { return Result(texel.x * params.gain); }
Result combine(Result a, Result b) { return Result(a.sum + b.sum); }
float map(uvec4 texel, uvec2 at, Params params) { return float(texel.x * params.gain); }
vec4 finish(Result result, uint texels, Params params) { return vec4(result.sum * params.gain); }
bool less(Key a, Key b) { return a < b; }
";

/// Keywords, and what the file above declares. A keyword that is missing here gives a syntax error.
const TAKEN: &str = "bool break buffer case coherent const continue default defined do double \
    else false float for highp if image2D in inout int itexture2D layout out precise readonly restrict \
    return shared struct switch texture2D true uint uniform utexture2D void volatile while \
    writeonly int64_t uint64_t Result Element Key Params identity load combine map less finish";

struct Built {
    rust: String,
    /// The optimised modules, which have no names in them.
    spirv: Vec<Vec<u8>>,
}

/// Builds `source` as the kinds that `add` adds, with `header` beside it.
fn build(header: &str, source: &str, add: fn(Operators, &Path) -> Operators) -> Built {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("header.glsl"), header).unwrap();
    fs::write(dir.path().join("mine.glsl"), source).unwrap();
    let operators = Operators::new().include_dir(glsl().join("include")).out_dir(dir.path());
    add(operators, &dir.path().join("mine.glsl")).write("out.rs").unwrap();
    let rust = fs::read_to_string(dir.path().join("out.rs")).unwrap();
    let paths = rust.split("include_bytes!(").skip(1).map(|rest| rest.split('"').nth(1).unwrap());
    let spirv: Vec<_> =
        paths.map(|path| fs::read(Path::new(path).with_extension("spv")).unwrap()).collect();
    assert!(!spirv.is_empty());
    Built { rust, spirv }
}

fn every_kind(operators: Operators, path: &Path) -> Operators {
    texture(operators, path)
        .buffer("b", path)
        .texel_map("m", path, Texel::Unsigned)
        .ordering("o", path)
        .pyramid("p", path, Texel::Unsigned)
}

fn texture(operators: Operators, path: &Path) -> Operators {
    operators.texture("t", path, Texel::Unsigned)
}

/// Every name in the kernels' sources, with the built-in functions that they call.
fn kernel_names() -> Vec<String> {
    let folders = ["scan", "reduce", "bincount", "sort", "pyramid", "include/vkprim"];
    let files = folders.iter().flat_map(|folder| fs::read_dir(glsl().join(folder)).unwrap());
    let files: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    let mut names: BTreeSet<String> = files.iter().flat_map(|file| names_in(file)).collect();
    names.retain(|name| {
        let is_reserved = ["vkp", "gl_"].iter().any(|p| name.to_lowercase().starts_with(p));
        let stem = name.trim_end_matches(['2', '3', '4', 'x']);
        let is_vector = stem != name && (stem.ends_with("vec") || stem.ends_with("mat"));
        !is_reserved && !is_vector && !TAKEN.split(' ').any(|taken| taken == name)
    });
    for name in ["WORKGROUP", "TILE", "TEXEL", "sums", "ceil_div", "Share", "push", "min", "main"] {
        assert!(names.contains(name), "{name} is missing");
    }
    names.into_iter().collect()
}

/// The instructions of the modules' functions. Unused declarations shift ids, so those are left out.
fn code(built: &Built) -> Vec<Vec<String>> {
    use rspirv::dr::{Instruction, Operand, load_bytes};
    let of_module = |bytes: &Vec<u8>| {
        let module = load_bytes(bytes).unwrap();
        let literals = |i: &Instruction| {
            let operands = i.operands.iter().filter(|o| o.id_ref_any().is_none());
            format!("{} {:?}", i.class.opname, Vec::from_iter(operands))
        };
        let line = |i: &Instruction| {
            let global = |id| module.types_global_values.iter().find(|g| g.result_id == Some(id));
            let globals = i.operands.iter().filter_map(Operand::id_ref_any).filter_map(global);
            format!("{} {:?}", literals(i), Vec::from_iter(globals.map(literals)))
        };
        module.functions.iter().flat_map(|f| f.all_inst_iter()).map(line).collect()
    };
    built.spirv.iter().map(of_module).collect()
}

#[track_caller]
fn assert_same(got: &[Vec<String>], expected: &[Vec<String>]) {
    assert_eq!(got.len(), expected.len());
    for (module, (got, expected)) in got.iter().zip(expected).enumerate() {
        let first = got.iter().zip(expected).enumerate().find(|(_, (a, b))| a != b);
        assert!(got == expected, "module {module} differs, first at {first:?}");
    }
}

#[test]
fn the_kernels_own_names_change_nothing_in_any_role() {
    let names = kernel_names();
    let each = |line: &dyn Fn(&str) -> String| names.iter().map(|n| line(n)).collect::<String>();
    // The kernels' macros must not reach the header, and the macros at the end must not reach them.
    let unseen = each(&|name| format!("#ifdef {name}\n#error {name} leaks\n#endif\n"));
    let members = format!("struct Members {{ {} }};\n", each(&|name| format!("uint {name};\n")));
    let locals = format!("void locals() {{ {} }}\n", each(&|name| format!("uint {name} = 1u;\n")));
    let macros = each(&|name| format!("#define {name} 64u\n"));
    let build = |globals: String, add| {
        let header = format!("{unseen}{members}{locals}{globals}");
        code(&build(&header, &format!("{OPERATOR}{macros}"), add))
    };
    let plain = |add| code(&self::build("", OPERATOR, add));

    let functions = each(&|name| format!("uint {name}(Members p) {{ return 7u; }}\n"));
    assert_same(&build(functions, every_kind), &plain(every_kind));
    let plain = plain(texture);
    assert_same(&build(each(&|name| format!("const uint {name} = 64u;\n")), texture), &plain);
    assert_same(&build(each(&|name| format!("struct {name} {{ uint x; }};\n")), texture), &plain);
}

#[test]
fn renaming_keeps_the_meaning_and_the_rust_names() {
    // `$` is where the plain twin has a suffix.
    let source = "
        #extension GL_EXT_control_flow_attributes : require
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        precision highp float;
        const uint x$ = 2u, TILE$[2] = uint[](3u, x$), unroll$ = 2u, _e5$ = 1u;
        const float[2] radians$ = { radians(90.0), 1.e5 };
        uint spare$[3];
        const int ITEMS$ = spare$.length();
        struct Share$ { uint x, TILE[x$]; uint[ITEMS$] sums; } push$;
        struct Params { Share$ Share; };
        #define Result uvec2
        float early(float a) { return step(0.5, a) + float(uint64_t(a) * 0x100000001ul >> 7); }
        const float step$ = 0.25;
        uint ceil_div$(uint);
        uint sums$ = ceil_div$(9u), source$ = sums$ + 1u;
        Share$ max$(Share$ a, Share$ b) { a.x = max(a.x, b.x); return a; }
        uint ceil_div$(uint a) { struct Local { uint x; } l = Local(a); return l.x - -x$ + _e5$; }
        #define identity() Result(0u)
        #define combine(a, b) (a + b)
        Result load(uvec4 texel, uvec2 at, Params params) {
            push$.x = texel.x;
            uint TILE$ = TILE$[1] + params.Share.TILE[1] + params.Share.sums[2];
            [[unroll]] for (uint i = 0u; i < unroll$; ++i) { TILE$ <<= at.x; }
            float f = early(float(texel.y)) * step$ + radians$[0];
            return Result(max$(push$, params.Share).x + TILE$ * source$, f);
        }";
    let named = build("", &source.replace('$', ""), texture);
    assert!(code(&named) == code(&build("", &source.replace('$', "_mine"), texture)));
    let share = "pub struct r#Share { pub r#x: u32, pub r#TILE: [u32; 2], pub r#sums: [u32; 3],";
    let rust = Vec::from_iter(named.rust.split_whitespace()).join(" ");
    let rust = rust.replace("::core::primitive::", "");
    assert!(rust.contains(share) && rust.contains("pub r#Share: r#Share,"));
}

/// Where a built-in function has an overload, glslang no longer converts its arguments.
#[test]
fn overloads_of_built_in_functions_do_not_reach_a_kernel() {
    let dir = tempfile::tempdir().unwrap();
    for folder in ["include/vkprim", "bincount"] {
        fs::create_dir_all(dir.path().join(folder)).unwrap();
    }
    fs::write(dir.path().join("include/vkprim/grid.glsl"), "").unwrap();
    let operator = "struct Dual { float value, slope; };
        Dual exp(Dual d) { return Dual(exp(d.value), exp(d.value) * d.slope); }
        float map(vec4 texel, uvec2 at) { return exp(Dual(texel.x, 1.0)).slope; }";
    fs::write(dir.path().join("mine.glsl"), operator).unwrap();
    let build_with_kernel = |body: &str| {
        let kernel = format!("#version 450\n#include \"vkprim_operator.glsl\"\n{body}");
        fs::write(dir.path().join("bincount/texels.comp"), kernel).unwrap();
        let operators =
            Operators::new().include_dir(dir.path().join("include")).out_dir(dir.path());
        operators.texel_map("m", dir.path().join("mine.glsl"), Texel::Float).write("out.rs")
    };
    build_with_kernel("void main() { exp(1) + VKP_LOAD(vec4(0.0), uvec2(0u)); }").unwrap();
    // Nor may a kernel ever take a built-in's name for itself.
    let error = build_with_kernel("uint step(uint a) { return a; } void main() {}").unwrap_err();
    assert!(error.to_string().contains("hides GLSL's step"), "{error}");
}
