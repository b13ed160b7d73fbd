// One tile of a scan with a custom operator. Each invocation holds ROWS neighbouring elements.

#define VKP_NAME invocations_before
#define VKP_TYPE Result
#define VKP_IDENTITY identity()
#define VKP_COMBINE combine
#include "vkprim/scan.glsl"

layout(binding = 1) writeonly buffer Target { Result target[]; };

// An odd distance between invocations avoids bank conflicts.
const uint PITCH = ROWS | 1u;
shared Result staged[STAGED ? WORKGROUP * PITCH : 1u];

Result held[ROWS];
Result before_invocation;

uint index_of(uint tile, uint row) {
    return tile * TILE + gl_LocalInvocationIndex * ROWS + row;
}

void load_tile(uint tile, uint len) {
    UNROLLED_FOR(row, ROWS) {
        held[row] = identity();
        if (index_of(tile, row) < len) {
            held[row] = load_at(index_of(tile, row));
        }
    }
}

// Gives the tile's total.
Result scan_tile() {
    Result sum = identity();
    UNROLLED_FOR(row, ROWS) {
        sum = combine(sum, held[row]);
    }
    Result total;
    before_invocation = invocations_before(sum, total);
    return total;
}

void store_tile(uint tile, uint len, Result before_tile) {
    Result sum = combine(before_tile, before_invocation);
    UNROLLED_FOR(row, ROWS) {
        Result next = combine(sum, held[row]);
        Result result = EXCLUSIVE ? sum : next;
        if (STAGED) {
            staged[gl_LocalInvocationIndex * PITCH + row] = result;
        } else if (index_of(tile, row) < len) {
            target[push.arrays.target_at + index_of(tile, row)] = result;
        }
        sum = next;
    }
    if (STAGED) {
        barrier();
        UNROLLED_FOR(row, ROWS) {
            uint at = row * WORKGROUP + gl_LocalInvocationIndex;
            if (tile * TILE + at < len) {
                target[push.arrays.target_at + tile * TILE + at] = staged[at / ROWS * PITCH + at % ROWS];
            }
        }
    }
}
