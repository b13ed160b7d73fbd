// Passes each invocation's word to its neighbour through shared memory, with or without the barrier
// that this needs. It has what makes the race detector skip a kernel: subgroups and a large tile.
// Writes: target.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/subgroup.glsl"

layout(constant_id = 1) const uint TILE = 128;
layout(constant_id = 2) const bool RACES = false;

layout(binding = 0) writeonly buffer Target { uint target[]; };

shared uint tile[TILE];

void main() {
    tile[vkp_thread] = vkp_shuffle(vkp_thread, 0u);
    if (!RACES) {
        vkp_subgroup_barrier();
    }
    target[vkp_thread] = tile[vkp_thread ^ 1u];
}
