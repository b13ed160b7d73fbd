// What `operators/depth.glsl` computes, as a kernel of its own.
// Reads: splats. Writes: depths, flags.
#version 450
#include "vkprim/grid.glsl"
#include "splat.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Splats { Splat splats[]; };
layout(binding = 1) writeonly buffer Depths { float depths[]; };
layout(binding = 2) writeonly buffer Flags { uint flags[]; };
layout(push_constant) uniform Push { mat3x4 camera; uint len; } push;

void main() {
    uint index = workgroup_index() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (index < push.len) {
        vec3 projected = project(splats[index].position, push.camera);
        depths[index] = projected.z;
        flags[index] = uint(is_visible(projected));
    }
}
