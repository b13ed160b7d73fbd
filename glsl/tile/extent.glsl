// Which elements a call covers: a length, whole or in rows, or segments by offsets. A kernel takes
// it as the push constant `Extent extent`, which `CheckedExtent` in extent.rs fills.
#ifndef EXTENT_GLSL
#define EXTENT_GLSL

#include "vkprim/grid.glsl"

struct Extent {
    // The elements, or the segments where there are offsets. With `on_device`, the most that
    // `device_len` can give.
    uint len;
    uint on_device;
    uint device_len_at;
    uint has_offsets;
    uint segment_offsets_at;
    // At least 1. A whole input is one row. With offsets, no segment is longer.
    uint row_len;
    // No element from this one on is touched.
    uint capacity;
};

layout(binding = 7) readonly buffer DeviceLen { uint device_len[]; };
layout(binding = 8) readonly buffer SegmentOffsets { uint segment_offsets[]; };

uint length_in(Extent extent) {
    if (extent.on_device == 0u) {
        return extent.len;
    }
    return min(device_len[extent.device_len_at], extent.len);
}

#define extent_len() length_in(push.extent)

// As the caller wrote it: offsets may decrease, and may lie past the capacity.
uint offset_of(Extent extent, uint segment) {
    return segment_offsets[extent.segment_offsets_at + segment];
}

// The number of rows or segments, where `len` is the extent's.
uint part_count(Extent extent, uint len) {
    return extent.has_offsets != 0u ? len : ceil_div(len, extent.row_len);
}

// A row's or segment's first element and its end, which is less where offsets decrease. Both are
// within the capacity.
uvec2 part_bounds(Extent extent, uint part, uint len) {
    if (extent.has_offsets == 0u) {
        return min(uvec2(part, part + 1u) * extent.row_len, len);
    }
    uvec2 offsets = uvec2(offset_of(extent, part), offset_of(extent, part + 1u));
    uint first = min(offsets.x, extent.capacity);
    return uvec2(first, min(offsets.y, min(first + extent.row_len, extent.capacity)));
}

// The first element and the end of the row that holds element `index`.
uvec2 row_around(Extent extent, uint index, uint len) {
    uint first = index - index % extent.row_len;
    return uvec2(first, min(first + extent.row_len, len));
}

#endif
