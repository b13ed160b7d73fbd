// Segments: rows of one length, or by offsets. Follows `sort_len`, the binding
// `offsets`, and the push constants `offsets_at`, `row_len` (0 for offsets) and `capacity`.

uint segment_count() {
    return push.row_len == 0u ? sort_len : ceil_div(sort_len, push.row_len);
}

// Its first element and its end, which is less where offsets decrease. Both are within the
// capacity.
uvec2 segment_bounds(uint segment) {
    if (push.row_len != 0u) {
        uint first = segment * push.row_len;
        return uvec2(first, first + min(push.row_len, sort_len - first));
    }
    uint at = push.offsets_at + segment;
    return min(uvec2(offsets[at], offsets[at + 1u]), push.capacity);
}
