// The push constants of every kernel that scans.
#include "../tile/extent.glsl"

struct Arrays {
    uint source_at, target_at, total_at;
    uint writes_total;
    uint initial_at, reads_initial;
};

layout(push_constant) uniform Push {
    Extent extent;
    Arrays arrays;
    uint params[16];
} push;
#include "initial.glsl"
