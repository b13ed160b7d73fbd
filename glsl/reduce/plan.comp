// Sizes a segmented reduction by the elements that its segments cover. One invocation.
// Reads: offsets. Writes: plan; grids, that of inner_tiles and then that of segments.
#version 450
#include "vkprim/grid.glsl"
#include "plan.glsl"
#include "../tile/extent.glsl"

layout(local_size_x = 1) in;

layout(binding = 4) writeonly buffer Plan { Work plan; };
layout(push_constant) uniform Push {
    Extent extent;
    uint tile, most_batch, max_workgroups;
    // As in common.glsl.
    uint grouping_shows;
} push;
#include "../tile/grids.glsl"

void main() {
    uint len = extent_len();
    uint segments = part_count(push.extent, len), begin = 0u, end = len;
    if (push.extent.has_offsets != 0u) {
        end = min(offset_of(push.extent, segments), push.extent.capacity);
        begin = min(offset_of(push.extent, 0u), end);
    }
    // About a tile of elements for each workgroup. It has no effect on any result.
    uint average = max((end - begin) / max(segments, 1u), 1u);
    uint batch = clamp(push.tile / average, 1u, push.most_batch);
    uint first_tile = push.grouping_shows != 0u ? begin / push.tile : ceil_div(begin, push.tile);
    plan = Work(segments, batch, begin, end, first_tile);

    write_grid(0u, max(end / push.tile, first_tile) - first_tile);
    write_grid(1u, ceil_div(segments, batch));
}
