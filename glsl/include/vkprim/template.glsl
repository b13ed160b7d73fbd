// What scan.glsl and reduce.glsl need to define a function per inclusion.

#if !defined(VKP_NAME) || !defined(VKP_TYPE) || !defined(VKP_COMBINE)
#error "define VKP_NAME, VKP_TYPE and VKP_COMBINE before each inclusion"
#endif
#ifndef VKP_WORKGROUP_SIZE
#define VKP_WORKGROUP_SIZE gl_WorkGroupSize.x
#endif
#ifndef VKP_JOIN
// In two steps, so that arguments which are macros are expanded first.
#define VKP_JOIN_EXPANDED(a, b) a##b
#define VKP_JOIN(a, b) VKP_JOIN_EXPANDED(a, b)
#endif
