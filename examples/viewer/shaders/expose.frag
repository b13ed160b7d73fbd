// Scales the splats' image so that what they cover has a set mean brightness.
// Reads: image, and mean (its texture reduce, from this same frame).
#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 0) uniform texture2D image;
layout(binding = 1) readonly buffer Mean { vec4 mean; };
layout(location = 0) out vec4 result;

const float BRIGHTNESS = 0.36;
const vec3 BACKGROUND = vec3(0.1);

void main() {
    // Colours are premultiplied, so the mean alpha is the part of the screen that is covered.
    float luma = dot(mean.rgb, vec3(0.2126, 0.7152, 0.0722));
    float exposure = clamp(BRIGHTNESS * mean.a / max(luma, 1e-6), 0.25, 4.0);
    vec4 texel = texelFetch(image, ivec2(gl_FragCoord.xy), 0);
    result = vec4(exposure * texel.rgb + (1.0 - texel.a) * BACKGROUND, 1.0);
}
