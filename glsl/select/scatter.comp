// Copies each element to the place that its index names. One past the target is left out.
// Reads: order, source; claims, unless the indices are distinct. Writes: target.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/extent.glsl"

// The elements of a workgroup, and the words of an element, or with IN_BYTES its bytes.
layout(constant_id = 1) const uint TILE = 1024;
layout(constant_id = 2) const uint SIZE = 1;
layout(constant_id = 5) const bool DISTINCT = false;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };
layout(binding = 3) readonly buffer Claims { uint claims[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint source_at, target_at, order_at;
    // The leads are the bytes of the first word that lie before a slice.
    uint target_len, source_lead, target_lead;
    uint named_row_len;
} push;
#define NAMED_LEN push.target_len
#include "indices.glsl"

// Where each of the tile's elements goes.
shared uint places[TILE];

// The loads that an invocation keeps in flight.
const uint BATCH = 4u;

uint place_of(uint which) {
    uint place = named_by(which);
    if (place >= push.target_len) {
        return NOWHERE;
    }
    if (DISTINCT) {
        return place;
    }
    return claims[place] == which ? place : NOWHERE;
}

// The words of the target that an element can touch.
const uint PARTS = IN_BYTES == 1 ? (SIZE + 6u) / 4u : SIZE;

// What an element gives to one word of the target.
struct Part {
    uint word, bits, mask;
};

// Of element `which` of the source, which goes to `place`.
Part load_part(uint which, uint place, uint part) {
#if IN_BYTES
    uint start = push.target_lead + place * SIZE, end = start + SIZE;
    Part loaded = Part(start / 4u + part, 0u, 0u);
    // With no branch, so that the four loads are in flight at once.
    UNROLLED_FOR(byte, 4u) {
        uint at = 4u * loaded.word + byte;
        uint from = push.source_lead + which * SIZE + clamp(at, start, end - 1u) - start;
        uint own = at >= start && at < end ? 0xFFu << (8u * byte) : 0u;
        loaded.bits |= source[push.source_at + from / 4u] >> (8u * (from % 4u)) << (8u * byte) & own;
        loaded.mask |= own;
    }
    return loaded;
#else
    return Part(place * SIZE + part, source[push.source_at + which * SIZE + part], ~0u);
#endif
}

void store_part(Part part) {
    if (part.mask == ~0u) {
        target[push.target_at + part.word] = part.bits;
    }
#if IN_BYTES
    // A word at an element's end is shared with its neighbour, or with bytes that are not ours.
    if (part.mask != ~0u && part.mask != 0u) {
        atomicAnd(target[push.target_at + part.word], ~part.mask);
        atomicOr(target[push.target_at + part.word], part.bits);
    }
#endif
}

void main() {
    uint len = extent_len();
    if (workgroup_index() >= ceil_div(len, TILE)) {
        return;
    }
    uint first = workgroup_index() * TILE, count = min(TILE, len - first);
    for (uint i = gl_LocalInvocationIndex; i < count; i += WORKGROUP) {
        places[i] = place_of(first + i);
    }
    barrier();
    // An invocation per word, so that accesses coalesce for elements of any size.
    uint parts = count * PARTS;
    for (uint start = gl_LocalInvocationIndex; start < parts; start += BATCH * WORKGROUP) {
        Part loaded[BATCH];
        UNROLLED_FOR(i, BATCH) {
            uint part = start + i * WORKGROUP;
            uint place = part < parts ? places[part / PARTS] : NOWHERE;
            loaded[i] = Part(0u, 0u, 0u);
            if (place != NOWHERE) {
                loaded[i] = load_part(first + part / PARTS, place, part % PARTS);
            }
        }
        UNROLLED_FOR(i, BATCH) {
            store_part(loaded[i]);
        }
    }
}
