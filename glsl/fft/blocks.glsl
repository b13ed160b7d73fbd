// Overlap-save: a convolution in blocks of LENGTH points, each of which goes there and back.
//
// The first OVERLAP results of a block have wrapped round, and are dropped. So blocks start
// LENGTH - OVERLAP apart. The kernel of a real convolution is real, so one complex line takes two
// successive blocks, as its real and its imaginary parts. A line's low digit counts them.

// In a variant for blocks alone, this lets the build drop the other loads and stores.
bool in_blocks() {
#ifdef VKP_CUSTOM
    return IN_BLOCKS;
#else
    return true;
#endif
}

// From the block in a line's real parts to that in its imaginary parts.
uint second_block() {
    return source_format() == FORMAT_REAL ? LENGTH - OVERLAP : 0u;
}

// The position of a line's first point. One before the signal's start wraps round to past its end.
uint block_start(Line line) {
    return source_position(line, 0u) + TARGET_FIRST - OVERLAP;
}

// With `masked`, the point may lie outside the signal.
complex read_block_point(Line line, uint position, bool masked) {
    uvec2 wanted = uvec2(position, position + second_block());
    uvec2 at = masked ? min(wanted, SOURCE_END - 1u) : wanted;
    complex point = source_format() == FORMAT_REAL
        ? complex(read_real(line, at.x), read_real(line, at.y))
        : read_near(line, at.x);
    return masked ? mix(complex(0), point, lessThan(wanted, uvec2(SOURCE_END))) : point;
}

void read_block_butterfly(Stage stage, uint round, Line line, uint start, bool masked) {
    [[unroll]] for (uint r = 0u; r < stage.radix; r++) {
        held[round * stage.radix + r] = read_block_point(line, start + r * stage.butterflies, masked);
    }
}

void load_blocks(Stage stage) {
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        Task task = task_of(stage, round);
        Line line = locate(task);
        uint start = block_start(line);
        // All but a signal's first and last blocks lie within it, and need no masks.
        if (start < SOURCE_END && start + LENGTH + second_block() <= SOURCE_END) {
            read_block_butterfly(stage, round, line, start + task.butterfly, false);
        } else {
            read_block_butterfly(stage, round, line, start + task.butterfly, true);
        }
    }
}

// With `masked`, the point may lie past the last result.
void write_block_point(Line line, uint position, complex point, bool masked) {
    uint second = position + second_block();
    if (target_format() == FORMAT_REAL) {
        if (!masked || position < TARGET_END) write_real(line, position, point.x);
        if (!masked || second < TARGET_END) write_real(line, second, point.y);
    } else if (!masked || position < TARGET_END) {
        write_near(line, position, point);
    }
}

void write_block_butterfly(Stage stage, uint round, Task task, Line line, bool masked) {
    [[unroll]] for (uint r = 0u; r < stage.radix; r++) {
        uint from = r * stage.butterflies, index = from + task.butterfly;
        // Two of these tests are constants, which leaves the third for one r at most.
        if (from + stage.butterflies > OVERLAP && (from >= OVERLAP || index >= OVERLAP)) {
            complex point = finish(held[round * stage.radix + r]);
            write_block_point(line, block_start(line) + index, point, masked);
        }
    }
}

void store_blocks(Stage stage) {
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        Task task = task_of(stage, round);
        Line line = locate(task);
        if (line.exists) {
            if (line.low + 1u < LOW_COUNT) {
                write_block_butterfly(stage, round, task, line, false);
            } else {
                write_block_butterfly(stage, round, task, line, true);
            }
        }
    }
}
