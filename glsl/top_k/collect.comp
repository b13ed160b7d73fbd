// Ends a top-k for a large k. It writes each row's k keys in the order of their indices: all that
// are better than the threshold, and the first of those that equal it.
// Reads: source keys, slots, histograms, status (cleared by count). Writes: targets, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "common.glsl"

layout(binding = 1) readonly buffer SlotKeys { Key slot_keys[]; };
layout(binding = 2) readonly buffer SlotIndices { uint slot_indices[]; };
layout(binding = 3) readonly buffer Histograms { uint histograms[]; };

#include "slots.glsl"
#include "threshold.glsl"
#include "write_best.glsl"

// Counts of keys: those better than the threshold, and those that tie with it.
#define Result uvec2
const uint NUMBER_WORDS = 2u;
const bool WIDE = true, WORD_SUM = false;

Result identity() {
    return Result(0u);
}

Result combine(Result a, Result b) {
    return a + b;
}

#define VKP_NAME workgroup_total
#define VKP_TYPE Result
#define VKP_COMBINE combine
#include "vkprim/reduce.glsl"

// Look-back stays within one row, so this is the same for every tile that it counts.
Threshold row_threshold;

Result tile_total(uint tile) {
    Candidates of = candidates_of(tile, extent_len());
    Result sum = identity();
    for (uint element = gl_LocalInvocationIndex; element < of.len; element += WORKGROUP) {
        sum += Result(standing(key_at(of, element), row_threshold));
    }
    return workgroup_total(sum);
}

#define FIRST_TILE_OF(tile) ((tile) - (tile) % tiles_per_row())
#include "../tile/look_back.glsl"

Result count_in_tile(uvec2 marks) {
    // A subgroup has under 2^16 keys, so one sum serves both counts.
    uint both = vkp_subgroup_add(bitCount(marks.x) | bitCount(marks.y) << 16);
    Result total;
    subgroups_before(Result(both & 0xFFFFu, both >> 16), total);
    return total;
}

void main() {
    uint len = extent_len();
    uint tile = take_tile();
    if (tile >= tile_count(len)) {
        return;
    }
    Candidates of = candidates_of(tile, len);
    uint items = load_keys(of);
    row_threshold = threshold_of(of, len);
    uvec2 stands = standings(items, row_threshold);
    Result in_tile = count_in_tile(stands);
    Result before = look_back(tile, in_tile);
    uint ties_before = min(before.y, row_threshold.left);
    uint room = row_threshold.left - ties_before;
    if (in_tile.x + min(in_tile.y, room) != 0u) {
        uint marks = stands.x | fitting_ties(stands.y, in_tile.y, room);
        write_best(of, marks, of.line * push.select.k + before.x + ties_before);
    }
}
