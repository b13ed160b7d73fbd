// Sorts one row of the square, or one column. Sorting the columns leaves the rows sorted. Earlier
// rows hold lower indices, so both stable sorts order by (key, index).
// Reads: source keys and values, for a row. Reads and writes: scratch.
#version 450
#define OWN_ARGUMENT by_columns
#include "items.glsl"
#include "line.glsl"
#include "square.glsl"

void main() {
    uint len = extent_len();
    uint side = side_of(len);
    bool by_columns = push.by_columns != 0u;
    vkp_line = by_columns ? uvec2(workgroup_index(), side) : uvec2(workgroup_index() * side, 1u);
    if (workgroup_index() >= side || vkp_line.x >= len) {
        return;
    }
    uint items = min(ceil_div(len - vkp_line.x, vkp_line.y), side);
    for (uint index = vkp_thread; !by_columns && index < items; index += WORKGROUP) {
        vkp_take(vkp_line.x + index);
    }
    vkp_quicksort(0u, items);
}
