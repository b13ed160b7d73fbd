// Zeroes all that one run adds to, in one dispatch. A workgroup takes the same words of each target.
// Writes: the targets.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(constant_id = 1) const uint ROWS = 8;
const uint TARGETS = 5u;

layout(binding = 0) writeonly buffer First { uint first[]; };
layout(binding = 1) writeonly buffer Second { uint second[]; };
layout(binding = 2) writeonly buffer Third { uint third[]; };
layout(binding = 3) writeonly buffer Fourth { uint fourth[]; };
layout(binding = 4) writeonly buffer Fifth { uint fifth[]; };
layout(push_constant) uniform Push {
    uint first_at, second_at, third_at, fourth_at, fifth_at;
    uint words[TARGETS];
} push;

#define CLEAR(target, at, len) \
    if (workgroup_index() * ROWS * WORKGROUP < (len)) { \
        UNROLLED_FOR(row, ROWS) { \
            uint word = (workgroup_index() * ROWS + row) * WORKGROUP + gl_LocalInvocationIndex; \
            if (word < (len)) { \
                target[(at) + word] = 0u; \
            } \
        } \
    }

void main() {
    CLEAR(first, push.first_at, push.words[0])
    CLEAR(second, push.second_at, push.words[1])
    CLEAR(third, push.third_at, push.words[2])
    CLEAR(fourth, push.fourth_at, push.words[3])
    CLEAR(fifth, push.fifth_at, push.words[4])
}
