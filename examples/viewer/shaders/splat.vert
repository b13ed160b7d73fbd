// Draws each splat, in sorted order, as a quad round the ellipse that it projects to.
#version 450
#include "scene.glsl"

layout(binding = 0) readonly buffer Splats { Splat splats[]; };
layout(binding = 1) readonly buffer Order { uint order[]; };
layout(push_constant) uniform Push { mat3x4 camera; vec2 half_size; } push;

layout(location = 0) flat out vec4 color;
// From the centre, in standard deviations.
layout(location = 1) out vec2 offset;

const float REACH = 3.0;
// In pixels squared. It keeps a tiny splat from falling between pixels.
const float LEAST_VARIANCE = 0.3;

// The columns are the splat's three axes, each one standard deviation long.
mat3 axes_of(Splat splat) {
    vec4 q = normalize(unpackUnorm4x8(splat.rotation) * 255.0 - 128.0);
    mat3 axes = mat3(1.0);
    for (int i = 0; i < 3; i++) {
        vec3 turned = axes[i] + 2.0 * cross(q.yzw, cross(q.yzw, axes[i]) + q.x * axes[i]);
        axes[i] = turned * splat.scale[i];
    }
    return axes;
}

// The ellipse's two axes in pixels, taking the projection as linear round the centre.
mat2 ellipse_of(Splat splat, vec2 centre, float depth) {
    mat3 axes = axes_of(splat);
    vec3 x = (push.camera[0].xyz - centre.x * push.camera[2].xyz) * axes * push.half_size.x / depth;
    vec3 y = (push.camera[1].xyz - centre.y * push.camera[2].xyz) * axes * push.half_size.y / depth;
    float xx = dot(x, x), xy = dot(x, y), yy = dot(y, y);
    float middle = (xx + yy) / 2.0 + LEAST_VARIANCE, spread = length(vec2((xx - yy) / 2.0, xy));
    float angle = spread > 0.0 ? atan(2.0 * xy, xx - yy) / 2.0 : 0.0;
    vec2 major = vec2(cos(angle), sin(angle));
    return mat2(major * sqrt(middle + spread),
                vec2(-major.y, major.x) * sqrt(max(middle - spread, LEAST_VARIANCE)));
}

void main() {
    Splat splat = splats[order[gl_InstanceIndex]];
    vec3 projected = project(splat, push.camera);
    vec2 centre = projected.xy / projected.z;
    color = unpackUnorm4x8(splat.color);
    offset = REACH * (2.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1.0);
    gl_Position = vec4(centre + ellipse_of(splat, centre, projected.z) * offset / push.half_size, 0.0, 1.0);
}
