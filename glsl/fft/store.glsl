// Stores the last stage's points, with everything that the plan fuses into the store.

// Bluestein's last step. The way back ran as a forward transform of the conjugate.
complex unchirp(complex point, uint position) {
    return TARGET_CHIRP ? times(conjugate(point), chirp(position)) : point;
}

complex finish(complex point) {
    if (TARGET_SCALED) point *= real_from_words(uvec2(SCALE_LOW, SCALE_HIGH));
    return TARGET_CONJUGATED ? conjugate(point) : point;
}

// Point k of a half spectrum, whose two ends are exactly real.
void write_half(Line line, uint k, complex point) {
    write_complex(line, k, complex(point.x, k == 0u || 2u * k == REAL_LENGTH ? real(0) : point.y));
}

// Only the first half of the rows is computed, so a point in the upper half of the spectrum gives
// its image in the lower half. The first and the middle row hold their images themselves.
bool gives_half_spectrum(uint position) {
    uint row = position % REAL_ROWS;
    return 2u * position <= REAL_LENGTH || row != 0u && 2u * row != REAL_ROWS;
}

void write_mirrored(Line line, uint position, complex point) {
    bool upper = 2u * position > REAL_LENGTH;
    if (gives_half_spectrum(position)) {
        write_half(line, upper ? REAL_LENGTH - position : position, upper ? conjugate(point) : point);
    }
}

bool is_kept(uint position) {
    return position - TARGET_FIRST < TARGET_END - TARGET_FIRST;
}

void write_pair(Line line, uint position, complex point, bool masked) {
    uint even = 2u * position;
    if (!masked || is_kept(even)) write_real(line, even, point.x);
    if (!masked || is_kept(even + 1u)) write_real(line, even + 1u, point.y);
}

void write_point(Line line, uint position, complex point) {
    switch (target_format()) {
    case FORMAT_REAL:
        write_real(line, position, point.x);
        break;
    case FORMAT_MIRRORED:
        write_mirrored(line, position, point);
        break;
    default:
        write_complex(line, position, point);
    }
}

// The positions that one value of r covers. TARGET_END counts reals in a target of pairs.
uint reach(Stage stage) {
    return stage.butterflies * TARGET_STEP * (target_format() == FORMAT_PAIRS ? 2u : 1u);
}

// Apart from the writes, since a driver may not move a table read past a store.
void apply_factors(Stage stage, uint round, Task task, Line line) {
    uint last = (TARGET_END - 1u) / (target_format() == FORMAT_PAIRS ? 2u : 1u);
    [[unroll]] for (uint r = 0u; r < stage.radix; r++) {
        if (r * reach(stage) < TARGET_END) {
            uint position = target_position(line, task.butterfly + r * stage.butterflies);
            if ((r + 1u) * reach(stage) > TARGET_END) position = min(position, last);
            complex point = held[round * stage.radix + r];
            if (TARGET_TWIDDLED) {
                point = times(point, pass_twiddle(line, task.butterfly, r, stage.butterflies));
            }
            point = finish(unchirp(point, position));
#if ANY_END
            if (TARGET_WINDOWED) point *= weights(line, position, target_format() == FORMAT_PAIRS);
#endif
            held[round * stage.radix + r] = point;
        }
    }
}

// With `paired`, two reals go in one store.
void write_butterfly(Stage stage, uint round, Task task, Line line, bool paired) {
    uint start = target_position(line, task.butterfly);
    [[unroll]] for (uint r = 0u; r < stage.radix; r++) {
        uint from = r * reach(stage), to = from + reach(stage);
        if (from < TARGET_END && to > TARGET_FIRST) {
            uint position = start + r * stage.butterflies * TARGET_STEP;
            bool masked = from < TARGET_FIRST || to > TARGET_END;
            complex point = held[round * stage.radix + r];
            if (paired && !masked) {
                uint first = (push.target_at + line.target) / 2u - TARGET_FIRST / 2u;
                write_two(first + position, point);
            } else if (paired || target_format() == FORMAT_PAIRS) {
                write_pair(line, position, point, masked);
            } else if (!masked || is_kept(position)) {
                write_point(line, position, point);
            }
        }
    }
}

void store(Stage stage) {
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        Task task = task_of(stage, round);
        Line line = locate(task);
        if (line.exists) {
            apply_factors(stage, round, task, line);
            if (target_format() == FORMAT_PAIRS && is_set(TARGET_PAIRED)) {
                write_butterfly(stage, round, task, line, true);
            } else {
                write_butterfly(stage, round, task, line, false);
            }
        }
    }
}

// The half-length transform of a real signal mixes the spectra of its even and its odd samples. This
// parts them at k, from its points k and REAL_LENGTH / 2 - k.
void untangle(complex a, complex opposite_point, uint k, out complex even, out complex odd) {
    complex b = conjugate(opposite_point);
    even = (a + b) * real(0.5);
    odd = times_i(times(a - b, real_twiddle(k))) * real(0.5);
}

// Stores the half spectrum that those two make. Each butterfly holds two opposite points.
void store_untangled(Stage stage) {
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        Task task = task_of(stage, round);
        Line line = locate(task);
        uint k = task.butterfly;
        complex even, odd;
        untangle(unchirp(held[2u * round], k), unchirp(held[2u * round + 1u], opposite(k)), k, even, odd);
        if (line.exists) {
            write_half(line, k, finish(even - odd));
            if (4u * k != REAL_LENGTH) {
                write_half(line, REAL_LENGTH / 2u - k, finish(conjugate(even + odd)));
            }
        }
    }
}
