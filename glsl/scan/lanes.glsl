// The built-in operators across a subgroup.
#ifndef LANES_GLSL
#define LANES_GLSL

#include "vkprim/subgroup.glsl"

// The one case that subgroups have an instruction for, and that can be undone by subtracting.
const bool WORD_SUM = OPERATOR == SUM && KIND != FLOAT && !WIDE;

Result shuffle(Result value, uint lane) {
    value.x = vkp_shuffle(value.x, lane);
    if (WIDE) {
        value.y = vkp_shuffle(value.y, lane);
    }
    return value;
}

Result subgroup_inclusive(Result value) {
    if (WORD_SUM) {
        return Result(vkp_subgroup_inclusive_add(value.x), 0u);
    }
    for (uint step = 1u; step < vkp_lanes; step *= 2u) {
        Result below = shuffle(value, max(vkp_lane, step) - step);
        value = vkp_lane >= step ? combine(below, value) : value;
    }
    return value;
}

Result subgroup_exclusive(Result value, out Result total) {
    Result inclusive = subgroup_inclusive(value);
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
