// A tile in which each subgroup has a stretch of rows, so that its accesses coalesce. In a row, each
// lane has a run of neighbouring elements, which one load can fetch.
// Follows ITEMS, an invocation's elements, and RUN, which divides that.
#include "vkprim/subgroup.glsl"

const uint TILE = WORKGROUP * ITEMS;
const uint ROWS = ITEMS / RUN;

uint first_element = (vkp_subgroup * ROWS * vkp_lanes + vkp_lane) * RUN;

// From the invocation's first element.
uint distance_to(uint item) {
    return item / RUN * RUN * vkp_lanes + item % RUN;
}

// Within the tile.
uint element_of(uint item) {
    return first_element + distance_to(item);
}

// Kernels mark some of an invocation's items by a word, with a bit for each.
bool is_marked(uint marks, uint item) {
    return (marks & 1u << item) != 0u;
}

// The marks of the items that are among the tile's first `len` elements.
uint items_below(uint len) {
    if (len >= TILE) {
        return ~0u >> (32u - ITEMS);
    }
    uint marks = 0u;
    UNROLLED_FOR(item, ITEMS) {
        marks |= uint(element_of(item) < len) << item;
    }
    return marks;
}
