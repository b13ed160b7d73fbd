// Cuts the merge of two inputs into jobs. An invocation for each cut, those at the ends too.
// Reads: both inputs' keys and lengths. Writes: jobs, their number and grid, the total.
#version 450
#include "common.glsl"
#include "../tile/second_extent.glsl"

layout(binding = 0) readonly buffer FirstKeys { Key first_keys[]; };
layout(binding = 1) readonly buffer SecondKeys { Key second_keys[]; };
layout(binding = 2) writeonly buffer Jobs { Job jobs[]; };
layout(binding = 3) writeonly buffer JobCount { uint job_count; };
layout(binding = 4) writeonly buffer Total { uint total[]; };
layout(push_constant) uniform Push {
    Order order;
    // The elements that the output holds.
    uint output_len;
    Extent extent;
    Extent second;
    uint first_keys_at, second_keys_at, total_at, total_words, max_workgroups;
} push;
#include "../tile/grids.glsl"
#include "../sort/compare.glsl"

#define FIRST_KEY(index) LOADED(first_keys, push.first_keys_at + index)
#define SECOND_KEY(index) LOADED(second_keys, push.second_keys_at + index)
DEFINE_CUT(cut, FIRST_KEY, SECOND_KEY)

void main() {
    uvec2 lens = uvec2(extent_len(), second_length_in(push.second));
    uint len = min(lens.x + lens.y, push.output_len);
    uint tiles = ceil_div(len, TILE);
    uint tile = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (tile > tiles) {
        return;
    }
    uint first = min(tile * TILE, len);
    uint of_first = cut(uvec2(0u), lens, first);
    if (tile < tiles) {
        jobs[tile].from = uvec2(of_first, first - of_first);
        jobs[tile].first = first;
        jobs[tile].begin = first;
        jobs[tile].end = len;
        jobs[tile].disordered = 0u;
    }
    if (tile > 0u) {
        jobs[tile - 1u].to = uvec2(of_first, first - of_first);
        return;
    }
    job_count = tiles;
    write_grid(0u, tiles);
    if (push.total_words > 0u) {
        total[push.total_at] = len;
    }
    if (push.total_words > 1u) {
        total[push.total_at + 1u] = lens.x + lens.y;
    }
}
