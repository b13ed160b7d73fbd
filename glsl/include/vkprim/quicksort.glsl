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
// A `vkp_sort_less` that is no order, or changes its answers, gives some permutation in that time.
#ifndef VKP_QUICKSORT_GLSL
#define VKP_QUICKSORT_GLSL

#ifndef VKP_SORT_SHORT
#define VKP_SORT_SHORT 512u
#endif

#include "prefix_add.glsl"

struct VkpSortRange {
    uint vkp_first;
    uint vkp_len;
    uint vkp_side;
    // Partitions left before the range is merged instead.
    uint vkp_depth;
};

// Makes the workgroup's stores visible to all of it.
void vkp_sort_barrier() {
    groupMemoryBarrier();
    barrier();
}

#include "quicksort_merge.glsl"
#include "quicksort_partition.glsl"

shared VkpSortRange vkp_sort_stack[32];

// Sorts items `vkp_first` to `vkp_first + vkp_len` of side 0. Call it in workgroup-uniform control
// flow, with the same arguments everywhere. It begins and ends with a barrier for the buffers.
void vkp_quicksort(uint vkp_first, uint vkp_len) {
    // Twice the depth that perfect pivots would need.
    uint vkp_depth = 2u * uint(findMSB(vkp_len / VKP_SORT_SHORT) + 1);
    VkpSortRange vkp_range = VkpSortRange(vkp_first, vkp_len, 0u, vkp_depth);
    uint vkp_stacked = 0u;
    vkp_sort_barrier();
    while (true) {
        uvec2 vkp_ends = uvec2(0u);
        bool vkp_parted = false;
        if (vkp_range.vkp_len > VKP_SORT_SHORT && vkp_range.vkp_depth > 0u) {
            vkp_parted = vkp_sort_partition(vkp_range, vkp_ends);
        }
        if (vkp_parted) {
            VkpSortRange vkp_low = VkpSortRange(vkp_range.vkp_first, vkp_ends[0],
                                                vkp_range.vkp_side ^ 1u, vkp_range.vkp_depth - 1u);
            VkpSortRange vkp_high =
                VkpSortRange(vkp_range.vkp_first + vkp_ends[1], vkp_range.vkp_len - vkp_ends[1],
                             vkp_low.vkp_side, vkp_low.vkp_depth);
            // Push the larger side, so the stack never holds more than log2(len) ranges.
            bool vkp_low_is_larger = vkp_low.vkp_len > vkp_high.vkp_len;
            if (vkp_thread == 0u) {
                vkp_sort_stack[vkp_stacked] = vkp_low_is_larger ? vkp_low : vkp_high;
            }
            vkp_stacked += 1u;
            vkp_range = vkp_low_is_larger ? vkp_high : vkp_low;
            vkp_sort_barrier();
        } else {
            vkp_sort_by_merging(vkp_range);
            if (vkp_stacked == 0u) {
                break;
            }
            vkp_stacked -= 1u;
            vkp_range = vkp_sort_stack[vkp_stacked];
        }
    }
}

#endif
