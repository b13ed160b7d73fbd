// The stable three-way partition of quicksort.glsl.

shared VKP_SORT_ITEM vkp_sort_pivot;
// The range's items below and equal to the pivot; then those of one row, in 16 bits each.
shared uint vkp_sort_counts[3];

VKP_SORT_ITEM vkp_sort_median_of_three(VkpSortRange vkp_range) {
    VKP_SORT_ITEM vkp_a = vkp_sort_load(vkp_range.vkp_side, vkp_range.vkp_first);
    VKP_SORT_ITEM vkp_b =
        vkp_sort_load(vkp_range.vkp_side, vkp_range.vkp_first + vkp_range.vkp_len / 2u);
    VKP_SORT_ITEM vkp_c =
        vkp_sort_load(vkp_range.vkp_side, vkp_range.vkp_first + vkp_range.vkp_len - 1u);
    bool vkp_ascends = vkp_sort_less(vkp_a, vkp_b);
    if (vkp_ascends == vkp_sort_less(vkp_b, vkp_c)) {
        return vkp_b;
    }
    return vkp_ascends == vkp_sort_less(vkp_a, vkp_c) ? vkp_c : vkp_a;
}

// 0 below the pivot, 1 equal to it, 2 above.
uint vkp_sort_part_of(VKP_SORT_ITEM vkp_item, VKP_SORT_ITEM vkp_pivot) {
    return vkp_sort_less(vkp_item, vkp_pivot) ? 0u : vkp_sort_less(vkp_pivot, vkp_item) ? 2u : 1u;
}

uvec2 vkp_sort_count_parts(VkpSortRange vkp_range, VKP_SORT_ITEM vkp_pivot) {
    uvec2 vkp_own = uvec2(0u);
    for (uint vkp_index = vkp_thread; vkp_index < vkp_range.vkp_len;
         vkp_index += VKP_WORKGROUP_SIZE) {
        uint vkp_part = vkp_sort_part_of(
            vkp_sort_load(vkp_range.vkp_side, vkp_range.vkp_first + vkp_index), vkp_pivot);
        vkp_own += uvec2(vkp_part == 0u, vkp_part == 1u);
    }
    vkp_own = uvec2(vkp_subgroup_add(vkp_own[0]), vkp_subgroup_add(vkp_own[1]));
    if (vkp_lane == 0u) {
        atomicAdd(vkp_sort_counts[0], vkp_own[0]);
        atomicAdd(vkp_sort_counts[1], vkp_own[1]);
    }
    barrier();
    return uvec2(vkp_sort_counts[0], vkp_sort_counts[1]);
}

// Moves the range to the other side, a row at a time. Tells whether the low and the equal part
// ended at `vkp_ends`. If not, `less` has changed its answers, and the copy may lack items.
bool vkp_sort_scatter(VkpSortRange vkp_range, VKP_SORT_ITEM vkp_pivot, uvec2 vkp_ends) {
    uvec3 vkp_next = uvec3(0u, vkp_ends);
    for (uint vkp_row = 0u; vkp_row < vkp_range.vkp_len; vkp_row += VKP_WORKGROUP_SIZE) {
        uint vkp_index = vkp_row + vkp_thread;
        VKP_SORT_ITEM vkp_item = vkp_sort_load(
            vkp_range.vkp_side, vkp_range.vkp_first + min(vkp_index, vkp_range.vkp_len - 1u));
        uint vkp_part = vkp_index < vkp_range.vkp_len ? vkp_sort_part_of(vkp_item, vkp_pivot) : 2u;
        uint vkp_flag = vkp_part == 2u ? 0u : 1u << (16u * vkp_part);
        uint vkp_before = vkp_prefix_add(vkp_flag);
        if (vkp_thread == VKP_WORKGROUP_SIZE - 1u) {
            vkp_sort_counts[2] = vkp_before + vkp_flag;
        }
        uvec2 vkp_earlier = uvec2(vkp_before & 0xFFFFu, vkp_before >> 16u);
        uvec3 vkp_places =
            vkp_next + uvec3(vkp_earlier, vkp_thread - vkp_earlier[0] - vkp_earlier[1]);
        if (vkp_index < vkp_range.vkp_len) {
            uint vkp_place = min(vkp_places[vkp_part], vkp_range.vkp_len - 1u);
            vkp_sort_store(vkp_range.vkp_side ^ 1u, vkp_range.vkp_first + vkp_place, vkp_item);
        }
        barrier();
        uvec2 vkp_moved = uvec2(vkp_sort_counts[2] & 0xFFFFu, vkp_sort_counts[2] >> 16u);
        vkp_next += uvec3(vkp_moved, VKP_WORKGROUP_SIZE - vkp_moved[0] - vkp_moved[1]);
    }
    return uvec2(vkp_next) == vkp_ends;
}

// Gives the ends of the low and the equal part. The equal part is finished, in side 0, and the
// others lie in the other side than before. The caller puts a barrier after it.
// If it fails, the range is as it was.
bool vkp_sort_partition(VkpSortRange vkp_range, out uvec2 vkp_ends) {
    if (vkp_thread == 0u) {
        vkp_sort_pivot = vkp_sort_median_of_three(vkp_range);
        vkp_sort_counts[0] = 0u;
        vkp_sort_counts[1] = 0u;
    }
    barrier();
    VKP_SORT_ITEM vkp_pivot = vkp_sort_pivot;
    uvec2 vkp_counts = vkp_sort_count_parts(vkp_range, vkp_pivot);
    vkp_ends = uvec2(vkp_counts[0], vkp_counts[0] + vkp_counts[1]);
    bool vkp_whole = vkp_sort_scatter(vkp_range, vkp_pivot, vkp_ends);
    vkp_sort_barrier();
    if (vkp_whole && vkp_range.vkp_side == 0u) {
        for (uint vkp_index = vkp_ends[0] + vkp_thread; vkp_index < vkp_ends[1];
             vkp_index += VKP_WORKGROUP_SIZE) {
            vkp_sort_store(0u, vkp_range.vkp_first + vkp_index,
                           vkp_sort_load(1u, vkp_range.vkp_first + vkp_index));
        }
    }
    return vkp_whole;
}
