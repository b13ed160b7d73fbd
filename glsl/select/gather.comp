// Copies the elements that a list of indices names. An index past the source gives zeros.
// Reads: order, source. Writes: target.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/extent.glsl"

// The elements of a workgroup, and the words of an element, or with IN_BYTES its bytes.
layout(constant_id = 1) const uint TILE = 1024;
layout(constant_id = 2) const uint SIZE = 1;

layout(push_constant) uniform Push {
    Extent extent;
    uint source_at, target_at, order_at;
    uint source_len, source_lead, target_lead;
    uint named_row_len;
} push;
#define NAMED_LEN push.source_len
#include "indices.glsl"

const uint LIST_LEN = TILE;
#include "../tile/list.glsl"
#if IN_BYTES
#include "copy_bytes.glsl"
#else
#include "copy_words.glsl"
#endif

#include "named_tiles.glsl"

void copy_tile(uint first, uint count) {
    copy_elements(first, 0u, count);
}
