// Quicksort along a line of items: every `y`th from item `x` on. Follows items.glsl.

uvec2 vkp_line;

VkpItem vkp_sort_load(uint side, uint index) {
    uint at = vkp_line.x + index * vkp_line.y;
    if (side == 0u) {
        return first_side[at];
    }
    return second_side[at];
}

void vkp_sort_store(uint side, uint index, VkpItem item) {
    uint at = vkp_line.x + index * vkp_line.y;
    if (side == 0u) {
        first_side[at] = item;
    } else {
        second_side[at] = item;
    }
}

#define VKP_SORT_ITEM VkpItem
#define VKP_SORT_SHORT VKP_SHORT
#include "vkprim/quicksort.glsl"
