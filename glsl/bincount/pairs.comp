// The first step of an input-order sum: packs every row into one list of (bin, weight) to sort.
// An ignored value becomes a weight of -0, which changes no sum, so the sort needs no extra bin.
// Reads: values, weights. Writes: keys, terms, total (their number). Adds to: ignored.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "fixed_point.glsl"
#include "push.glsl"
#include "../tile/extent.glsl"

// Unless WEIGHTED, which serves rows of weights, the term is the value's index, or SIGN if it is
// ignored.

layout(binding = 2) writeonly buffer Keys { uint keys[]; };
layout(binding = 2) writeonly buffer KeyQuads { uvec4 keys_in_quads[]; };
layout(binding = 3) writeonly buffer Terms { uint terms[]; };
layout(binding = 3) writeonly buffer TermQuads { uvec4 terms_in_quads[]; };
layout(binding = 4) buffer Ignored { uint ignored[]; };
layout(binding = 5) writeonly buffer Total { uint total; };
layout(push_constant) uniform Push {
    Binning binning;
    Extent extent;
} push;
#include "rows.glsl"
#include "bins.glsl"
#include "source.glsl"

// The tiles run through all rows, so that short rows fill them.
void store_quad(uint place, uint first_item, uint len) {
    uvec4 four_keys;
    uvec4 words[2];
    UNROLLED_FOR(i, 4u) {
        uint row = push.binning.rows > 1u ? (place + i) / push.extent.row_len : 0u;
        uint bin = item_bins[first_item + i];
        uvec2 weight = item_weights[first_item + i];
        if (WEIGHTED == 0) {
            weight = uvec2(place + i, 0u);
        }
        if (bin >= IGNORED) {
            // Spread out, so that they make no long run.
            bin = (place + i) % push.binning.bins;
            weight = from_high_word(SIGN);
        }
        four_keys[i] = row * push.binning.bins + bin;
        set_number(words[i / NUMBERS_PER_QUAD], i % NUMBERS_PER_QUAD, weight);
    }
    if (place + 4u <= len) {
        keys_in_quads[place / 4u] = four_keys;
        UNROLLED_FOR(part, NUMBER_WORDS) {
            terms_in_quads[place / 4u * NUMBER_WORDS + part] = words[part];
        }
        return;
    }
    UNROLLED_FOR(i, 4u) {
        if (place + i < len) {
            keys[place + i] = four_keys[i];
            UNROLLED_FOR(word, NUMBER_WORDS) {
                uint at = i * NUMBER_WORDS + word;
                terms[place * NUMBER_WORDS + at] = words[at / 4u][at % 4u];
            }
        }
    }
}

void main() {
    uint len = extent_len(), tile = workgroup_index();
    bool leads = gl_LocalInvocationIndex == 0u;
    if (leads && tile == 0u) {
        total = len;
    }
    if (tile >= ceil_div(len, TILE)) {
        return;
    }
    if (leads) {
        workgroup_ignored = 0u;
    }
    barrier();
    load_tile(0u, tile, len);
    UNROLLED_FOR(quad, QUADS) {
        store_quad(index_of(tile, 4u * quad), 4u * quad, len);
    }
    if (count_ignored() != 0u) {
        atomicAdd(workgroup_ignored, count_ignored());
    }
    barrier();
    if (leads && workgroup_ignored != 0u) {
        atomicAdd(ignored[push.binning.ignored_at], workgroup_ignored);
    }
}
