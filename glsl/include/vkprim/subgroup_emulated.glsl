// The raw operations of subgroup.glsl at any width, through shared memory.

shared uint vkp_lane_words[VKP_WORKGROUP_SIZE];

uint vkp_lanes = VKP_MIN_LANES;
// Against the local index, so that a kernel which confuses the two fails its tests.
uint vkp_lane = VKP_MIN_LANES - 1u - gl_LocalInvocationIndex % VKP_MIN_LANES;
uint vkp_subgroup = gl_LocalInvocationIndex / VKP_MIN_LANES;

uint vkp_shuffle(uint value, uint lane) {
    uint first = vkp_subgroup * VKP_MIN_LANES;
    vkp_lane_words[first + vkp_lane] = value;
    barrier();
    uint other = vkp_lane_words[first + lane % VKP_MIN_LANES];
    barrier();
    return other;
}

uvec4 vkp_ballot(bool vote) {
    uint first = vkp_subgroup * VKP_MIN_LANES;
    uint bit = 1u << (vkp_lane & 31u);
    // Each lane sets or clears its own bit, so the words need no clearing beforehand.
    uint word = first + vkp_lane / 32u;
    if (vote) {
        atomicOr(vkp_lane_words[word], bit);
    } else {
        atomicAnd(vkp_lane_words[word], ~bit);
    }
    barrier();
    uvec4 ballot = uvec4(vkp_lane_words[first], 0u, 0u, 0u);
    if (VKP_MIN_LANES > 32u) {
        ballot.yzw = uvec3(
            vkp_lane_words[first + 1u], vkp_lane_words[first + 2u], vkp_lane_words[first + 3u]);
    }
    barrier();
    return ballot;
}

uint vkp_subgroup_inclusive_add(uint value) {
    for (uint step = 1u; step < VKP_MIN_LANES; step *= 2u) {
        uint below = vkp_shuffle(value, vkp_lane - step);
        value += vkp_lane >= step ? below : 0u;
    }
    return value;
}

uint vkp_subgroup_add(uint value) {
    return vkp_shuffle(vkp_subgroup_inclusive_add(value), VKP_MIN_LANES - 1u);
}

void vkp_subgroup_barrier() {
    barrier();
}
