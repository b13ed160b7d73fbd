// Complex points in memory. A padded array that one binding cannot hold has a seam: its positions
// from there on lie in `far`, at the same strides. Its points are plain complex numbers.

// Only the SEAMED variant uses it, and so only that one has it bound.
layout(binding = 6) buffer Far { complex far[]; };

complex read_near(uint base, uint position) {
    return source_points[push.source_at / 2u + base + position * SOURCE_STRIDE];
}

// The position is in [from, to). Those are constants, so only a range across the seam branches.
complex read_beside_seam(uint base, uint position, uint from, uint to) {
#if SEAMED
    if (to > SOURCE_SEAM && (from >= SOURCE_SEAM || position >= SOURCE_SEAM)) {
        return far[push.far_at + base + (position - SOURCE_SEAM) * SOURCE_STRIDE];
    }
#endif
    return read_near(base, position);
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
