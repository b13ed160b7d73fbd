// Names that mean something else in Rust, or in the generated module. That has only to compile.

struct u32 { uint self, self_; };
struct f32 { float type; };
struct Default { u32 Some; };
struct kernels { f32 crate; };
struct Params { float _padding4; vec2 super; Default OPERATOR; kernels Self; };

float map(vec4 texel, uvec2 at, Params params) {
    return texel.r * params.Self.crate.type + float(params.OPERATOR.Some.self);
}
