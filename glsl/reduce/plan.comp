// Sizes a segmented reduction by the elements that its segments cover. One invocation.
// The length is the number of segments, or with a `row_len` that of the rows' elements.
// Reads: offsets. Writes: plan; grids, that of inner_tiles and then that of segments.
#version 450
#include "vkprim/grid.glsl"
#include "plan.glsl"

layout(local_size_x = 1) in;

layout(binding = 3) readonly buffer Offsets { uint offsets[]; };
layout(binding = 4) writeonly buffer Plan { Work plan; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint offsets_at, source_len, row_len;
    uint tile, most_batch, max_workgroups;
    // As in common.glsl.
    uint grouping_shows;
} push;
#include "vkprim/given_len.glsl"
#include "../tile/grids.glsl"

void main() {
    uint segments = given_len(), begin = 0u, end = segments;
    if (push.row_len != 0u) {
        segments = ceil_div(end, push.row_len);
    } else {
        end = min(offsets[push.offsets_at + segments], push.source_len);
        begin = min(offsets[push.offsets_at], end);
    }
    // About a tile of elements for each workgroup. It has no effect on any result.
    uint average = max((end - begin) / max(segments, 1u), 1u);
    uint batch = clamp(push.tile / average, 1u, push.most_batch);
    uint first_tile = push.grouping_shows != 0u ? begin / push.tile : ceil_div(begin, push.tile);
    plan = Work(segments, batch, begin, end, first_tile);

    write_grid(0u, max(end / push.tile, first_tile) - first_tile);
    write_grid(1u, ceil_div(segments, batch));
}
