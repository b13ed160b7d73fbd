// Reads and writes one number of a line, however its side holds it. `push.source_at` and
// `push.target_at` count reals, unless an operator has that side.
#define ANY_HALVES (ANY_END && !DOUBLE)

#if ANY_HALVES
layout(binding = 0) readonly buffer SourceWords { uint source_words[]; };
layout(binding = 1) buffer TargetWords { uint target_words[]; };

#include "narrow.glsl"
#endif

// The reals 2 * at and 2 * at + 1 of the binding.
complex read_two(uint at) {
#if ANY_HALVES
    if (SOURCE_HELD == AS_HALVES) {
        uint word = source_words[at];
        return uintBitsToFloat(uvec2(widened(word, 0u), widened(word, 1u)));
    }
#endif
    return source_points[at];
}

void write_two(uint at, complex point) {
#if ANY_HALVES
    if (TARGET_HELD == AS_HALVES) {
        target_words[at] = narrowed(point.x) | narrowed(point.y) << 16u;
        return;
    }
#endif
    target_points[at] = point;
}

real read_real(Line line, uint position) {
#if LOADED_PARTS == 1
    if (SOURCE_HELD == BY_OPERATOR) return load_by_operator(line, position);
#endif
    uint at = push.source_at + line.source + position * SOURCE_STRIDE;
#if ANY_HALVES
    if (SOURCE_HELD == AS_HALVES) return uintBitsToFloat(widened(source_words[at / 2u], at));
#endif
    return source[at];
}

void write_real(Line line, uint position, real value) {
    uint index = position - TARGET_FIRST;
#if STORED_PARTS == 1
    if (TARGET_HELD == BY_OPERATOR) {
        store_by_operator(line, index, value);
        return;
    }
#endif
    uint at = push.target_at + line.target + index * TARGET_STRIDE;
#if ANY_HALVES
    if (TARGET_HELD == AS_HALVES) {
        write_narrowed(at, value);
        return;
    }
#endif
    target[at] = value;
}

// A complex point that does not lie beyond a seam.
complex read_near(Line line, uint position) {
#if LOADED_PARTS == 2
    if (SOURCE_HELD == BY_OPERATOR) return load_by_operator(line, position);
#endif
    return read_two(push.source_at / 2u + line.source + position * SOURCE_STRIDE);
}

void write_near(Line line, uint position, complex point) {
    uint index = position - TARGET_FIRST;
#if STORED_PARTS == 2
    if (TARGET_HELD == BY_OPERATOR) {
        store_by_operator(line, index, point);
        return;
    }
#endif
    write_two(push.target_at / 2u + line.target + index * TARGET_STRIDE, point);
}
