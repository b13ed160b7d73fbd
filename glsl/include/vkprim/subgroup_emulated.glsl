// The raw operations of subgroup.glsl at any width, through shared memory.

#extension GL_EXT_control_flow_attributes : require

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

// The sum over the invocations before this one in its group of `vkp_width` neighbours. It is a tree:
// each level adds up runs of eight totals of the level below, and takes one barrier. No invocation
// reads the last total of a run, so the run's own can replace it.
uint vkp_add_before(uint vkp_value, const uint vkp_width) {
    const uint vkp_fan = 8u;
    uint vkp_place = vkp_subgroup * VKP_MIN_LANES + vkp_lane;
    uint vkp_before = 0u;
    vkp_lane_words[vkp_place] = vkp_value;
    barrier();
    [[unroll]] for (uint vkp_span = 1u; vkp_span < vkp_width; vkp_span *= vkp_fan) {
        uint vkp_in_run = vkp_place % vkp_width % (vkp_span * vkp_fan);
        uint vkp_run_start = vkp_place - vkp_in_run;
        [[unroll]] for (uint vkp_part = 1u; vkp_part < vkp_fan; ++vkp_part) {
            if (vkp_part * vkp_span < vkp_width && vkp_part * vkp_span <= vkp_in_run) {
                vkp_before += vkp_lane_words[vkp_run_start + (vkp_part * vkp_span - 1u)];
            }
        }
        if (vkp_in_run == vkp_span * vkp_fan - 1u) {
            vkp_lane_words[vkp_place] = vkp_before + vkp_value;
        }
        barrier();
    }
    return vkp_before;
}

uint vkp_subgroup_inclusive_add(uint vkp_value) {
    return vkp_add_before(vkp_value, VKP_MIN_LANES) + vkp_value;
}

uint vkp_subgroup_add(uint vkp_value) {
    return vkp_shuffle(vkp_subgroup_inclusive_add(vkp_value), VKP_MIN_LANES - 1u);
}

void vkp_subgroup_barrier() {
    barrier();
}
