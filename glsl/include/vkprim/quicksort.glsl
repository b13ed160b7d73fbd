// A stable sort of one range by one workgroup, in O(n log² n) at worst. Public: see
// docs/includes.md.
//
// The range lies in side 0 of two buffers, and ends up there; side 1 is room to work in, and is
// not touched for a range of up to VKP_SORT_SHORT items. Both must be `coherent`. Define first:
//   VKP_SORT_ITEM                                        the type of an item
//   bool vkp_sort_less(ITEM a, ITEM b)                   whether a goes strictly before b
//   ITEM vkp_sort_load(uint side, uint index)
//   void vkp_sort_store(uint side, uint index, ITEM item)
//   VKP_SORT_SHORT (optional)                            the items sorted in shared memory
//
// An inconsistent `vkp_sort_less` gives some permutation, in the same time.
#ifndef VKP_QUICKSORT_GLSL
#define VKP_QUICKSORT_GLSL

#ifndef VKP_SORT_SHORT
#define VKP_SORT_SHORT 512u
#endif

#include "prefix_add.glsl"

struct VkpSortRange {
    uint first;
    uint len;
    uint side;
    // Partitions left before the range is merged instead.
    uint depth;
};

// Makes the workgroup's stores visible to all of it.
void vkp_sort_barrier() {
    groupMemoryBarrier();
    barrier();
}

#include "quicksort_merge.glsl"
#include "quicksort_partition.glsl"

shared VkpSortRange vkp_sort_stack[32];

// Sorts items `first` to `first + len` of side 0. Call it in workgroup-uniform control flow, with
// the same arguments everywhere. It begins and ends with a barrier for the buffers.
void vkp_quicksort(uint first, uint len) {
    // Twice the depth that perfect pivots would need.
    uint depth = 2u * uint(findMSB(len / VKP_SORT_SHORT) + 1);
    VkpSortRange range = VkpSortRange(first, len, 0u, depth);
    uint stacked = 0u;
    vkp_sort_barrier();
    while (true) {
        if (range.len > VKP_SORT_SHORT && range.depth > 0u) {
            uvec2 ends = vkp_sort_partition(range);
            VkpSortRange low = VkpSortRange(range.first, ends.x, range.side ^ 1u, range.depth - 1u);
            VkpSortRange high =
                VkpSortRange(range.first + ends.y, range.len - ends.y, low.side, low.depth);
            // Push the larger side, so the stack never holds more than log2(len) ranges.
            bool low_is_larger = low.len > high.len;
            if (vkp_thread == 0u) {
                vkp_sort_stack[stacked] = low_is_larger ? low : high;
            }
            stacked += 1u;
            range = low_is_larger ? high : low;
            vkp_sort_barrier();
        } else {
            vkp_sort_by_merging(range);
            if (stacked == 0u) {
                break;
            }
            stacked -= 1u;
            range = vkp_sort_stack[stacked];
        }
    }
}

#endif
