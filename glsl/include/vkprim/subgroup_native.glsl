// The raw operations of subgroup.glsl on the driver's subgroups.

#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require

// Counted, because gl_SubgroupSize gives the device's stated size even where fewer lanes run.
uint vkp_lanes = VKP_MIN_LANES == VKP_MAX_LANES ? VKP_MIN_LANES : subgroupAdd(1u);
uint vkp_lane = gl_SubgroupInvocationID;
uint vkp_subgroup = gl_SubgroupID;

uint vkp_shuffle(uint value, uint lane) {
    return subgroupShuffle(value, lane);
}

uvec4 vkp_ballot(bool vote) {
    return subgroupBallot(vote);
}

uint vkp_subgroup_add(uint value) {
    return subgroupAdd(value);
}

uint vkp_subgroup_inclusive_add(uint value) {
    return subgroupInclusiveAdd(value);
}

// subgroupBarrier() would also wait for buffers and images.
void vkp_subgroup_barrier() {
    controlBarrier(
        gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}
