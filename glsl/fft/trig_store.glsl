// Stores the last stage's points in the output of a cosine or sine transform. Follows `trig.glsl`.
// Tables are read before the first write, since a driver may not move a read past a store.

void write_element(Line line, uint index, real value) {
#if ANY_END
    if (TARGET_WINDOWED) value *= weights(line, index, false).x;
#endif
    write_real(line, index, value);
}

void write_sample(Line line, Position position, real value) {
    write_element(line, element_of_sample(position), SINE && is_falling(position) ? -value : value);
}

// The pair of elements that point k gives. With `may_be_end`, k can be an end of a half spectrum.
complex turned_pair(complex point, uint k, bool may_be_end) {
    complex pair = conjugate(TRIG_TYPE == 1u ? point : times(point, pair_twiddle(k)));
    bool is_weighed = TRIG_TYPE == 1u ? !SINE && (k == 0u || k == TRIG_LENGTH - 1u)
                                      : TRIG_TYPE == 2u && k == 0u;
    return ORTHOGONAL && may_be_end && is_weighed ? pair * HALF_SQRT2 : pair;
}

// Where that pair goes. Of a type 1, a cosine takes only the first and a sine only the second.
uvec2 elements_of_point(uint k) {
    uvec2 pair = pair_of_point(k);
    return TRIG_TYPE == 1u ? uvec2(k, k - 1u) : uvec2(reversed_for_sine(pair.x), reversed_for_sine(pair.y));
}

// The ends of a half spectrum are real. So they give one element each, or in a sine's type 1 none.
void write_turned_pair(Line line, uint k, complex pair, bool may_be_end) {
    bool is_end = may_be_end && (k == 0u || 2u * k == REAL_LENGTH);
    uvec2 indices = elements_of_point(k);
    if (TRIG_TYPE != 1u || !SINE) write_element(line, indices.x, pair.x);
    if ((TRIG_TYPE != 1u || SINE) && !is_end) write_element(line, indices.y, pair.y);
}

bool may_be_an_end(Position position) {
    bool is_last = REAL_LENGTH % 2u == 0u && may_be_at(position, REAL_LENGTH / 2u);
    return target_format() == FORMAT_MIRRORED && (may_be_at(position, 0u) || is_last);
}

// Whether it is a long real transform, some of whose points stand in for their mirror images.
bool has_images() {
    return target_format() == FORMAT_MIRRORED && TARGET_END > REAL_LENGTH / 2u + 1u;
}

bool is_image(uint position) {
    return has_images() && 2u * position > REAL_LENGTH;
}

// Of point r of a butterfly.
Position position_in_target(Stage stage, Task task, Line line, uint r) {
    uint reach = stage.butterflies * TARGET_STEP;
    return Position(target_position(line, task.butterfly) + r * reach, r * reach, (r + 1u) * reach);
}

// Where a point is two samples, their number is even.
uint target_points_end() {
    return TARGET_END / (target_format() == FORMAT_PAIRS ? 2u : 1u);
}

// Turns each point that is held into the one or two elements that it gives.
void make_elements(Stage stage) {
    uint end = target_points_end();
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        Task task = task_of(stage, round);
        Line line = locate(task);
        [[unroll]] for (uint r = 0u; r < stage.radix; r++) {
            Position position = position_in_target(stage, task, line, r);
            if (position.from < end) {
                uint at = position.to > end ? min(position.at, end - 1u) : position.at;
                complex point = finish(unchirp(held[round * stage.radix + r], at));
                if (TRIG_TYPE != 3u) {
                    point = turned_pair(is_image(at) ? conjugate(point) : point,
                                        is_image(at) ? REAL_LENGTH - at : at, may_be_an_end(position));
                }
                held[round * stage.radix + r] = point;
            }
        }
    }
}

void write_trig_point(Line line, Position position, complex point) {
    uint format = target_format(), at = position.at;
    if (format == FORMAT_REAL || format == FORMAT_PAIRS) {
        write_sample(line, format == FORMAT_PAIRS ? sample_of_point(position, 0u) : position, point.x);
        if (format == FORMAT_PAIRS) write_sample(line, sample_of_point(position, 1u), point.y);
    } else if (!has_images() || gives_half_spectrum(at)) {
        write_turned_pair(line, is_image(at) ? REAL_LENGTH - at : at, point, may_be_an_end(position));
    }
}

void write_elements(Stage stage) {
    uint end = target_points_end();
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        Task task = task_of(stage, round);
        Line line = locate(task);
        if (line.exists) {
            [[unroll]] for (uint r = 0u; r < stage.radix; r++) {
                Position position = position_in_target(stage, task, line, r);
                if (position.from < end && (position.to <= end || position.at < end)) {
                    write_trig_point(line, position, held[round * stage.radix + r]);
                }
            }
        }
    }
}

// Where an element of a type 3 or 4 lies among the parts of its line's points.
uint place_of_element(uint index) {
    // In a type 4, an even element is a real part, and the one opposite it the imaginary part.
    uint of_cosine = reversed_for_sine(index);
    uint in_type_4 = of_cosine % 2u == 0u ? of_cosine : TRIG_LENGTH - of_cosine;
    return TRIG_TYPE == 3u ? sample_of_element(index) : in_type_4;
}

// Neighbouring points of a type 3 or 4 give elements that lie four or two apart. One more exchange
// lets neighbouring lanes store neighbouring elements. It is never SPLIT.
void deliver_elements(Stage from, bool is_first_exchange) {
    Stage to = unpack_stage(REAL_DELIVERY, LENGTH, 0u);
    to.butterflies = TRIG_LENGTH / to.radix;
    if (!is_first_exchange) barrier();
    put_results(from, to, 0u);
    await_slots();
    [[unroll]] for (uint round = 0u; round < rounds(to); round++) {
        Task task = task_of(to, round);
        Line line = locate(task);
        if (line.exists) {
            uint line_start = task.line * line_pitch(LENGTH, to);
            // Elements that lie a multiple of four apart are the same part of evenly spaced points.
            bool is_regular = to.butterflies % 4u == 0u;
            uint first = place_of_element(task.butterfly);
            uint slot_step = place_of_element(task.butterfly + to.butterflies) / 2u - first / 2u;
            [[unroll]] for (uint r = 0u; r < to.radix; r++) {
                uint index = task.butterfly + r * to.butterflies;
                uint place = is_regular ? first : place_of_element(index);
                complex point = whole_slots[line_start + place / 2u + (is_regular ? r * slot_step : 0u)];
                real value = place % 2u == 0u ? point.x : point.y;
                bool is_odd = (is_regular ? task.butterfly : index) % 2u != 0u;
                write_element(line, index, TRIG_TYPE == 3u && SINE && is_odd ? -value : value);
            }
        }
    }
}

void store_trig_points(Stage stage, bool is_first_exchange) {
    make_elements(stage);
    if (REAL_DELIVERY != 0u) {
        deliver_elements(stage, is_first_exchange);
    } else {
        write_elements(stage);
    }
}
