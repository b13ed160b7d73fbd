// Copies the elements of SIZE words that the list of tile/list.glsl names to a stretch of the
// target. An index from push.source_len on gives zeros.

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };

// The loads that an invocation keeps in flight.
const uint BATCH = 4u;

uint fetch(uint word) {
    uint index = LISTED(word / SIZE);
    if (index >= push.source_len) {
        return 0u;
    }
    return source[push.source_at + index * SIZE + word % SIZE];
}

// Entries from number `from` on go to the target from element `first` on.
// An invocation per word, so that accesses coalesce for elements of any size.
void copy_elements(uint first, uint from, uint count) {
    uint words = count * SIZE;
    for (uint word = gl_LocalInvocationIndex; word < words; word += BATCH * WORKGROUP) {
        uint moved[BATCH];
        UNROLLED_FOR(i, BATCH) {
            uint at = word + i * WORKGROUP;
            moved[i] = at < words ? fetch(from * SIZE + at) : 0u;
        }
        UNROLLED_FOR(i, BATCH) {
            if (word + i * WORKGROUP < words) {
                target[push.target_at + first * SIZE + word + i * WORKGROUP] = moved[i];
            }
        }
    }
}
