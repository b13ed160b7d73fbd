use std::fs;

use vkprim_build::{Kernel, Shaders};

const HEAD: &str = "#version 450\nlayout(local_size_x = 1) in;\n";

fn generate(source: &str, describe: fn(Kernel) -> Kernel) -> Result<String, String> {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("k.comp"), format!("{HEAD}{source}")).unwrap();
    fs::write(dir.path().join("broken.glsl"), "// fine\nint x = nonsense;\n").unwrap();
    fs::write(dir.path().join("loop.glsl"), "#include \"loop.glsl\"\n").unwrap();
    let kernel = describe(Kernel::new("k", dir.path().join("k.comp")));
    Shaders::new().out_dir(dir.path()).kernel(kernel).write("k.rs").map_err(|e| e.to_string())?;
    Ok(on_one_line(&fs::read_to_string(dir.path().join("k.rs")).unwrap()))
}

/// With one space in place of each line's end and indent, and none before a method's dot.
fn on_one_line(rust: &str) -> String {
    Vec::from_iter(rust.split_whitespace()).join(" ").replace(" .", ".")
}

#[test]
fn a_struct_of_push_constants_is_one_field_with_its_bindings() {
    let source = "
        struct Part { uint words_at; uint len; };
        layout(binding = 0) readonly buffer A { uint words[]; };
        layout(binding = 1) writeonly buffer B { uint other_words[]; };
        layout(push_constant) uniform Push { Part part, other; } push;
        void main() { other_words[push.other.words_at] = words[push.part.words_at]; }";
    let rust = generate(source, |kernel| kernel).unwrap();
    for expected in [
        "pub struct Args { pub r#part: super::r#Part, pub r#other: super::r#Part, }",
        "out.buffer(0, self.r#part.r#words); out.buffer(1, self.r#other.r#words);",
        "push.r#other_len = self.r#other.r#len.into();",
        "buffer(1, \"other_words\").write_only().start_index(8, 4)",
    ] {
        assert!(rust.contains(expected), "no {expected} in {rust}");
    }
}

#[test]
fn a_name_that_rust_cannot_have_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("k.comp"), format!("{HEAD}void main() {{}}")).unwrap();
    let kernel = Kernel::new("my-kernel", dir.path().join("k.comp"));
    let error = Shaders::new().out_dir(dir.path()).kernel(kernel).write("k.rs").unwrap_err();
    assert!(error.to_string().contains("\"my-kernel\" cannot be a name in Rust"), "{error}");
}

#[test]
fn the_rust_side_follows_the_glsl() {
    let source = "
        layout(constant_id = 3) const float GAIN = 2.0;
        layout(binding = 0) readonly buffer A { vec2 source[]; };
        layout(binding = 1) writeonly buffer B { float target[]; };
        layout(binding = 2) buffer C { uint unused[]; };
        layout(push_constant) uniform Push { uint source_at; vec4 scale; } push;
        void main() { target[0] = source[push.source_at].x * push.scale.x * GAIN; }";
    let rust = generate(source, |kernel| kernel).unwrap();
    for expected in [
        "pub r#source_at: u32, _padding4: [u8; 12], pub r#scale: [f32; 4],",
        "r#gain: f32::from_bits(1073741824)",
        "buffer(0, \"source\").read_only().start_index(0, 8)",
        "buffer(1, \"target\").write_only()",
        "pub r#unused: ::vkprim::Bytes",
    ] {
        assert!(rust.contains(expected), "no {expected} in {rust}");
    }
    assert!(!rust.contains("buffer(2, \"unused\")"));
}

#[test]
fn every_binding_and_constant_gets_a_field_of_its_own() {
    let source = "
        layout(constant_id = 1) const uint N = 1;
        layout(constant_id = 2) const uint n = 2;
        layout(binding = 0) buffer A { uint data[]; } src;
        layout(binding = 1) buffer B { uint data[]; } dst;
        layout(binding = 2) buffer C { uint look[]; } kept;
        layout(binding = 3) buffer D { uint len; } counter;
        layout(binding = 4) buffer E { uint self[]; };
        layout(push_constant) uniform Push { vec4 look_at; uint src_at, len; } push;
        void main() { dst.data[0] = src.data[push.src_at]; }";
    let rust = generate(source, |kernel| kernel).unwrap();
    let args = "pub r#src: ::vkprim::Bytes, pub r#dst: ::vkprim::Bytes, \
        pub r#look: ::vkprim::Bytes, pub r#counter: ::vkprim::Bytes, \
        pub r#self_: ::vkprim::Bytes, pub r#look_at: [f32; 4], pub r#len: u32, }";
    for expected in [args, "buffer(0, \"src\").start_index(16, 4)", "r#n: u32, pub r#n_: u32"] {
        assert!(rust.contains(expected), "no {expected} in {rust}");
    }
}

#[test]
fn a_faulty_shader_gets_an_error_that_points_at_it() {
    for (source, cause) in [
        ("void main() { nonsense; }", "k.comp:3"),
        ("#include \"broken.glsl\"\nvoid main() {}", "broken.glsl:2"),
        ("#include \"absent.glsl\"\nvoid main() {}", "absent.glsl is neither"),
        ("#include \"loop.glsl\"\nvoid main() {}", "include guard"),
        ("layout(set = 1, binding = 0) buffer A { uint a[]; }; void main() {}", "not in set 0"),
        ("layout(binding = 0) uniform A { uint a; }; void main() {}", "must be one storage buffer"),
        ("layout(push_constant) uniform P { uint a[33]; }; void main() {}", "past 128 bytes"),
        ("layout(push_constant) uniform P { mat3 a; }; void main() {}", "push constant a"),
        (
            "layout(binding = 0) buffer A { uint n; };
             layout(push_constant) uniform P { uint n; } push; void main() {}",
            "would be the field n; give each such block an instance name",
        ),
        (
            "layout(binding = 0) buffer A { uint n; };
             layout(push_constant) uniform P { uint n_at; }; void main() {}",
            "n must be an array alone in its block",
        ),
    ] {
        let error = generate(source, |kernel| kernel).unwrap_err();
        assert!(error.contains(cause), "{source} gave {error}");
    }
}

#[test]
fn variants_must_share_their_interface() {
    let source = "#if WIDE\nlayout(binding = 0) buffer A { uint a[]; };\n#endif\nvoid main() {}";
    assert!(
        generate(source, |kernel| kernel.flag("WIDE")).unwrap_err().contains("declare different")
    );
    generate(source, |kernel| kernel.flag("WIDE").only(|variant| variant.get("WIDE") == 1))
        .unwrap();
}
