// What every kernel of a scan starts with: the operator, the tile's shape and the push constants.
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
#else
#include "../tile/operator.glsl"
#endif

// Per invocation: quads of four words, or a custom operator's elements.
layout(constant_id = 1) const uint ROWS = 4;
layout(constant_id = 2) const bool EXCLUSIVE = false;
#ifdef VKP_CUSTOM
const uint TILE = WORKGROUP * ROWS;
#else
const uint TILE = WORKGROUP * ROWS * NUMBERS_PER_QUAD;
#endif

#include "push.glsl"
