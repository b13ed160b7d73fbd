// Writes each row's k keys in the order of their indices: all that are better than the threshold,
// and the first of those that equal it. The digit is the last one.
// Reads: source keys, slots, thresholds, status (cleared by count). Writes: targets, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "common.glsl"

layout(binding = 1) readonly buffer SlotKeys { Key slot_keys[]; };
layout(binding = 2) readonly buffer SlotIndices { uint slot_indices[]; };
layout(binding = 5) buffer TargetKeys { Key target_keys[]; };
layout(binding = 6) writeonly buffer TargetIndices { uint target_indices[]; };

#include "candidates.glsl"

#define VKP_NAME workgroup_total
#define VKP_TYPE Result
#define VKP_COMBINE combine
#include "vkprim/reduce.glsl"

// Look-back stays within one row, so this is the same for every tile that it counts.
Key prefix;

Result tile_total(uint tile) {
    Candidates of = candidates_of(tile, extent_len(), true);
    Result sum = identity();
    for (uint element = gl_LocalInvocationIndex; element < of.len; element += WORKGROUP) {
        sum += Result(standing(key_at(of, element), prefix, push.digit_bits.x));
    }
    return workgroup_total(sum);
}

#define RESTARTS_IN(tile) ((tile) % tiles_per_row() == 0u)
#include "../tile/look_back.glsl"

void main() {
    uint len = extent_len();
    uint tile = take_tile();
    if (tile >= tiles_of(len)) {
        return;
    }
    Candidates of = candidates_of(tile, len, true);
    load_keys(of);
    Threshold threshold = threshold_of(of);
    prefix = Key(threshold.prefix);
    // A bit for each row.
    uvec2 stands = uvec2(0u);
    UNROLLED_FOR(row, ROWS) {
        if (element_of(row) < of.len) {
            stands |= uvec2(standing(keys[row], prefix, push.digit_bits.x)) << row;
        }
    }
    uvec2 counts = bitCount(stands);
    Result in_stretch = Result(vkp_subgroup_add(counts.x), vkp_subgroup_add(counts.y));
    Result in_tile;
    Result before = subgroups_before(in_stretch, in_tile);
    if (of.first == 0u) {
        publish(tile, PREFIX, in_tile);
    } else {
        before += look_back(tile, in_tile);
    }
    if (in_tile == identity()) {
        return;
    }
    uint row_first = of.line * push.select.k;
    UNROLLED_FOR(row, ROWS) {
        if (!has_row(of, row)) {
            continue;
        }
        bool better = (stands.x >> row & 1u) != 0u, ties = (stands.y >> row & 1u) != 0u;
        uint better_before = rank_vote(better, before.x);
        uint ties_before = rank_vote(ties, before.y);
        uint place = better_before + min(ties_before, threshold.left);
        if (better || ties && ties_before < threshold.left) {
            STORE_KEY(target_keys, push.select.target_keys_at + row_first + place, keys[row]);
            target_indices[row_first + place] = index_at(of, element_of(row));
        }
    }
}
