// The last step of reduce-then-scan, and the only one for a single tile.
// Reads: source, prefixes (from spine). Writes: target, which may be the source; total.
#version 450
#include "common.glsl"
#include "source.glsl"

// For a custom operator: whether results pass through shared memory, to be stored in rows.
layout(constant_id = 3) const bool STAGED = false;
#ifdef VKP_CUSTOM
#include "tile_custom.glsl"
#else
#include "tile_builtin.glsl"
#endif
#include "total.glsl"

layout(binding = 3) readonly buffer Prefixes { Result prefixes[]; };

void main() {
    uint tile = workgroup_index();
    uint len = extent_len();
    if (tile >= tile_count(len)) {
        return;
    }
    Result before = identity();
    if (tile > 0u) {
        before = prefixes[tile - 1u];
    }
    fetch_initial();
    load_tile(tile, len);
    Result own = scan_tile();
    store_tile(tile, len, after_initial(before));
    if (stores_total(tile, len)) {
        store_total(combine(before, own));
    }
}
