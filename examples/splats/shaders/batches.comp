// Makes the keys of one batch of splats and sorts them, in one shader of our own.
// Reads: splats. Writes: keys. Works in: spare.
#version 450
#include "scene.glsl"
#include "importance.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Splats { Splat splats[]; };
layout(binding = 1) coherent buffer Keys { Key keys[]; };
layout(binding = 2) coherent buffer Spare { Key spare[]; };
layout(push_constant) uniform Push { uint len; uint batch; } push;

#define VKP_SORT_ITEM Key
#define vkp_sort_less less

Key vkp_sort_load(uint side, uint index) {
    if (side == 0u) {
        return keys[index];
    }
    return spare[index];
}

void vkp_sort_store(uint side, uint index, Key key) {
    if (side == 0u) {
        keys[index] = key;
    } else {
        spare[index] = key;
    }
}

#include "vkprim/quicksort.glsl"

void main() {
    uint first = gl_WorkGroupID.x * push.batch;
    uint len = min(push.batch, push.len - first);
    for (uint index = first + gl_LocalInvocationIndex; index < first + len; index += gl_WorkGroupSize.x) {
        Splat splat = splats[index];
        float size = max(splat.scale[0], max(splat.scale[1], splat.scale[2]));
        keys[index] = Key(splat.color >> 24u, size, index);
    }
    vkp_quicksort(first, len);
}
