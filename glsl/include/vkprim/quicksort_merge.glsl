// How quicksort.glsl ends a range: a sorting network for a short one, and for a long one whose
// pivots were poor, merges of such blocks. Both only ever exchange items, so none is lost,
// whatever `less` answers.

shared VKP_SORT_ITEM vkp_sort_block[VKP_SORT_SHORT];
// Where each item of the block came from. It breaks ties, which makes the network stable.
shared uint vkp_sort_origins[VKP_SORT_SHORT];
shared uint vkp_sort_taken;

void vkp_sort_exchange(uint vkp_low, uint vkp_high) {
    VKP_SORT_ITEM vkp_a = vkp_sort_block[vkp_low];
    VKP_SORT_ITEM vkp_b = vkp_sort_block[vkp_high];
    uvec2 vkp_origins = uvec2(vkp_sort_origins[vkp_low], vkp_sort_origins[vkp_high]);
    if (vkp_origins[0] < vkp_origins[1] ? vkp_sort_less(vkp_b, vkp_a)
                                        : !vkp_sort_less(vkp_a, vkp_b)) {
        vkp_sort_block[vkp_low] = vkp_b;
        vkp_sort_block[vkp_high] = vkp_a;
        vkp_sort_origins[vkp_low] = vkp_origins[1];
        vkp_sort_origins[vkp_high] = vkp_origins[0];
    }
}

// Batcher's bitonic network, in the form whose exchanges all ascend. Items past `vkp_len` would
// never move, so need not exist.
void vkp_sort_network(uint vkp_len) {
    for (uint vkp_run = 1u; vkp_run < vkp_len; vkp_run *= 2u) {
        for (uint vkp_gap = vkp_run; vkp_gap > 0u; vkp_gap /= 2u) {
            uint vkp_mirror = vkp_gap == vkp_run ? 2u * vkp_run - 1u : vkp_gap;
            for (uint vkp_pair = vkp_thread; vkp_pair < vkp_len; vkp_pair += VKP_WORKGROUP_SIZE) {
                uint vkp_low = 2u * vkp_pair - (vkp_pair & (vkp_gap - 1u));
                if (vkp_low >= vkp_len) {
                    break;
                }
                if ((vkp_low ^ vkp_mirror) < vkp_len) {
                    vkp_sort_exchange(vkp_low, vkp_low ^ vkp_mirror);
                }
            }
            barrier();
        }
    }
}

// How many of the next `vkp_len` items of a merge come from the run `vkp_a`. Runs are (first, end).
uint vkp_sort_split(uint vkp_side, uvec2 vkp_a, uvec2 vkp_b, uint vkp_len) {
    if (vkp_thread == 0u) {
        uint vkp_least = vkp_len - min(vkp_len, vkp_b[1] - vkp_b[0]);
        uint vkp_most = min(vkp_len, vkp_a[1] - vkp_a[0]);
        while (vkp_least < vkp_most) {
            uint vkp_middle = (vkp_least + vkp_most) / 2u;
            VKP_SORT_ITEM vkp_of_a = vkp_sort_load(vkp_side, vkp_a[0] + vkp_middle);
            VKP_SORT_ITEM vkp_of_b = vkp_sort_load(vkp_side, vkp_b[0] + vkp_len - 1u - vkp_middle);
            if (vkp_sort_less(vkp_of_b, vkp_of_a)) {
                vkp_most = vkp_middle;
            } else {
                vkp_least = vkp_middle + 1u;
            }
        }
        vkp_sort_taken = vkp_least;
    }
    barrier();
    return vkp_sort_taken;
}

// Leaves the range sorted in side 0. Ends with a barrier.
void vkp_sort_by_merging(VkpSortRange vkp_range) {
    uint vkp_end = vkp_range.vkp_first + vkp_range.vkp_len;
    uint vkp_merges = uint(findMSB((max(vkp_range.vkp_len, 1u) - 1u) / VKP_SORT_SHORT) + 1);
    uint vkp_from = vkp_range.vkp_side;
    // The first pass sorts single blocks, as merges of a run with nothing.
    for (uint vkp_pass = 0u; vkp_pass <= vkp_merges; ++vkp_pass) {
        uint vkp_to = (vkp_merges - vkp_pass) & 1u;
        uint vkp_merged = VKP_SORT_SHORT << vkp_pass;
        uvec2 vkp_a = uvec2(0u);
        uvec2 vkp_b = uvec2(0u);
        for (uint vkp_at = vkp_range.vkp_first; vkp_at < vkp_end; vkp_at += VKP_SORT_SHORT) {
            if ((vkp_at - vkp_range.vkp_first) % vkp_merged == 0u) {
                vkp_a = uvec2(vkp_at, vkp_at + min(vkp_pass == 0u ? vkp_merged : vkp_merged / 2u,
                                                   vkp_end - vkp_at));
                vkp_b = uvec2(vkp_a[1], vkp_at + min(vkp_merged, vkp_end - vkp_at));
            }
            uint vkp_len = min(VKP_SORT_SHORT, vkp_end - vkp_at);
            uint vkp_taken = vkp_sort_split(vkp_from, vkp_a, vkp_b, vkp_len);
            for (uint vkp_index = vkp_thread; vkp_index < vkp_len;
                 vkp_index += VKP_WORKGROUP_SIZE) {
                uint vkp_source =
                    vkp_index < vkp_taken ? vkp_a[0] + vkp_index : vkp_b[0] + vkp_index - vkp_taken;
                vkp_sort_block[vkp_index] = vkp_sort_load(vkp_from, vkp_source);
                vkp_sort_origins[vkp_index] = vkp_index;
            }
            vkp_sort_barrier();
            vkp_sort_network(vkp_len);
            for (uint vkp_index = vkp_thread; vkp_index < vkp_len;
                 vkp_index += VKP_WORKGROUP_SIZE) {
                vkp_sort_store(vkp_to, vkp_at + vkp_index, vkp_sort_block[vkp_index]);
            }
            vkp_a[0] += vkp_taken;
            vkp_b[0] += vkp_len - vkp_taken;
        }
        vkp_sort_barrier();
        vkp_from = vkp_to;
    }
}
