// Finds where each bin's run begins and ends in the sorted list.
// Reads: keys, total. Writes: runs (cleared before), for the bins that occur.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(constant_id = 1) const uint QUADS = 2;

// Padded to whole quads.
layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 0) readonly buffer KeyQuads { uvec4 keys_in_quads[]; };
layout(binding = 1) readonly buffer Total { uint total; };
layout(binding = 2) writeonly buffer Runs { uint runs[]; };

void main() {
    uint len = total;
    UNROLLED_FOR(row, QUADS) {
        uint quad = (workgroup_index() * QUADS + row) * WORKGROUP + gl_LocalInvocationIndex;
        if (quad >= ceil_div(len, 4u)) {
            return;
        }
        uvec4 four = keys_in_quads[quad];
        uint previous = quad > 0u ? keys[4u * quad - 1u] : four.x;
        UNROLLED_FOR(i, 4u) {
            uint index = 4u * quad + i;
            if (index < len && four[i] != previous) {
                runs[2u * previous + 1u] = index;
                runs[2u * four[i]] = index;
            }
            if (index == len - 1u) {
                runs[2u * four[i] + 1u] = len;
            }
            previous = four[i];
        }
    }
}
