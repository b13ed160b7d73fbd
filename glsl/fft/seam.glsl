// Complex points in memory. A padded array that one binding cannot hold has a seam: its positions
// from there on lie in `far`, at the same strides. Its points are plain complex numbers.

// The position is in [from, to). Those are constants, so only a range across the seam branches.
complex read_beside_seam(Line line, uint position, uint from, uint to) {
#if SEAMED
    if (to > SOURCE_SEAM && (from >= SOURCE_SEAM || position >= SOURCE_SEAM)) {
        return far[push.far_at + line.source + (position - SOURCE_SEAM) * SOURCE_STRIDE];
    }
#endif
    return read_near(line, position);
}

void write_complex(Line line, uint position, complex point) {
#if SEAMED
    if (TARGET_SEAM != 0u && position >= TARGET_SEAM) {
        far[push.far_at + line.target + (position - TARGET_SEAM) * TARGET_STRIDE] = point;
        return;
    }
#endif
    write_near(line, position, point);
}
