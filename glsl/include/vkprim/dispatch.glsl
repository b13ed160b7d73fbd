// Numbers the workgroups and invocations of `Grid::Linear` and `Indirect::dispatch`. Public.
//
// Past the device's limit along x, which may be 65,535 workgroups, those grids fold into y and z,
// and gl_GlobalInvocationID.x starts over in each row. These count on instead:
//
//   uint vkp_workgroup_index()
//   uint vkp_invocation_index()    for a one-dimensional workgroup
//
// A folded grid can have a few more workgroups than were asked for, so compare with your length.
#ifndef VKP_DISPATCH_GLSL
#define VKP_DISPATCH_GLSL

uint vkp_workgroup_index() {
    return (gl_WorkGroupID[2] * gl_NumWorkGroups[1] + gl_WorkGroupID[1]) * gl_NumWorkGroups[0]
        + gl_WorkGroupID[0];
}

// A macro, so that the workgroup's size may be declared after this file.
#define vkp_invocation_index() \
    (vkp_workgroup_index() * gl_WorkGroupSize[0] + gl_LocalInvocationIndex)

#endif
