// What every kernel that merges starts with.
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
#endif
#include "../sort/order.glsl"
#include "job.glsl"

// The elements of a tile.
layout(constant_id = 1) const uint TILE = 2816;

// Where segments overlap, a job can mix two of them, and end before it starts.
uint len_of(Job job) {
    return uint(clamp(int(job.end - job.first), 1, int(TILE)));
}

// The first job of the segment that job number `index` belongs to.
uint leader_of(uint index, Job job) {
    return index - min(index, (job.first - job.begin) / TILE);
}

// The rounds of merging that make one run of a segment's tiles.
uint rounds_of(Job job) {
    return uint(findMSB((job.end - job.begin - 1u) / TILE) + 1);
}

// Defines `uint NAME(uvec2 firsts, uvec2 lens, uint taken)`, the merge path (Odeh and others 2012):
// of the first `taken` elements of the merge of two runs, this many come from the first run, whose
// keys win ties. Whatever the keys are, neither run gives more than it has.
#define DEFINE_CUT(NAME, FIRST_KEY, SECOND_KEY) \
    uint NAME(uvec2 firsts, uvec2 lens, uint taken) { \
        uint least = taken - min(taken, lens.y); \
        uint most = min(taken, lens.x); \
        while (least < most) { \
            uint middle = (least + most) / 2u; \
            Key of_first = FIRST_KEY(firsts.x + middle); \
            bool too_many = goes_before(SECOND_KEY(firsts.y + taken - 1u - middle), of_first); \
            most = too_many ? middle : most; \
            least = too_many ? least : middle + 1u; \
        } \
        return least; \
    }

#define LOADED(keys, at) encode_key(STORED_KEY(keys, at), push.order.encoding)
