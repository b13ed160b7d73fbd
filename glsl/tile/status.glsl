// How the tiles of one dispatch pass results on: each has an entry that later tiles poll.
// The includer defines Result, NUMBER_WORDS, WIDE and identity, as for lanes.glsl.
#ifndef STATUS_GLSL
#define STATUS_GLSL

// The polls that an invocation repeats for its tile before the workgroup stops waiting.
layout(constant_id = 21) const uint SPIN = 1024;
// For tests: tiles whose index is a multiple of this publish nothing.
layout(constant_id = 22) const uint WITHHOLD_EVERY = 0;

// The tile counter, then an entry per tile. Each word has 16 bits of the value under its own copy
// of the state, so relaxed atomics are enough: an entry is whole when its states agree.
layout(binding = 4) coherent buffer Status { uint status[]; };
const uint ENTRY_WORDS = 2u * NUMBER_WORDS;
const uint MISSING = 0u, TOTAL = 1u, PREFIX = 2u, NOT_POLLED = 3u;

shared uint taken_tile;

// Workgroups need not start in order. Taken this way, every earlier tile has started.
uint take_tile() {
    if (gl_LocalInvocationIndex == 0u) {
        taken_tile = atomicAdd(status[0], 1u);
    }
    barrier();
    return taken_tile;
}

void store_entry(uint tile, uint state, Result value) {
    uint word = gl_LocalInvocationIndex;
    if (word < ENTRY_WORDS) {
        uint bits = (word < 2u ? value.x : value.y) >> (word % 2u * 16u) & 0xFFFFu;
        atomicStore(status[(tile + 1u) * ENTRY_WORDS + word], state << 16 | bits,
                    gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
    }
}

// For a workgroup's own tile.
void publish(uint tile, uint state, Result value) {
    if (WITHHOLD_EVERY == 0u || tile % max(WITHHOLD_EVERY, 1u) != 0u) {
        store_entry(tile, state, value);
    }
}

uint poll(uint tile, out Result value) {
    uvec4 words = uvec4(0u);
    UNROLLED_FOR(word, ENTRY_WORDS) {
        words[word] = atomicLoad(status[(tile + 1u) * ENTRY_WORDS + word],
                                 gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
    }
    uvec4 states = words >> 16;
    bool whole = states.x == states.y && (!WIDE || states.xy == states.zw);
    value = whole && states.x != MISSING ? words.xz & 0xFFFFu | words.yw << 16 : identity();
    return whole ? states.x : MISSING;
}

// Polls until the entry is there, or this invocation has used up its `spins`.
uint wait_for(uint tile, out Result value, inout uint spins) {
    // Not a do-while: SwiftShader loses what a lane computed in the last round of one, if another
    // lane goes on. It keeps what a loop carries from round to round.
    uint state = poll(tile, value);
    while (state == MISSING && spins++ < SPIN) {
        state = poll(tile, value);
    }
    return state;
}

#endif
