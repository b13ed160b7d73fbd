// Reinhard's curve and the sRGB encoding.
// Reads: scene, exposure. Writes: pixels, as RGBA bytes.
#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) uniform texture2D scene;
layout(binding = 1) readonly buffer Exposure { float exposure; };
layout(binding = 2) writeonly buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Push { uvec2 size; } push;

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(at, push.size))) {
        return;
    }
    vec3 light = clamp(texelFetch(scene, ivec2(at), 0).rgb * exposure, 0.0, 1e9);
    vec3 linear = light / (1.0 + light);
    vec3 curved = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    vec3 encoded = mix(12.92 * linear, curved, greaterThan(linear, vec3(0.0031308)));
    pixels[at.y * push.size.x + at.x] = packUnorm4x8(vec4(encoded, 1.0));
}
