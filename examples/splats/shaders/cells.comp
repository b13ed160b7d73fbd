// Finds each splat's cell in a grid of cubes that starts at the low corner of the scene's box.
// Reads: splats, corners. Writes: cells.
#version 450
#include "vkprim/dispatch.glsl"
#include "scene.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Splats { Splat splats[]; };
layout(binding = 1) readonly buffer Corners { float corners[6]; };
layout(binding = 2) writeonly buffer Cells { uint cells[]; };
layout(push_constant) uniform Push { uint len; uint cells_across; } push;

void main() {
    uint index = vkp_invocation_index();
    if (index >= push.len) {
        return;
    }
    vec3 low = vec3(corners[0], corners[1], corners[2]);
    vec3 size = vec3(corners[3], corners[4], corners[5]) - low;
    float side = max(max(size.x, size.y), max(size.z, 1e-30)) / float(push.cells_across);
    float[3] position = splats[index].position;
    vec3 place = (vec3(position[0], position[1], position[2]) - low) / side;
    uvec3 cell = min(uvec3(max(place, 0.0)), push.cells_across - 1u);
    cells[index] = (cell.z * push.cells_across + cell.y) * push.cells_across + cell.x;
}
