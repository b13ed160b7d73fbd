// Stockham stages: which butterflies an invocation computes, and the exchange between two stages.
//
// Butterfly b of a line takes the points b + r * span, where span = LENGTH / radix. A tile's
// butterflies are dealt out to the invocations in rounds.

// Round j's points are held[j * radix .. (j + 1) * radix].
complex held[HELD];

shared complex whole_slots[WHOLE_SLOTS];
shared real split_slots[SPLIT_SLOTS];

#if ANY_RADIX
#include "butterfly.glsl"
#else
#include "binary_butterfly.glsl"
#endif

struct Stage {
    uint radix;
    // Of the grid that a butterfly is computed as.
    uint rows;
    // Neighbouring lanes take neighbouring lines, not neighbouring butterflies of one line.
    bool across;
    // Spare slots, in the exchange that leads to this stage, after each finished sub-transform
    // and after each line. The planner chooses them to avoid bank conflicts.
    uint block_pad;
    uint line_pad;
    // Butterflies of one line.
    uint butterflies;
    // The length of the sub-transforms that earlier stages have finished.
    uint done;
    // Where this stage's twiddles start in `tables`.
    uint twiddles;
};

Stage unpack_stage(uint word, uint done, uint twiddles) {
    uint radix = word & 0xffu;
    return Stage(radix, word >> 25, (word >> 24 & 1u) != 0u, word >> 8 & 0xffu, word >> 16 & 0xffu,
                 LENGTH / radix, done, twiddles);
}

uint rounds(Stage stage) {
    return (LINES * stage.butterflies + INVOCATIONS - 1u) / INVOCATIONS;
}

// One invocation's butterfly in one round. An idle invocation gets the tile's last butterfly, so
// that it may load without a branch; it must not store.
struct Task {
    uint line;
    uint butterfly;
    bool busy;
};

Task task_of(Stage stage, uint round) {
    uint total = LINES * stage.butterflies, lane = gl_LocalInvocationID.x;
    uint number = round * INVOCATIONS + lane;
    bool full = (round + 1u) * INVOCATIONS <= total;
    bool busy = full || number < total;
    uint inner = stage.across ? LINES : stage.butterflies;
    number = busy ? number : total - 1u;
    // Spelled out so that rounds visibly share the index that does not change between them.
    bool aligned = full && INVOCATIONS % inner == 0u;
    uint fast = aligned ? lane % inner : number % inner;
    uint slow = aligned ? lane / inner + round * (INVOCATIONS / inner) : number / inner;
    return Task(LINES == 1u ? 0u : stage.across ? fast : slow, stage.across ? slow : fast, busy);
}

// The point that lies opposite `index` in the half-length transform of a real signal.
uint opposite(uint index) {
    return index == 0u ? 0u : REAL_LENGTH / 2u - index;
}

void put(uint slot, uint part, complex point) {
    if (SPLIT) {
        split_slots[slot] = part == 0u ? point.x : point.y;
    } else {
        whole_slots[slot] = point;
    }
}

void take(uint slot, uint part, bool zero, inout complex point) {
    if (SPLIT) {
        real value = zero ? real(0) : split_slots[slot];
        point = part == 0u ? complex(value, point.y) : complex(point.x, value);
    } else {
        point = zero ? complex(0) : whole_slots[slot];
    }
}

// Moves the results of `from` to the invocations that need them in `to`. Both sides' slots are
// linear in r, so each butterfly computes one address. With `mirror`, `to` takes mirror pairs.
void exchange(Stage from, Stage to, bool first, bool mirror) {
    uint block = from.done * from.radix;
    uint pitch = LENGTH + LENGTH / block * to.block_pad + to.line_pad;
    uint span = LENGTH / to.radix;
    bool partial = from.butterflies * from.radix < LENGTH;

    [[unroll]] for (uint part = 0u; part < (SPLIT ? 2u : 1u); part++) {
        if (!first || part != 0u) barrier();
        [[unroll]] for (uint round = 0u; round < rounds(from); round++) {
            Task task = task_of(from, round);
            uint slot = task.line * pitch + task.butterfly / from.done * (block + to.block_pad)
                      + task.butterfly % from.done;
            if (task.busy) {
                [[unroll]] for (uint r = 0u; r < from.radix; r++) {
                    put(slot + r * from.done, part, held[round * from.radix + r]);
                }
            }
        }
        barrier();
        [[unroll]] for (uint round = 0u; round < rounds(to); round++) {
            Task task = task_of(to, round);
            uint slot = task.line * pitch + task.butterfly + task.butterfly / block * to.block_pad;
            uint step = mirror ? opposite(task.butterfly) - task.butterfly
                               : span + span / block * to.block_pad;
            [[unroll]] for (uint r = 0u; r < to.radix; r++) {
                // Zero padding is not fetched, and so was never put.
                bool zero = partial && (r * span >= from.butterflies
                    || (r + 1u) * span > from.butterflies && task.butterfly + r * span >= from.butterflies);
                take(slot + r * step, part, zero, held[round * to.radix + r]);
            }
        }
    }
}

// The butterflies of a first stage, which has no twiddles.
void transform(Stage stage) {
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        butterfly(stage.radix, stage.rows, round * stage.radix);
    }
}

// A stage's table holds radix - 1 rows of `done` twiddles, so that lanes read neighbours. Row r - 1
// has the powers r. One that `loads` leaves out is the last loaded one times a lower power.
void twiddle_and_transform(Stage stage, uint loads) {
    bool keeps = (loads & KEEPS_TWIDDLES) != 0u;
    complex powers[32];
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        uint at = round * stage.radix;
        if (stage.done != 1u) {
            uint column = stage.twiddles + task_of(stage, round).butterfly % stage.done;
            [[unroll]] for (uint r = 1u; r < stage.radix; r++) {
                if (round == 0u || !keeps) {
                    uint loaded = uint(findMSB(loads & (2u << r) - 1u));
                    powers[r] = loaded == r ? tables[column + (r - 1u) * stage.done]
                                            : times(powers[loaded], powers[r - loaded]);
                }
                held[at + r] = times(held[at + r], powers[r]);
            }
        }
        butterfly(stage.radix, stage.rows, at);
    }
}

uint twiddles_after(Stage stage) {
    return stage.twiddles + (stage.done == 1u ? 0u : (stage.radix - 1u) * stage.done);
}

// Runs the stage that `word` describes, if there is one. `first` holds until shared memory is used.
void advance(inout Stage stage, uint word, uint loads, inout bool first) {
    if (word == 0u) return;
    Stage next = unpack_stage(word, stage.done * stage.radix, twiddles_after(stage));
    exchange(stage, next, first, false);
    twiddle_and_transform(next, loads);
    stage = next;
    first = false;
}
