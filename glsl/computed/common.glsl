// What the kernels that compute keys start with: the operator, its input and their outputs.
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/extent.glsl"

#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
#else
// The built-in form only tells Rust the arguments and the constants of an operator's.
#define Element uint
#define Key uint
#define VKP_KEY(element, index) (element)
#define VKP_LOAD(element, index) ((element) != 0u)
#endif

// The elements of an invocation.
layout(constant_id = 1) const uint ITEMS = 8;

#define ELEMENTS_BINDING 0
#define ELEMENTS source
#include "../tile/elements.glsl"
layout(binding = 1) writeonly buffer Keys { Key keys[]; };
layout(binding = 3) writeonly buffer Count { uint count[]; };

layout(push_constant) uniform Push {
    Extent extent;
    uint source_at, count_at;
#ifdef CARRIES_VALUES
    uint values_at;
#endif
    // The most results of the operation that takes the keys, which limits the count.
    uint most_results;
    uint params[16];
} push;
