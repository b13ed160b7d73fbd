// Computes the keys of the elements that the operator keeps, and writes them with no gaps, in their
// order. Each goes with its element's index, or with its value.
// Reads: source, values, status (cleared by prepare). Writes: keys, payload, count, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#define CARRIES_VALUES
#include "common.glsl"
// With its constants left as they are, the sum of u32.
#include "../tile/operator.glsl"
#include "../tile/lanes.glsl"

// The words of the caller's value for each element; or whether its index goes with it.
layout(constant_id = 2) const uint VALUE_WORDS = 0;
layout(constant_id = 3) const bool INDICES = false;

const uint RUN = 1u;
#include "../tile/stretch.glsl"
#include "../tile/ranks.glsl"

layout(binding = 2) readonly buffer Values { uint values[]; };
// The number of keys, the count again, and then each key's index or value.
layout(binding = 5) writeonly buffer Payload { uint payload[]; };
const uint KEPT_AT = 0u, RESULTS_AT = 1u, PAYLOAD_AT = 64u;

#define VKP_NAME workgroup_total
#define VKP_TYPE uint
#define VKP_COMBINE(a, b) (a + b)
#include "vkprim/reduce.glsl"

Result tile_total(uint tile) {
    uint kept = 0u;
    [[dont_unroll]] for (uint element = gl_LocalInvocationIndex; element < TILE; element += WORKGROUP) {
        uint index = tile * TILE + element;
        kept += uint(VKP_LOAD(element_at(push.source_at, index), index));
    }
    return Result(workgroup_total(kept), 0u);
}

#include "../tile/look_back.glsl"

Key computed[ITEMS];

// Marks the items to keep, in a tile of `len` elements from `first` on. Every key is computed, kept
// or not, and items past the end repeat the last element. So no load has a branch, all are in flight
// at once, and the compiler can share what `key` and `keep` both work out.
uint compute_keys(uint first, uint len) {
    uint marks = 0u;
    if (first_element < len) {
        UNROLLED_FOR(item, ITEMS) {
            uint index = first + min(element_of(item), len - 1u);
            Element element = element_at(push.source_at, index);
            computed[item] = VKP_KEY(element, index);
            marks |= uint(VKP_LOAD(element, index)) << item;
        }
    }
    return marks & items_below(len);
}

// The kept keys of a row of lanes are neighbours, so their stores coalesce as they are.
void store_kept(uint first, uint marks, uint before_tile) {
    uvec2 loaded[ITEMS];
    UNROLLED_FOR(item, ITEMS) {
        loaded[item] = uvec2(first + element_of(item), 0u);
        UNROLLED_FOR(word, VALUE_WORDS) {
            if (is_marked(marks, item)) {
                loaded[item][word] = values[push.values_at + (first + element_of(item)) * VALUE_WORDS + word];
            }
        }
    }
    const uint words = INDICES ? 1u : VALUE_WORDS;
    UNROLLED_FOR(item, ITEMS) {
        if (is_marked(marks, item)) {
            uint place = before_tile + rank_of(marks, item);
            keys[place] = computed[item];
            UNROLLED_FOR(word, words) {
                payload[PAYLOAD_AT + place * words + word] = loaded[item][word];
            }
        }
    }
}

void main() {
    uint len = extent_len();
    // An empty input has a tile too, which writes the counts.
    uint tiles = max(ceil_div(len, TILE), 1u);
    uint tile = take_tile();
    if (tile >= tiles) {
        return;
    }
    uint first = tile * TILE;
    uint marks = compute_keys(first, min(len - first, TILE));
    uint kept = rank_marks(marks);
    uint before_tile = look_back(tile, Result(kept, 0u)).x;
    store_kept(first, marks, before_tile);
    if (tile == tiles - 1u && gl_LocalInvocationIndex == 0u) {
        uint results = min(before_tile + kept, push.most_results);
        payload[KEPT_AT] = before_tile + kept;
        payload[RESULTS_AT] = results;
        count[push.count_at] = results;
    }
}
