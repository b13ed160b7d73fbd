// The segments of a kernel that sorts each one whole: rows, or those of a list. Follows data.glsl.
// The extent's length counts the keys of the rows, or the entries of the list.

#include "../tile/extent.glsl"

layout(constant_id = 7) const bool LISTED = false;

layout(binding = 5) readonly buffer List { uvec2 list[]; };
layout(push_constant) uniform Push {
    Order order;
    Move data;
    Extent extent;
    uint list_at;
    // Up to this length, rows are half as long as the extent says; see `tile_len_for`.
    uint half_rows_up_to;
    // Only this many of each segment are written. Rows that are cut short follow without gaps.
    uint keep;
} push;

#include "tile_len.glsl"

uint row_len_for(uint len) {
    return tile_len_for(len, push.extent.row_len, push.half_rows_up_to);
}

uint short_segments(uint len) {
    return LISTED ? len : ceil_div(len, row_len_for(len));
}

// Its first element and its length, which is not 0.
uvec2 short_segment(uint segment, uint len) {
    if (LISTED) {
        return list[push.list_at + segment];
    }
    uint first = segment * row_len_for(len);
    return uvec2(first, min(len - first, row_len_for(len)));
}

// Where the result goes of a segment that starts at `first`.
uint target_of(uint segment, uint first, uint len) {
    return LISTED ? first : segment * min(row_len_for(len), push.keep);
}
