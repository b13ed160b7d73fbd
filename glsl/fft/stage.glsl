// The stages of a Stockham transform, and the exchange through shared memory between two of them.
//
// A line of LENGTH = r1 * r2 * ... points takes a stage for each radix. A stage has LENGTH / radix
// butterflies, which are transforms of `radix` points. Butterfly b takes the points b, b + span,
// b + 2 * span and so on, where span = LENGTH / radix. It joins `radix` finished sub-transforms of
// `done` points into a longer one, and its results go `done` apart within that. For 8 = 2 * 4:
//
//     stage   done   butterfly   takes      puts
//     0       1      b = 0..3    b, b + 4   2b, 2b + 1
//     1       2      b = 0..1    b + 2r     b + 2r, for r = 0..3
//
// So the last stage leaves the points in order, with no bit reversal. A tile has LINES lines. Their
// butterflies are dealt out to the invocations in rounds, one to each invocation in each round.
//
// All that describes a stage is a specialization constant, so its divisions, loops and tests fold
// away when the pipeline is compiled.

// This invocation's points: those of its butterfly in round 0, then in round 1, and so on.
complex held[HELD];

// An exchange uses one of these. With SPLIT it moves the real parts and then the imaginary ones,
// which takes half the memory and twice the barriers.
shared complex whole_slots[WHOLE_SLOTS];
shared real split_slots[SPLIT_SLOTS];

// The local index. Every address follows from it, so compilers keep one stage's addresses for a later
// one, and start loads of tables several stages early. That is good until registers run out. To
// stop it, SAVES_REGISTERS adds to the index a 0 that is known only after each exchange's barrier.
uint stage_invocation;
shared uint hidden_zero;

#if ANY_RADIX
#include "butterfly.glsl"
#else
#include "binary_butterfly.glsl"
#endif

struct Stage {
    uint radix;
    // A large butterfly is computed as a grid of smaller ones, with this many rows.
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

// `word` is from `packed` in pipeline.rs.
Stage unpack_stage(uint word, uint done, uint twiddles) {
    uint radix = word & 0xffu;
    uint block_pad = word >> 8 & 0xffu;
    uint line_pad = word >> 16 & 0xffu;
    bool across = (word >> 24 & 1u) != 0u;
    uint rows = word >> 25;
    return Stage(radix, rows, across, block_pad, line_pad, LENGTH / radix, done, twiddles);
}

uint rounds(Stage stage) {
    return (LINES * stage.butterflies + INVOCATIONS - 1u) / INVOCATIONS;
}

// One invocation's butterfly in one round. An idle invocation gets the tile's last butterfly, so
// that it may load without a branch; it must not store.
struct Task {
    uint line;
    uint butterfly;
    // Among all of the tile's butterflies, in the order in which they are dealt out.
    uint number;
    bool busy;
};

Task task_of(Stage stage, uint round) {
    uint tile_butterflies = LINES * stage.butterflies, invocation = stage_invocation;
    uint number = round * INVOCATIONS + invocation;
    // A constant, so that only the last round tests whether an invocation is idle.
    bool round_is_full = (round + 1u) * INVOCATIONS <= tile_butterflies;
    bool busy = round_is_full || number < tile_butterflies;
    number = busy ? number : tile_butterflies - 1u;

    // The number splits into an index that neighbouring invocations step through, and one that they
    // share: the butterfly and the line, or with `across` the other way round.
    uint period = stage.across ? LINES : stage.butterflies;
    // Where the workgroup holds whole periods, the round changes only the shared index. Compilers
    // do not find that out, and would work out the other's addresses and twiddles in each round.
    bool repeats_each_round = round_is_full && INVOCATIONS % period == 0u;
    uint stepping = repeats_each_round ? invocation % period : number % period;
    uint sharing = repeats_each_round ? invocation / period + round * (INVOCATIONS / period)
                                      : number / period;
    uint line = LINES == 1u ? 0u : stage.across ? stepping : sharing;
    return Task(line, stage.across ? sharing : stepping, number, busy);
}

// The point that lies opposite `index` in the half-length transform of a real signal.
uint opposite(uint index) {
    return index == 0u ? 0u : REAL_LENGTH / 2u - index;
}

// With SPLIT, part 0 is the real one and part 1 the imaginary one.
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

// The slots hold each line's finished sub-transforms in turn, with the padding that `to` asks for.
uint line_pitch(uint finished_len, Stage to) {
    return LENGTH + LENGTH / finished_len * to.block_pad + to.line_pad;
}

// The slot of the point that has the butterfly's index. Where the slots follow the tasks, this takes
// no division, and no register for each round.
uint slot_of_task(Stage stage, Task task, uint pitch) {
    bool follows_tasks = !stage.across && pitch == stage.butterflies;
    return follows_tasks ? task.number : task.line * pitch + task.butterfly;
}

// The slots of a butterfly's points are evenly spaced, so it works out only the first.
void put_results(Stage from, Stage to, uint part) {
    uint finished_len = from.done * from.radix, pitch = line_pitch(finished_len, to);
    [[unroll]] for (uint round = 0u; round < rounds(from); round++) {
        Task task = task_of(from, round);
        uint sub_transform = task.butterfly / from.done;
        uint in_line = sub_transform * (finished_len + to.block_pad) + task.butterfly % from.done;
        // Points that were only fetched lie in order, with no padding within a line.
        uint first_slot = finished_len == 1u ? slot_of_task(from, task, pitch)
                                             : task.line * pitch + in_line;
        if (task.busy) {
            [[unroll]] for (uint r = 0u; r < from.radix; r++) {
                put(first_slot + r * from.done, part, held[round * from.radix + r]);
            }
        }
    }
}

// With `mirror`, each butterfly of `to` takes a point and the one opposite it.
void take_points(Stage from, Stage to, uint part, bool mirror) {
    uint finished_len = from.done * from.radix;
    uint span = LENGTH / to.radix;
    // A first stage of radix 1 only fetches points, and leaves out a line's zero padding.
    bool has_padding = from.butterflies * from.radix < LENGTH;
    uint fetched = from.butterflies;
    [[unroll]] for (uint round = 0u; round < rounds(to); round++) {
        Task task = task_of(to, round);
        uint first_slot = slot_of_task(to, task, line_pitch(finished_len, to))
                        + task.butterfly / finished_len * to.block_pad;
        uint slot_step = mirror ? opposite(task.butterfly) - task.butterfly
                                : span + span / finished_len * to.block_pad;
        [[unroll]] for (uint r = 0u; r < to.radix; r++) {
            // These two are constants, which leaves a test at run time for one r at most.
            bool pads_every_butterfly = r * span >= fetched;
            bool pads_some = (r + 1u) * span > fetched;
            bool is_padding = has_padding
                && (pads_every_butterfly || (pads_some && task.butterfly + r * span >= fetched));
            take(first_slot + r * slot_step, part, is_padding, held[round * to.radix + r]);
        }
    }
}

// Between the puts and the takes of an exchange.
void await_slots() {
    barrier();
    if (SAVES_REGISTERS) {
        // The bound lets compilers divide it as cheaply as the plain index.
        stage_invocation = min(gl_LocalInvocationID.x + hidden_zero, INVOCATIONS - 1u);
    }
}

// Moves the results of `from` to the invocations that need them in `to`.
void exchange(Stage from, Stage to, bool is_first_exchange, bool mirror) {
    [[unroll]] for (uint part = 0u; part < (SPLIT ? 2u : 1u); part++) {
        // Others may still be taking points from these slots.
        if (!is_first_exchange || part != 0u) barrier();
        put_results(from, to, part);
        await_slots();
        take_points(from, to, part, mirror);
    }
}

// The butterflies of a first stage, which has no twiddles.
void transform(Stage stage) {
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        butterfly(stage.radix, stage.rows, round * stage.radix);
    }
}

