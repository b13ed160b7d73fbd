// Counts a texture's texels, by a float that each is mapped to.
// Reads: image. Adds to: sums, ignored.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
#endif
#include "fixed_point.glsl"
#include "push.glsl"

#define WEIGHTED 0
#define COUNTS_IGNORED 1

layout(constant_id = 6) const uint COLUMNS = 32;

layout(binding = 2) buffer Sums { uint sums[]; };
layout(binding = 4) buffer Ignored { uint ignored[]; };
layout(push_constant) uniform Push {
    Binning binning;
    uvec2 origin, size;
    uint sums_at, tiles, tiles_each;
    uint params[16];
} push;
#include "bins.glsl"
#include "vkprim/texture.glsl"
#ifndef VKP_CUSTOM
#include "texel_map.glsl"
#endif

uint bin_at(uvec2 place) {
    return bin_among(push.binning.bins, floatBitsToUint(VKP_LOAD(fetch(place), push.origin + place)));
}

void load_tile(uint row, uint tile, uint len) {
    uvec2 corner = tile_corner(tile);
    if (is_whole_tile(corner)) {
        UNROLLED_FOR(item, ITEMS) {
            item_bins[item] = bin_at(place_of(corner, item));
        }
        return;
    }
    UNROLLED_FOR(item, ITEMS) {
        item_bins[item] = ABSENT;
        if (in_region(place_of(corner, item))) {
            item_bins[item] = bin_at(place_of(corner, item));
        }
    }
}

#include "step_integer.glsl"
#include "histogram.glsl"

void main() {
    uint first = workgroup_index() * push.tiles_each;
    if (first < push.tiles) {
        accumulate(0u, 0u, first, min(first + push.tiles_each, push.tiles), 0u);
    }
}
