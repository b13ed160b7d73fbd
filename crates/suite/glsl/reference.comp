// A fixed amount of work, whose time shows whether the GPU runs at its full speed. With no rounds
// the memory's clock sets that time, and with many the cores' clock.
// Reads and writes: words, whose values mean nothing.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(binding = 0) buffer Words { uvec4 words[]; };
layout(push_constant) uniform Push { uint len; uint rounds; } push;

// Odd, with its bits well mixed: 2^32 over the golden ratio.
const uint MIXER = 0x9e3779b9u;

void main() {
    uint index = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (index >= push.len) return;
    // The index keeps the words unequal, since some GPUs compress uniform memory.
    uvec4 word = words[index] + (4u * index + uvec4(0, 1, 2, 3)) * MIXER;
    for (uint round = 0u; round < push.rounds; round++) word = (word ^ word >> 15) * MIXER;
    words[index] = word;
}
