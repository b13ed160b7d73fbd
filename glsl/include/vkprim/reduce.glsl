// Reduces one value per invocation over a one-dimensional workgroup. Public.
//
// Each inclusion defines one function, for the macros set before it, and then unsets them:
//
//   #define VKP_NAME workgroup_max
//   #define VKP_TYPE float
//   #define VKP_COMBINE(a, b) max(a, b)
//   #include "vkprim/reduce.glsl"
//
//   VKP_TYPE VKP_NAME(VKP_TYPE value)    gives every invocation the result
//
// The operator must be associative. It need not commute: values are combined in the order of
// gl_LocalInvocationIndex, grouped in a way that depends only on the workgroup's size.
// Call the function in workgroup-uniform control flow, as often as you like. It takes shared memory
// for a value per invocation, and no subgroup operations. Declare the workgroup's size first.

#include "template.glsl"

#ifndef VKP_REDUCE_GLSL
#define VKP_REDUCE_GLSL
// Where value `vkp_index` is kept. Neighbouring invocations read values eight apart, which would
// fall in four banks; rotating each eight spreads them over all, for values of 4, 8 and 16 bytes.
uint vkp_reduce_slot(uint vkp_index) {
    return (vkp_index & ~7u) | ((vkp_index + (vkp_index >> 3) + (vkp_index >> 6)) & 7u);
}
#endif

#define VKP_VALUES VKP_JOIN(vkp_values_of_, VKP_NAME)
shared VKP_TYPE VKP_VALUES[(VKP_WORKGROUP_SIZE + 7u) / 8u * 8u];

VKP_TYPE VKP_NAME(VKP_TYPE vkp_value) {
    const uint vkp_fan = 8u;
    VKP_VALUES[vkp_reduce_slot(gl_LocalInvocationIndex)] = vkp_value;
    barrier();
    for (uint vkp_span = 1u; vkp_span < VKP_WORKGROUP_SIZE; vkp_span *= vkp_fan) {
        uint vkp_first = gl_LocalInvocationIndex * vkp_span * vkp_fan;
        if (vkp_first < VKP_WORKGROUP_SIZE) {
            VKP_TYPE vkp_sum = VKP_VALUES[vkp_reduce_slot(vkp_first)];
            uint vkp_end = min(vkp_first + vkp_span * vkp_fan, VKP_WORKGROUP_SIZE);
            for (uint vkp_other = vkp_first + vkp_span; vkp_other < vkp_end;
                 vkp_other += vkp_span) {
                VKP_TYPE vkp_next = VKP_VALUES[vkp_reduce_slot(vkp_other)];
                vkp_sum = VKP_COMBINE(vkp_sum, vkp_next);
            }
            VKP_VALUES[vkp_reduce_slot(vkp_first)] = vkp_sum;
        }
        barrier();
    }
    VKP_TYPE vkp_total = VKP_VALUES[0];
    // The next call may overwrite it.
    barrier();
    return vkp_total;
}

#undef VKP_VALUES
#undef VKP_NAME
#undef VKP_TYPE
#undef VKP_COMBINE
