// What every kernel of a scan by a tree starts with. It serves sums of floats, rows and segments.
// Where an operator rounds, each row or segment has a tree of its own: see parts.glsl. Those kernels
// do not restart within a tree.
//
// The tree is Sklansky's, over the binary digits of the index: at each level, from the lowest,
// every element of a right half gets the total of the left half. A sum of non-negative floats
// then never falls, and never moves at a zero. Nor can a tile's size change a bit, since it is a
// power of two and so only decides which levels run where:
//
//   levels within a leaf      in an invocation's registers
//   between a tile's leaves   in shared memory
//   between tiles             in scratch
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/halves.glsl"

// The leaves of one invocation. A power of two, as is RUN.
layout(constant_id = 1) const uint ROWS = 4;
layout(constant_id = 2) const bool EXCLUSIVE = false;
// The neighbouring elements of one leaf: a quad of words, or for a custom operator at most 4.
layout(constant_id = 3) const uint RUN = 4;

// Where the scan starts anew. Such an element is a head.
const uint NEVER = 0u, EACH_ROW = 1u, AT_MARKS = 2u;
layout(constant_id = 4) const uint RESTART = 0;
const bool RESTARTS = RESTART != NEVER;

#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
const bool STEPWISE = false;
#else
#include "../tile/operator.glsl"
// Whether an element takes the totals before it one by one. Otherwise they are combined first.
// Such a tree never restarts.
const bool STEPWISE = OPERATOR == SUM && KIND == FLOAT;
#endif

const uint LEAVES = WORKGROUP * ROWS;
const uint TILE = LEAVES * RUN;

#include "push.glsl"
#include "tree_node.glsl"
