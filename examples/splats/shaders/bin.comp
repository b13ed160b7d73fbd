// Counts the visible splats of each screen tile; or, given the tiles' offsets, lists them by tile.
// Reads: splats. Adds to: cursors. Writes, when listing: depths, indices.
#version 450
#include "vkprim/dispatch.glsl"
#include "scene.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Splats { Splat splats[]; };
layout(binding = 1) buffer Cursors { uint cursors[]; };
layout(binding = 2) writeonly buffer Depths { float depths[]; };
layout(binding = 3) writeonly buffer Indices { uint indices[]; };
layout(push_constant) uniform Push { mat3x4 camera; uint len; uint tiles_across; uint list; } push;

void main() {
    uint index = vkp_invocation_index();
    if (index >= push.len) {
        return;
    }
    vec3 projected = project(splats[index], push.camera);
    if (is_visible(projected)) {
        vec2 screen = (projected.xy / projected.z * 0.5 + 0.5) * float(push.tiles_across);
        uvec2 tile = uvec2(clamp(screen, 0.0, float(push.tiles_across - 1u)));
        uint slot = atomicAdd(cursors[tile.y * push.tiles_across + tile.x], 1u);
        if (push.list != 0u) {
            depths[slot] = projected.z;
            indices[slot] = index;
        }
    }
}
