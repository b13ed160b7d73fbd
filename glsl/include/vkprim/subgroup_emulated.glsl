// The raw operations of subgroup.glsl at any width, through shared memory.

shared uint vkp_lane_words[VKP_WORKGROUP_SIZE];

uint vkp_lanes = VKP_MIN_LANES;
// Against the local index, so that a kernel which confuses the two fails its tests.
uint vkp_lane = VKP_MIN_LANES - 1u - gl_LocalInvocationIndex % VKP_MIN_LANES;
uint vkp_subgroup = gl_LocalInvocationIndex / VKP_MIN_LANES;

uint vkp_shuffle(uint vkp_value, uint vkp_of_lane) {
    uint vkp_first = vkp_subgroup * VKP_MIN_LANES;
    vkp_lane_words[vkp_first + vkp_lane] = vkp_value;
    barrier();
    uint vkp_other = vkp_lane_words[vkp_first + vkp_of_lane % VKP_MIN_LANES];
    barrier();
    return vkp_other;
}

uvec4 vkp_ballot(bool vkp_vote) {
    uint vkp_first = vkp_subgroup * VKP_MIN_LANES;
    uint vkp_bit = 1u << (vkp_lane & 31u);
    // Each lane sets or clears its own bit, so the words need no clearing beforehand.
    uint vkp_word = vkp_first + vkp_lane / 32u;
    if (vkp_vote) {
        atomicOr(vkp_lane_words[vkp_word], vkp_bit);
    } else {
        atomicAnd(vkp_lane_words[vkp_word], ~vkp_bit);
    }
    barrier();
    uvec4 vkp_votes = uvec4(vkp_lane_words[vkp_first], 0u, 0u, 0u);
    if (VKP_MIN_LANES > 32u) {
        vkp_votes[1] = vkp_lane_words[vkp_first + 1u];
        vkp_votes[2] = vkp_lane_words[vkp_first + 2u];
        vkp_votes[3] = vkp_lane_words[vkp_first + 3u];
    }
    barrier();
    return vkp_votes;
}

uint vkp_subgroup_inclusive_add(uint vkp_value) {
    for (uint vkp_step = 1u; vkp_step < VKP_MIN_LANES; vkp_step *= 2u) {
        uint vkp_below = vkp_shuffle(vkp_value, vkp_lane - vkp_step);
        vkp_value += vkp_lane >= vkp_step ? vkp_below : 0u;
    }
    return vkp_value;
}

uint vkp_subgroup_add(uint vkp_value) {
    return vkp_shuffle(vkp_subgroup_inclusive_add(vkp_value), VKP_MIN_LANES - 1u);
}

void vkp_subgroup_barrier() {
    barrier();
}
