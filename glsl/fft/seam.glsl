// Complex points in memory. A padded array that one binding cannot hold has a seam: its positions
// from there on lie in `far`, at the same strides.

// Only the SEAMED variant uses it, and so only that one has it bound.
layout(binding = 6) buffer Far { complex far[]; };

complex read_stored(uint base, uint position) {
#if SEAMED
    if (SOURCE_SEAM != 0u && position >= SOURCE_SEAM) {
        return far[push.far_at + base + (position - SOURCE_SEAM) * SOURCE_STRIDE];
    }
#endif
    return source_points[push.source_at / 2u + base + position * SOURCE_STRIDE];
}

void write_complex(uint base, uint position, complex point) {
#if SEAMED
    if (TARGET_SEAM != 0u && position >= TARGET_SEAM) {
        far[push.far_at + base + (position - TARGET_SEAM) * TARGET_STRIDE] = point;
        return;
    }
#endif
    target_points[push.target_at / 2u + base + (position - TARGET_FIRST) * TARGET_STRIDE] = point;
}
