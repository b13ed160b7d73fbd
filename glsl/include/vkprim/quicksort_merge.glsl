// How quicksort.glsl ends a range: a sorting network for a short one, and for a long one whose
// pivots were poor, merges of such blocks. Both only ever exchange items, so none is lost,
// whatever `less` answers.

shared VKP_SORT_ITEM vkp_sort_block[VKP_SORT_SHORT];
// Where each item of the block came from. It breaks ties, which makes the network stable.
shared uint vkp_sort_origins[VKP_SORT_SHORT];
shared uint vkp_sort_taken;

void vkp_sort_exchange(uint low, uint high) {
    VKP_SORT_ITEM a = vkp_sort_block[low];
    VKP_SORT_ITEM b = vkp_sort_block[high];
    uvec2 origins = uvec2(vkp_sort_origins[low], vkp_sort_origins[high]);
    if (origins.x < origins.y ? vkp_sort_less(b, a) : !vkp_sort_less(a, b)) {
        vkp_sort_block[low] = b;
        vkp_sort_block[high] = a;
        vkp_sort_origins[low] = origins.y;
        vkp_sort_origins[high] = origins.x;
    }
}

// Batcher's bitonic network, in the form whose exchanges all ascend. Items past `len` would
// never move, so need not exist.
void vkp_sort_network(uint len) {
    for (uint run = 1u; run < len; run *= 2u) {
        for (uint gap = run; gap > 0u; gap /= 2u) {
            uint mirror = gap == run ? 2u * run - 1u : gap;
            for (uint pair = vkp_thread; pair < len; pair += VKP_WORKGROUP_SIZE) {
                uint low = 2u * pair - (pair & (gap - 1u));
                if (low >= len) {
                    break;
                }
                if ((low ^ mirror) < len) {
                    vkp_sort_exchange(low, low ^ mirror);
                }
            }
            barrier();
        }
    }
}

// How many of the next `len` items of a merge come from the run `a`. Runs are (first, end).
uint vkp_sort_split(uint side, uvec2 a, uvec2 b, uint len) {
    if (vkp_thread == 0u) {
        uint least = len - min(len, b.y - b.x);
        uint most = min(len, a.y - a.x);
        while (least < most) {
            uint middle = (least + most) / 2u;
            VKP_SORT_ITEM of_a = vkp_sort_load(side, a.x + middle);
            VKP_SORT_ITEM of_b = vkp_sort_load(side, b.x + len - 1u - middle);
            if (vkp_sort_less(of_b, of_a)) {
                most = middle;
            } else {
                least = middle + 1u;
            }
        }
        vkp_sort_taken = least;
    }
    barrier();
    return vkp_sort_taken;
}

// Leaves the range sorted in side 0. Ends with a barrier.
void vkp_sort_by_merging(VkpSortRange range) {
    uint end = range.first + range.len;
    uint merges = uint(findMSB((max(range.len, 1u) - 1u) / VKP_SORT_SHORT) + 1);
    uint from = range.side;
    // The first pass sorts single blocks, as merges of a run with nothing.
    for (uint pass = 0u; pass <= merges; ++pass) {
        uint to = (merges - pass) & 1u;
        uint merged = VKP_SORT_SHORT << pass;
        uvec2 a = uvec2(0u);
        uvec2 b = uvec2(0u);
        for (uint at = range.first; at < end; at += VKP_SORT_SHORT) {
            if ((at - range.first) % merged == 0u) {
                a = uvec2(at, at + min(pass == 0u ? merged : merged / 2u, end - at));
                b = uvec2(a.y, at + min(merged, end - at));
            }
            uint len = min(VKP_SORT_SHORT, end - at);
            uint taken = vkp_sort_split(from, a, b, len);
            for (uint index = vkp_thread; index < len; index += VKP_WORKGROUP_SIZE) {
                uint source = index < taken ? a.x + index : b.x + index - taken;
                vkp_sort_block[index] = vkp_sort_load(from, source);
                vkp_sort_origins[index] = index;
            }
            vkp_sort_barrier();
            vkp_sort_network(len);
            for (uint index = vkp_thread; index < len; index += VKP_WORKGROUP_SIZE) {
                vkp_sort_store(to, at + index, vkp_sort_block[index]);
            }
            a.x += taken;
            b.x += len - taken;
        }
        vkp_sort_barrier();
        from = to;
    }
}
