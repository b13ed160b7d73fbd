// What scan.glsl and reduce.glsl need to define a function per inclusion.

#if !defined(VKP_NAME) || !defined(VKP_TYPE) || !defined(VKP_COMBINE)
#error "define VKP_NAME, VKP_TYPE and VKP_COMBINE before each inclusion"
#endif
#ifndef VKP_WORKGROUP_SIZE
#define VKP_WORKGROUP_SIZE gl_WorkGroupSize[0]
#endif
#ifndef VKP_JOIN
// In two steps, so that arguments which are macros are expanded first.
#define VKP_JOIN_EXPANDED(vkp_a, vkp_b) vkp_a##vkp_b
#define VKP_JOIN(vkp_a, vkp_b) VKP_JOIN_EXPANDED(vkp_a, vkp_b)
#endif
