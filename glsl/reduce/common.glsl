// What every kernel of a reduction starts with: the operator, and each invocation's sums.
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

// GROUPING_SHOWS is for operators that round. Their tiles and quads count from the first element of
// the segment, not of the input, so that a segment has the same bits wherever it stands, and the
// same as an input of its own. Exact operators count from the input, which keeps loads aligned.
#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
const uint CHANNELS = 1;
const bool GROUPING_SHOWS = true;
#else
#include "operator.glsl"
layout(constant_id = 13) const uint CHANNELS = 1;
const bool GROUPING_SHOWS = FLOATS && ADDS;
#endif

// The elements of a tile that one invocation takes.
layout(constant_id = 1) const uint ITEMS = 16;
const uint TILE = WORKGROUP * ITEMS;

#define VKP_NAME workgroup_total
#define VKP_TYPE Result
#define VKP_COMBINE combine
#include "vkprim/reduce.glsl"

Result sums[CHANNELS];

void clear_sums() {
    UNROLLED_FOR(channel, CHANNELS) {
        sums[channel] = identity();
    }
}

// Drops the first channel's sum and appends `last`. Drivers do not unroll a loop that holds
// another, and an index that varies would move the sums from registers to memory, so such loops use
// this.
void rotate_sums(Result last) {
    UNROLLED_FOR(channel, CHANNELS) {
        sums[channel] = channel + 1u < CHANNELS ? sums[(channel + 1u) % CHANNELS] : last;
    }
}

// Leaves the whole workgroup's sums in every invocation.
void total_sums() {
    for (uint channel = 0u; channel < CHANNELS; ++channel) {
        rotate_sums(workgroup_total(sums[0]));
    }
}

// The indices first, first + step, ... below end.
struct Share {
    uint first, end, step;
};

Share share_of(uint begin, uint end, uint thread, uint threads) {
#ifdef VKP_CUSTOM
    // Neighbours, since the operator need not commute.
    uint each = ceil_div(end - begin, threads);
    uint first = begin + thread * each;
    return Share(first, min(first + each, end), 1u);
#else
    return Share(begin + thread, end, threads);
#endif
}
