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

VKP_TYPE VKP_NAME(VKP_TYPE value, out VKP_TYPE total) {
    const uint runs = (VKP_WORKGROUP_SIZE + 15u) / 16u;
    uint thread = gl_LocalInvocationIndex;
    uint own_run = thread / 16u;
    VKP_VALUES[thread + own_run] = value;
    barrier();
    if (thread < runs) {
        VKP_TYPE sum = VKP_IDENTITY;
        for (uint i = 0u; i < min(16u, VKP_WORKGROUP_SIZE - 16u * thread); ++i) {
            VKP_TYPE next = VKP_VALUES[17u * thread + i];
            VKP_VALUES[17u * thread + i] = sum;
            sum = VKP_COMBINE(sum, next);
        }
        VKP_VALUES[17u * thread + 16u] = sum;
    }
    barrier();
    VKP_TYPE before = VKP_IDENTITY;
    total = VKP_IDENTITY;
    for (uint run = 0u; run < runs; ++run) {
        if (run == own_run) {
            before = total;
        }
        VKP_TYPE next = VKP_VALUES[17u * run + 16u];
        total = VKP_COMBINE(total, next);
    }
    VKP_TYPE in_run = VKP_VALUES[thread + own_run];
    // The next call may overwrite them.
    barrier();
    return VKP_COMBINE(before, in_run);
}

#undef VKP_VALUES
#undef VKP_NAME
#undef VKP_TYPE
#undef VKP_IDENTITY
#undef VKP_COMBINE
