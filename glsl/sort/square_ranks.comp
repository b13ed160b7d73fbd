// Writes each item of the sorted square at its rank.
// Reads: scratch. Writes: target keys, values.
#version 450
#include "items.glsl"
#include "square.glsl"

// With the index, no two items tie, so no two get the same rank.
bool precedes(VkpItem a, VkpItem b) {
    return a.index < b.index ? !vkp_sort_less(b, a) : vkp_sort_less(a, b);
}

// The items that precede any one form a staircase. This walks down its edge from the top right.
uint rank_of(VkpItem item, uint len, uint side) {
    uint rank = 0u;
    uint width = min(side, len);
    uint row = 0u;
    while (width > 0u) {
        if (precedes(first_side[row + width - 1u], item)) {
            rank += width;
            row += side;
            width = min(width, max(len, row) - row);
        } else {
            width -= 1u;
        }
    }
    return rank;
}

void main() {
    uint len = extent_len();
    uint index = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (index < len) {
        VkpItem item = first_side[index];
        vkp_give(item, rank_of(item, len, side_of(len)), 0u);
    }
}
