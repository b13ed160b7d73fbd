// Loads the first stage's points from the input of a cosine or sine transform. Follows `trig.glsl`.
// As in `load.glsl`, a masked load reads a valid neighbour and drops it.

real read_element(Line line, uint index) {
    real value;
#if LOADED_PARTS == 2
    if (SOURCE_HELD == BY_OPERATOR) {
        complex both = load_by_operator(line, index);
        value = line.part == 0u ? both.x : both.y;
    } else
#endif
    value = read_real(line, index);
#if ANY_END
    if (SOURCE_WINDOWED) value *= weights(line, index, false).x;
#endif
    return value;
}

// The position is below SOURCE_END.
real read_sample(Line line, Position position) {
    if (is_odd_type_4()) {
        // Since 8 and n are coprime, a rotation by a quarter modulo n and a sign replace the twiddles.
        uint quarter = ((TRIG_LENGTH % 4u == 3u ? 1u : 3u) * TRIG_LENGTH + 1u) / 4u;
        position = anywhere(position.at - quarter + (position.at < quarter ? TRIG_LENGTH : 0u));
    }
    uint type_1_index = SINE ? max(position.at, 1u) - 1u : position.at;
    real value = read_element(line, TRIG_TYPE == 1u ? type_1_index : element_of_sample(position));
    if (TRIG_TYPE != 1u) {
        bool negated = is_falling(position) && SINE != is_odd_type_4();
        return negated != (is_odd_type_4() && position.at % 2u != 0u) ? -value : value;
    } else if (SINE) {
        return is_at(position, 0u) ? real(0) : value;
    } else {
        // The two ends have no mirror image, so they count once where the others count twice.
        bool is_end = is_at(position, 0u) || is_at(position, TRIG_LENGTH - 1u);
        return is_end ? value * (ORTHOGONAL ? HALF_SQRT2 : real(0.5)) : value;
    }
}

complex read_two_samples(Line line, Position point, bool masked) {
    Position odd = sample_of_point(point, 1u);
    bool is_padding = masked && odd.at >= SOURCE_END;
    if (is_padding) odd.at = SOURCE_END - 1u;
    real second = read_sample(line, odd);
    return complex(read_sample(line, sample_of_point(point, 0u)), is_padding ? real(0) : second);
}

complex read_two_elements(Line line, uvec2 pair) {
    if (TRIG_TYPE == 3u) pair = uvec2(reversed_for_sine(pair.x), reversed_for_sine(pair.y));
    complex point = complex(read_element(line, pair.x), read_element(line, pair.y));
    return TRIG_TYPE == 4u && SINE ? conjugate(point) : point;
}

// Point 0 of a type 3, which has only one element.
complex first_point(real element) {
    return complex(ORTHOGONAL ? element * SQRT2 : element, 0);
}

// Point k, from its pair of elements. With `may_be_first`, k can be 0.
complex read_turned_pair(Line line, uint k, bool may_be_first) {
    bool is_single = TRIG_TYPE == 3u && may_be_first && k == 0u;
    complex point = read_two_elements(line, is_single ? uvec2(0u) : pair_of_point(k));
    return times(is_single ? first_point(point.x) : point, pair_twiddle(k));
}

// Turns the points k and REAL_LENGTH / 2 - k of a half spectrum into those of the half-length
// transform, as `read_tangled` does for one.
void tangle(inout complex low, inout complex high, uint k) {
    complex even = low + conjugate(high), odd = times_i(times(low - conjugate(high), real_twiddle(k)));
    low = even + odd;
    high = conjugate(even - odd);
}

complex read_trig_point(Line line, Position position, bool masked) {
    uint format = source_format();
    complex point;
    if (format == FORMAT_REAL) {
        point = complex(read_sample(line, position), 0);
    } else if (format == FORMAT_PAIRS) {
        point = read_two_samples(line, position, masked);
    } else if (format == FORMAT_TANGLED) {
        point = read_turned_pair(line, position.at, position.from == 0u);
        complex opposite_point = read_turned_pair(line, REAL_LENGTH / 2u - position.at, false);
        tangle(point, opposite_point, position.at);
    } else {
        bool is_image = format == FORMAT_MIRRORED && 2u * position.at > REAL_LENGTH;
        uint k = is_image ? REAL_LENGTH - position.at : position.at;
        point = read_turned_pair(line, k, position.from == 0u);
        if (is_image) point = conjugate(point);
        bool has_image = !is_at(position, 0u) && !(REAL_LENGTH % 2u == 0u && is_at(position, REAL_LENGTH / 2u));
        if (format == FORMAT_DOUBLED && has_image) point += point;
    }
    return point;
}

void load_trig_points(Stage stage) {
    uint per_point = source_format() == FORMAT_PAIRS ? 2u : 1u;
    uint end = (SOURCE_END + per_point - 1u) / per_point, reach = stage.butterflies * SOURCE_STEP;
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        Task task = task_of(stage, round);
        Line line = locate(task);
        uint start = source_position(line, task.butterfly);
        [[unroll]] for (uint r = 0u; r < stage.radix; r++) {
            uint from = r * reach, to = from + reach, wanted = start + from;
            complex point = complex(0);
            if (from < end) {
                bool masked = to * per_point > SOURCE_END;
                uint position = masked ? min(wanted, end - 1u) : wanted;
                point = read_trig_point(line, Position(position, from, to), masked);
                if (SOURCE_CHIRP) point = times(point, chirp(position));
                if (masked && wanted >= end) point = complex(0);
            }
            held[round * stage.radix + r] = point;
        }
    }
}
