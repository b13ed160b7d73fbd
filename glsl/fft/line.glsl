// Finds a line of the tile in the source, the target and the spectrum.

uint first_line;
uint total_lines;
uint items;

struct Line {
    // A line past the end stands in for the last one, so that it may load; it must not store.
    bool exists;
    uint item;
    uint a;
    uint b;
    uint c;
    uint part;
    uint low;
    uint high;
    // Where it starts in the source and in the target, in their elements.
    uint source;
    uint target;
};

uint digit(uint number, uint period, uint count) {
    // The highest digit needs no remainder.
    return count == 1u ? 0u : period * count == ITEM_LINES ? number / period : number / period % count;
}

Line locate(Task task) {
    uint number = min(first_line + task.line, total_lines - 1u);
    uint within = BATCH_FIRST ? number / items : number % ITEM_LINES;
    Line line = Line(task.busy && first_line + task.line < total_lines,
                     BATCH_FIRST ? number - within * items : number / ITEM_LINES,
                     digit(within, A_PERIOD, A_COUNT), digit(within, B_PERIOD, B_COUNT), 0u, 0u,
                     digit(within, LOW_PERIOD, LOW_COUNT), digit(within, HIGH_PERIOD, HIGH_COUNT),
                     0u, 0u);
    line.source = line.item * SOURCE_DISTANCE + line.a * SOURCE_A + line.b * SOURCE_B;
    line.target = line.item * TARGET_DISTANCE + line.a * TARGET_A + line.b * TARGET_B;
#if FOURTH_AXIS
    line.c = digit(within, C_PERIOD, C_COUNT);
    line.source += line.c * SOURCE_C;
    line.target += line.c * TARGET_C;
#endif
#if TRIG
    line.part = digit(within, PART_PERIOD, PART_COUNT);
    line.source += line.part * SOURCE_PART;
    line.target += line.part * TARGET_PART;
#endif
    return line;
}

uint source_position(Line line, uint point) {
    return point * SOURCE_STEP + line.low * SOURCE_LOW + line.high * SOURCE_HIGH;
}

uint target_position(Line line, uint point) {
    return point * TARGET_STEP + line.low * TARGET_LOW + line.high * TARGET_HIGH;
}

// The twiddle between two passes for point butterfly + r * span of a line. It is the product of
// two small tables' entries, one for the butterfly and one for r; lanes read neighbours in both.
complex pass_twiddle(Line line, uint butterfly, uint r, uint span) {
    uint column = push.tables_at + PASS_TWIDDLES + line.low;
    complex w = tables[column + butterfly * LOW_COUNT];
    return r == 0u ? w : times(w, tables[column + (span + r - 1u) * LOW_COUNT]);
}

complex chirp(uint position) {
    return chirps[push.chirps_at + position];
}

// exp(-2 pi i k / REAL_LENGTH).
complex real_twiddle(uint k) {
    return tables[push.tables_at + REAL_TWIDDLES + k];
}

// The window's factors for the two parts of a point, which are two samples if `of_pair`.
complex weights(Line line, uint position, bool of_pair) {
    uint first = push.window_at + line.a * WINDOW_A + line.b * WINDOW_B + line.c * WINDOW_C
               + position * (of_pair ? 2u : 1u) * WINDOW_STRIDE;
    real weight = window[first];
    return complex(weight, of_pair ? window[first + WINDOW_STRIDE] : weight);
}
