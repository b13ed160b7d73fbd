// The stable three-way partition of quicksort.glsl.

shared VKP_SORT_ITEM vkp_sort_pivot;
// The range's items below and equal to the pivot; then those of one row, in 16 bits each.
shared uint vkp_sort_counts[3];

VKP_SORT_ITEM vkp_sort_median_of_three(VkpSortRange range) {
    VKP_SORT_ITEM a = vkp_sort_load(range.side, range.first);
    VKP_SORT_ITEM b = vkp_sort_load(range.side, range.first + range.len / 2u);
    VKP_SORT_ITEM c = vkp_sort_load(range.side, range.first + range.len - 1u);
    bool ascends = vkp_sort_less(a, b);
    if (ascends == vkp_sort_less(b, c)) {
        return b;
    }
    return ascends == vkp_sort_less(a, c) ? c : a;
}

// 0 below the pivot, 1 equal to it, 2 above.
uint vkp_sort_part_of(VKP_SORT_ITEM item, VKP_SORT_ITEM pivot) {
    return vkp_sort_less(item, pivot) ? 0u : vkp_sort_less(pivot, item) ? 2u : 1u;
}

uvec2 vkp_sort_count_parts(VkpSortRange range, VKP_SORT_ITEM pivot) {
    uvec2 own = uvec2(0u);
    for (uint index = vkp_thread; index < range.len; index += VKP_WORKGROUP_SIZE) {
        uint part = vkp_sort_part_of(vkp_sort_load(range.side, range.first + index), pivot);
        own += uvec2(part == 0u, part == 1u);
    }
    own = uvec2(vkp_subgroup_add(own.x), vkp_subgroup_add(own.y));
    if (vkp_lane == 0u) {
        atomicAdd(vkp_sort_counts[0], own.x);
        atomicAdd(vkp_sort_counts[1], own.y);
    }
    barrier();
    return uvec2(vkp_sort_counts[0], vkp_sort_counts[1]);
}

// Moves the range to the other side, a row of items at a time. `next` is where each part starts.
void vkp_sort_scatter(VkpSortRange range, VKP_SORT_ITEM pivot, uvec3 next) {
    for (uint row = 0u; row < range.len; row += VKP_WORKGROUP_SIZE) {
        uint index = row + vkp_thread;
        VKP_SORT_ITEM item = vkp_sort_load(range.side, range.first + min(index, range.len - 1u));
        uint part = index < range.len ? vkp_sort_part_of(item, pivot) : 2u;
        uint flag = part == 2u ? 0u : 1u << (16u * part);
        uint before = vkp_prefix_add(flag);
        if (vkp_thread == VKP_WORKGROUP_SIZE - 1u) {
            vkp_sort_counts[2] = before + flag;
        }
        uvec2 earlier = uvec2(before & 0xFFFFu, before >> 16u);
        uvec3 places = next + uvec3(earlier, vkp_thread - earlier.x - earlier.y);
        if (index < range.len) {
            // The clamp matters only if `less` answers differently than it did for the count.
            uint place = min(places[part], range.len - 1u);
            vkp_sort_store(range.side ^ 1u, range.first + place, item);
        }
        barrier();
        uvec2 moved = uvec2(vkp_sort_counts[2] & 0xFFFFu, vkp_sort_counts[2] >> 16u);
        next += uvec3(moved, VKP_WORKGROUP_SIZE - moved.x - moved.y);
    }
}

// Gives the ends of the low and the equal part. The equal part is finished, in side 0, and the
// others lie in the other side than before. The caller puts a barrier after it.
uvec2 vkp_sort_partition(VkpSortRange range) {
    if (vkp_thread == 0u) {
        vkp_sort_pivot = vkp_sort_median_of_three(range);
        vkp_sort_counts[0] = 0u;
        vkp_sort_counts[1] = 0u;
    }
    barrier();
    VKP_SORT_ITEM pivot = vkp_sort_pivot;
    uvec2 counts = vkp_sort_count_parts(range, pivot);
    uvec2 ends = uvec2(counts.x, counts.x + counts.y);
    vkp_sort_scatter(range, pivot, uvec3(0u, ends));
    vkp_sort_barrier();
    if (range.side == 0u) {
        for (uint index = ends.x + vkp_thread; index < ends.y; index += VKP_WORKGROUP_SIZE) {
            vkp_sort_store(0u, range.first + index, vkp_sort_load(1u, range.first + index));
        }
    }
    return ends;
}
