// Appends the depth and index of each visible splat to a list.
// Reads: splats. Writes: depths, indices. Adds to: visible.
#version 450
#include "scene.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Splats { Splat splats[]; };
layout(binding = 1) writeonly buffer Depths { float depths[]; };
layout(binding = 2) writeonly buffer Indices { uint indices[]; };
layout(binding = 3) buffer Visible { uint visible; };
layout(push_constant) uniform Push { mat3x4 camera; uint len; } push;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= push.len) {
        return;
    }
    vec3 projected = project(splats[index], push.camera);
    if (is_visible(projected)) {
        uint slot = atomicAdd(visible, 1u);
        depths[slot] = projected.z;
        indices[slot] = index;
    }
}
