// A histogram is searched in two steps: first among groups of neighbouring digits, with an
// invocation for each, and then within one group.
#ifndef GROUPS_GLSL
#define GROUPS_GLSL

#include "vkprim/prefix_add.glsl"

const uint RADIX = 1u << DIGIT_BITS;
const uint GROUPS = RADIX < WORKGROUP ? RADIX : WORKGROUP;
const uint GROUP_DIGITS = RADIX / GROUPS;

#endif
