// Scans one value per invocation over a one-dimensional workgroup. Public.
//
// Each inclusion defines one function, for the macros set before it, and then unsets them:
//
//   #define VKP_NAME sum_before
//   #define VKP_TYPE uint
//   #define VKP_IDENTITY 0u
//   #define VKP_COMBINE(a, b) (a + b)
//   #include "vkprim/scan.glsl"
//
//   VKP_TYPE VKP_NAME(VKP_TYPE value, out VKP_TYPE total)
//
// It gives the exclusive scan, in the order of gl_LocalInvocationIndex; combine that with `value`
// for the inclusive one. `total` is the result over the whole workgroup.
// The operator must be associative, and need not commute. The grouping depends only on the
// workgroup's size. Call the function in workgroup-uniform control flow, as often as you like. It
// takes shared memory for 17/16 values per invocation, and no subgroup operations. Declare the
// workgroup's size first.

#include "template.glsl"

// Runs of 16 values, each followed by its total. The odd stride also avoids bank conflicts.
#define VKP_VALUES VKP_JOIN(vkp_values_of_, VKP_NAME)
shared VKP_TYPE VKP_VALUES[(VKP_WORKGROUP_SIZE + 15u) / 16u * 17u];

VKP_TYPE VKP_NAME(VKP_TYPE vkp_value, out VKP_TYPE vkp_total) {
    const uint vkp_runs = (VKP_WORKGROUP_SIZE + 15u) / 16u;
    uint vkp_invocation = gl_LocalInvocationIndex;
    uint vkp_own_run = vkp_invocation / 16u;
    VKP_VALUES[vkp_invocation + vkp_own_run] = vkp_value;
    barrier();
    if (vkp_invocation < vkp_runs) {
        VKP_TYPE vkp_sum = VKP_IDENTITY;
        for (uint vkp_i = 0u; vkp_i < min(16u, VKP_WORKGROUP_SIZE - 16u * vkp_invocation);
             ++vkp_i) {
            VKP_TYPE vkp_next = VKP_VALUES[17u * vkp_invocation + vkp_i];
            VKP_VALUES[17u * vkp_invocation + vkp_i] = vkp_sum;
            vkp_sum = VKP_COMBINE(vkp_sum, vkp_next);
        }
        VKP_VALUES[17u * vkp_invocation + 16u] = vkp_sum;
    }
    barrier();
    VKP_TYPE vkp_before = VKP_IDENTITY;
    vkp_total = VKP_IDENTITY;
    for (uint vkp_run = 0u; vkp_run < vkp_runs; ++vkp_run) {
        if (vkp_run == vkp_own_run) {
            vkp_before = vkp_total;
        }
        VKP_TYPE vkp_next = VKP_VALUES[17u * vkp_run + 16u];
        vkp_total = VKP_COMBINE(vkp_total, vkp_next);
    }
    VKP_TYPE vkp_in_run = VKP_VALUES[vkp_invocation + vkp_own_run];
    // The next call may overwrite them.
    barrier();
    return VKP_COMBINE(vkp_before, vkp_in_run);
}

#undef VKP_VALUES
#undef VKP_NAME
#undef VKP_TYPE
#undef VKP_IDENTITY
#undef VKP_COMBINE