// Before a butterfly, its point r is multiplied by the rth power of its twiddle. A stage's table has
// a row of `done` twiddles for each power from 1 up, so that neighbouring lanes read neighbours.
//
// Bit r of `loads` says that power r is loaded. Each other one is the product of two lower powers.
// With KEEPS_TWIDDLES, an invocation has the same twiddle in every round, and finds its powers once.
void twiddle_and_transform(Stage stage, uint loads) {
    const uint largest_radix = 32u;
    bool keeps_powers = (loads & KEEPS_TWIDDLES) != 0u;
    complex powers[largest_radix];
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        uint first_point = round * stage.radix;
        // After a stage that only fetched, every twiddle is 1.
        if (stage.done != 1u) {
            uint column = stage.twiddles + task_of(stage, round).butterfly % stage.done;
            [[unroll]] for (uint r = 1u; r < stage.radix; r++) {
                if (round == 0u || !keeps_powers) {
                    uint loads_up_to_r = loads & (2u << r) - 1u;
                    uint nearest_loaded = uint(findMSB(loads_up_to_r));
                    powers[r] = nearest_loaded == r
                        ? tables[column + (r - 1u) * stage.done]
                        : times(powers[nearest_loaded], powers[r - nearest_loaded]);
                }
                held[first_point + r] = times(held[first_point + r], powers[r]);
            }
        }
        butterfly(stage.radix, stage.rows, first_point);
    }
}

// Where the next stage's table starts.
uint twiddles_after(Stage stage) {
    return stage.twiddles + (stage.done == 1u ? 0u : (stage.radix - 1u) * stage.done);
}

// Runs the stage that `word` describes, if there is one.
void advance(inout Stage stage, uint word, uint loads, inout bool is_first_exchange) {
    if (word == 0u) return;
    Stage next = unpack_stage(word, stage.done * stage.radix, twiddles_after(stage));
    exchange(stage, next, is_first_exchange, false);
    twiddle_and_transform(next, loads);
    stage = next;
    is_first_exchange = false;
}
