// A workgroup whose size is specialization constant 0. Include it before the subgroup include.
#ifndef VKP_WORKGROUP_GLSL
#define VKP_WORKGROUP_GLSL

#extension GL_EXT_control_flow_attributes : require

layout(constant_id = 0) const uint WORKGROUP = 128;
layout(local_size_x_id = 0) in;
#define VKP_WORKGROUP_SIZE WORKGROUP

// A loop over an array that must stay in registers.
#define UNROLLED_FOR(i, count) [[unroll]] for (uint i = 0u; i < (count); ++i)

#endif
