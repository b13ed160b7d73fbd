// An associative operator across a subgroup. As operator.glsl does, the includer defines Result (a
// uvec2, of which WIDE says whether y counts), NUMBER_WORDS, identity, combine and WORD_SUM.
#ifndef LANES_GLSL
#define LANES_GLSL

#include "vkprim/subgroup.glsl"

Result shuffle(Result value, uint lane) {
    value.x = vkp_shuffle(value.x, lane);
    if (WIDE) {
        value.y = vkp_shuffle(value.y, lane);
    }
    return value;
}

// Over this lane and those below. With `reversed`, lower lanes come later in the operator's order.
Result subgroup_inclusive(Result value, bool reversed) {
    if (WORD_SUM) {
        return Result(vkp_subgroup_inclusive_add(value.x), 0u);
    }
    for (uint step = 1u; step < vkp_lanes; step *= 2u) {
        Result below = shuffle(value, max(vkp_lane, step) - step);
        Result both = combine(reversed ? value : below, reversed ? below : value);
        value = vkp_lane >= step ? both : value;
    }
    return value;
}

Result subgroup_exclusive(Result value, out Result total) {
    Result inclusive = subgroup_inclusive(value, false);
    total = shuffle(inclusive, vkp_lanes - 1u);
    if (WORD_SUM) {
        return inclusive - value;
    }
    Result below = shuffle(inclusive, max(vkp_lane, 1u) - 1u);
    return vkp_lane == 0u ? identity() : below;
}

shared uint subgroup_totals[VKP_MAX_SUBGROUPS * NUMBER_WORDS];

// The result over the subgroups before this one, given each one's own. Call it once.
Result subgroups_before(Result own, out Result total) {
    if (vkp_lane < NUMBER_WORDS) {
        subgroup_totals[vkp_subgroup * NUMBER_WORDS + vkp_lane] = own[vkp_lane];
    }
    barrier();
    Result before = identity();
    total = identity();
    for (uint other = 0u; other < vkp_subgroups; ++other) {
        before = other == vkp_subgroup ? total : before;
        uint first = other * NUMBER_WORDS;
        uint high = WIDE ? subgroup_totals[first + NUMBER_WORDS - 1u] : 0u;
        total = combine(total, Result(subgroup_totals[first], high));
    }
    return before;
}

#endif
