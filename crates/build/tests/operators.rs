//! What a user sees when a custom operator is wrong.

use std::fs;
use std::path::{Path, PathBuf};

use vkprim_build::{Error, Operators};

const SUM: &str = "\
#define Element uint
#define Result uint
Result identity() { return 0u; }
Result load(Element element, uint index) { return element; }
Result combine(Result a, Result b) { return a + b; }
";

fn compile(name: &str, source: &str) -> Result<(), Error> {
    compile_as(Operators::buffer, name, source)
}

fn compile_as(
    kind: fn(Operators, &str, PathBuf) -> Operators,
    name: &str,
    source: &str,
) -> Result<(), Error> {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("operators").join(name);
    fs::create_dir_all(&dir).unwrap();
    fs::write(dir.join("mine.glsl"), source).unwrap();
    fs::write(dir.join("good.glsl"), "/* Two\nlines. */\nconst uint ONE = 1u;\n").unwrap();
    fs::write(dir.join("bad.glsl"), "#define ONE \\\n1u\nuint one = nonsense;\n").unwrap();
    let include = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../glsl/include");
    let operators = Operators::new().include_dir(include).out_dir(&dir);
    kind(operators, "mine", dir.join("mine.glsl")).write("operators.rs")
}

#[test]
fn each_fault_names_the_users_file_and_its_cause() {
    let params = |members: &str| format!("struct Params {{ {members} }};\n{SUM}");
    for (name, source, cause) in [
        ("typo", SUM.replace("a + b", "a + c"), "mine.glsl:5: error: 'c'"),
        (
            "own_name",
            format!("{SUM}uint TILE;\n\nuint TILE;"),
            "mine.glsl:8: error: 'TILE' : redef",
        ),
        ("our_name", SUM.replace("a + b", "WORKGROUP"), "mine.glsl:5: error: 'WORKGROUP'"),
        ("no_brace", SUM.replace("element; }", "element;"), "mine.glsl:5: error"),
        ("header", format!("#include \"bad.glsl\"\n{SUM}"), "bad.glsl:3: error: 'nonsense'"),
        ("after_header", format!("#include \"good.glsl\"\n{SUM}x y;"), "mine.glsl:7: error"),
        (
            "constant",
            format!("{SUM}layout(constant_id = 0) const uint N = 1;"),
            "mine.glsl:6: error: an operator cannot",
        ),
        (
            "no_type",
            format!("uint Params;\n{SUM}"),
            "each of Element, Params, Result must be a type",
        ),
        ("no_element", SUM.replace("Element", "Item"), "mine.glsl: define Element"),
        ("no_combine", SUM.replace("combine", "join"), "signatures of identity, load and combine"),
        ("params_not_taken", params("float x;"), "'load' : no matching overloaded function"),
        ("large_params", params("mat4 m[4]; float x;"), "mine.glsl: Params takes 272 bytes"),
        ("wide_params", params("double x;"), "only 32-bit numbers"),
    ] {
        let error = compile(name, &source).unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains("vkp_"), "{name} gave: {error}");
        assert!(error.contains("mine.glsl") || name == "header", "{name} gave: {error}");
    }
}

#[test]
fn each_fault_of_an_fft_operator_names_the_users_file_and_its_cause() {
    const LOAD: &str = "#define Loaded float\nLoaded load(uvec3 at, uint item) { return 1.0; }\n";
    for (name, source, cause) in [
        ("fft_empty", String::new(), "define Loaded for a load"),
        ("fft_typo", LOAD.replace("1.0", "vkp_texel(where).x"), "mine.glsl:2: error: 'where'"),
        ("fft_no_extra", LOAD.replace("1.0", "vkp_extra(0u)"), "mine.glsl:2: error: 'vkp_extra'"),
        ("fft_no_stored", format!("#define Output uint\n{LOAD}"), "so define Stored too"),
        ("fft_not_a_number", format!("#define Stored vec3\n{LOAD}"), "Stored must be float, vec2"),
        ("fft_mixed", format!("#define Stored dvec2\n{LOAD}"), "the same precision"),
        ("fft_no_element", format!("#define Input uint\n{LOAD}"), "signatures of load and store"),
    ] {
        let error = compile_as(Operators::fft, name, &source).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("mine.glsl"), "{name} gave: {error}");
    }
}

#[test]
fn parameters_of_every_shape_reach_the_operator() {
    let source = SUM.replace("uint index", "uint index, Params params");
    let members = "mat2x3 m; ivec2 v; bvec2 b; uint a[2][2];";
    compile("shapes", &format!("struct Params {{ {members} }};\n{source}")).unwrap();
}
