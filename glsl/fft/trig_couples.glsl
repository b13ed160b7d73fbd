// Cosine and sine transforms whose real transform runs at half its length: the load of a type 3, and
// the store of types 1 and 2. Follows `trig_load.glsl` and `trig_store.glsl`.

// A transform of m points then works on the opposite points k and m - k together. A task of this stage
// holds radix / 2 such couples, for k = butterfly + r * butterflies. Point 0 is its own opposite, and
// so is the middle one of an even m, so those two make up the first couple.
Stage stage_of_couples(uint word, uint done) {
    Stage stage = unpack_stage(word, done, 0u);
    stage.butterflies = (REAL_LENGTH / 2u + 1u) / 2u / (stage.radix / 2u);
    return stage;
}

bool has_middle_point() {
    return REAL_LENGTH % 4u == 0u;
}

// The other point of couple r of a task.
uint partner(uint k, uint r) {
    return r == 0u && k == 0u ? REAL_LENGTH / 4u : REAL_LENGTH / 2u - k;
}

// The two points of a couple of a type 3 come from the same four elements.
void read_couple(Line line, uint k, uint r, out complex low, out complex high) {
    // The two ends of the half spectrum have an element each, and together give point 0.
    bool is_first = r == 0u && k == 0u;
    complex elements = read_two_elements(line, is_first ? uvec2(0u, LENGTH) : pair_of_point(k));
    // Without a middle point, the first couple reads a valid neighbour and drops it.
    complex other = read_turned_pair(line, partner(k, r), LENGTH == 1u);
    low = times(elements, pair_twiddle(k));
    high = other;
    tangle(low, high, k);
    if (is_first) {
        real first = first_point(elements.x).x, last = elements.y * SQRT2;
        low = complex(first + last, first - last);
        high = other + other;
    }
}

// So that each element is loaded once, tasks make couples of points, and an exchange hands those to
// the first stage.
void fetch_couples(Stage stage) {
    Stage couples = stage_of_couples(COUPLE_FETCH, 1u);
    [[unroll]] for (uint round = 0u; round < rounds(couples); round++) {
        Task task = task_of(couples, round);
        Line line = locate(task);
        [[unroll]] for (uint r = 0u; r < couples.radix / 2u; r++) {
            uint k = task.butterfly + r * couples.butterflies, at = round * couples.radix + 2u * r;
            read_couple(line, k, r, held[at], held[at + 1u]);
        }
    }

    // The slots hold each line in order, as after a stage of radix 1.
    Stage in_order = unpack_stage(1u, 1u, 0u);
    [[unroll]] for (uint part = 0u; part < (SPLIT ? 2u : 1u); part++) {
        if (part != 0u) barrier();
        [[unroll]] for (uint round = 0u; round < rounds(couples); round++) {
            Task task = task_of(couples, round);
            uint line_start = task.line * line_pitch(1u, stage);
            if (task.busy) {
                [[unroll]] for (uint r = 0u; r < couples.radix / 2u; r++) {
                    uint k = task.butterfly + r * couples.butterflies, at = round * couples.radix + 2u * r;
                    put(line_start + k, part, held[at]);
                    if (has_middle_point() || r != 0u || k != 0u) {
                        put(line_start + partner(k, r), part, held[at + 1u]);
                    }
                }
            }
        }
        await_slots();
        take_points(in_order, stage, part, false);
    }
}

// Brings the two points of each couple together.
void exchange_couples(Stage from, Stage couples, bool is_first_exchange) {
    [[unroll]] for (uint part = 0u; part < (SPLIT ? 2u : 1u); part++) {
        if (!is_first_exchange || part != 0u) barrier();
        put_results(from, couples, part);
        await_slots();
        [[unroll]] for (uint round = 0u; round < rounds(couples); round++) {
            Task task = task_of(couples, round);
            uint line_start = task.line * line_pitch(LENGTH, couples);
            [[unroll]] for (uint r = 0u; r < couples.radix / 2u; r++) {
                uint k = task.butterfly + r * couples.butterflies, at = round * couples.radix + 2u * r;
                take(line_start + k, part, false, held[at]);
                take(line_start + partner(k, r), part, false, held[at + 1u]);
            }
        }
    }
}

// Turns a couple of points into the two pairs of elements that it gives. The first couple gives those
// of the half spectrum's two ends as its first pair, and then the middle point's.
void untangle_couple(uint k, uint r, inout complex low, inout complex high) {
    low = unchirp(low, k);
    high = unchirp(high, partner(k, r));
    complex even, odd;
    untangle(low, high, k, even, odd);
    bool is_first = r == 0u && k == 0u;
    complex ends = complex(low.x + low.y, low.x - low.y);
    // A type 2's twiddles are 1 at the first end, and an eighth of a turn at the last.
    real end_weight = ORTHOGONAL ? HALF_SQRT2 : real(1);
    ends *= complex(end_weight, TRIG_TYPE == 2u ? HALF_SQRT2 : end_weight);
    complex pair = turned_pair(finish(even - odd), k, false);
    low = is_first ? finish(ends) : pair;
    high = turned_pair(finish(conjugate(is_first ? high : even + odd)), partner(k, r), false);
}

void write_couple(Line line, uint k, uint r, complex low, complex high) {
    bool is_first = r == 0u && k == 0u;
    uvec2 indices = elements_of_point(k);
    if (is_first) indices.y = elements_of_point(REAL_LENGTH / 2u).x;
    // In a type 1, only a cosine's first couple has two elements here, and a sine's has none.
    if (TRIG_TYPE != 1u || !SINE) write_element(line, indices.x, low.x);
    if (TRIG_TYPE != 1u || SINE != is_first) write_element(line, indices.y, low.y);
    if (has_middle_point() || !is_first) write_turned_pair(line, partner(k, r), high, false);
}

void untangle_couples(Stage couples, uint round) {
    uint butterfly = task_of(couples, round).butterfly;
    [[unroll]] for (uint r = 0u; r < couples.radix / 2u; r++) {
        uint at = round * couples.radix + 2u * r;
        untangle_couple(butterfly + r * couples.butterflies, r, held[at], held[at + 1u]);
    }
}

void write_couples(Stage couples, uint round) {
    Task task = task_of(couples, round);
    Line line = locate(task);
    if (line.exists) {
        [[unroll]] for (uint r = 0u; r < couples.radix / 2u; r++) {
            uint k = task.butterfly + r * couples.butterflies, at = round * couples.radix + 2u * r;
            write_couple(line, k, r, held[at], held[at + 1u]);
        }
    }
}

// For types 1 and 2 at half their length. All rounds load their twiddles together, unless that would
// take too many registers.
void store_couples(Stage from, bool is_first_exchange) {
    Stage couples = stage_of_couples(COUPLE_DELIVERY, LENGTH);
    exchange_couples(from, couples, is_first_exchange);
    // A new index, so that compilers do not keep every round's task from the exchange.
    if (SAVES_REGISTERS) await_slots();
    uint together = SAVES_REGISTERS ? 1u : rounds(couples);
    [[unroll]] for (uint first = 0u; first < rounds(couples); first += together) {
        [[unroll]] for (uint round = 0u; round < together; round++) untangle_couples(couples, first + round);
        [[unroll]] for (uint round = 0u; round < together; round++) write_couples(couples, first + round);
    }
}
