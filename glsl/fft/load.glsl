// Loads the first stage's points, with everything that the plan fuses into the load.
//
// A masked load reads a valid neighbour and drops it. Without branches, all of an invocation's
// loads are in flight together.

complex read_complex(Line line, uint position) {
    complex point = read_near(line, position);
    return SOURCE_CONJUGATED ? conjugate(point) : point;
}

// Point k of a half spectrum. Its two ends stand for real numbers, whatever is stored there.
complex read_half(Line line, uint k) {
    complex point = read_complex(line, k);
    return complex(point.x, k == 0u || 2u * k == REAL_LENGTH ? real(0) : point.y);
}

// Point k of the half-length transform whose result is a real signal's even and odd samples.
complex read_tangled(Line line, uint k) {
    complex a = read_half(line, k), b = conjugate(read_half(line, REAL_LENGTH / 2u - k));
    return a + b + times_i(times(a - b, real_twiddle(k)));
}

// Each row of a half spectrum also stands for its mirror image, which adds the same real part;
// the first and the middle row are their own images.
complex read_doubled(Line line, uint position) {
    uint row = position / (REAL_LENGTH / REAL_ROWS);
    complex point = SOURCE_TWIDDLED ? read_complex(line, position) : read_half(line, position);
    return row == 0u || 2u * row == REAL_ROWS ? point : point + point;
}

complex read_pair(Line line, uint position, bool masked) {
    uint odd = 2u * position + 1u;
    real second = read_real(line, masked ? min(odd, SOURCE_END - 1u) : odd);
    return complex(read_real(line, 2u * position), masked && odd >= SOURCE_END ? real(0) : second);
}

complex read_point(Line line, uint position, bool masked) {
    switch (source_format()) {
    case FORMAT_REAL:
        return complex(read_real(line, position), 0);
    case FORMAT_PAIRS:
        return read_pair(line, position, masked);
    case FORMAT_TANGLED:
        return read_tangled(line, position);
    case FORMAT_MIRRORED: {
        complex point = read_half(line, min(position, REAL_LENGTH - position));
        return 2u * position > REAL_LENGTH ? conjugate(point) : point;
    }
    case FORMAT_DOUBLED:
        return read_doubled(line, position);
    default:
        return read_complex(line, position);
    }
}

// With `paired`, two reals come in one load.
void load_points(Stage stage, bool paired) {
    // SOURCE_END counts reals in a source of pairs.
    uint per_point = source_format() == FORMAT_PAIRS ? 2u : 1u;
    uint end = (SOURCE_END + per_point - 1u) / per_point;
    uint span = stage.butterflies;

    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        Task task = task_of(stage, round);
        Line line = locate(task);
        uint start = source_position(line, task.butterfly);
        [[unroll]] for (uint r = 0u; r < stage.radix; r++) {
            complex point = complex(0);
            if (r * span * SOURCE_STEP < end) {
                bool masked = (r + 1u) * span * SOURCE_STEP * per_point > SOURCE_END;
                uint wanted = start + r * span * SOURCE_STEP;
                uint position = masked ? min(wanted, end - 1u) : wanted;
                if (paired) {
                    point = masked ? read_pair(line, position, true)
                                   : read_two((push.source_at + line.source) / 2u + position);
#if SEAMED
                } else if (SOURCE_SEAM != 0u) {
                    uint reach = span * SOURCE_STEP;
                    point = read_beside_seam(line, position, r * reach, (r + 1u) * reach);
#endif
                } else {
                    point = read_point(line, position, masked);
                }
#if ANY_END
                if (SOURCE_WINDOWED) point *= weights(line, position, per_point == 2u);
#endif
                if (SOURCE_CHIRP) point = times(point, chirp(position));
                if (SOURCE_TWIDDLED) {
                    point = times(point, pass_twiddle(line, task.butterfly, r, span));
                }
                if (masked && wanted >= end) point = complex(0);
            }
            held[round * stage.radix + r] = point;
        }
    }
}

void load(Stage stage) {
    if (source_format() == FORMAT_PAIRS && is_set(SOURCE_PAIRED)) {
        load_points(stage, true);
    } else {
        load_points(stage, false);
    }
}
