// Readies one round of a merge sort: finds what each job's tile takes from its two runs. A segment
// that needs fewer rounds than are recorded waits, and takes part in the last. An invocation for
// each job, which the length counts.
// Reads: source keys. Reads and writes: jobs.
#version 450
#include "common.glsl"
#include "../tile/extent.glsl"

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) buffer Jobs { Job jobs[]; };
layout(push_constant) uniform Push {
    Order order;
    // With this one.
    uint rounds_left;
    Extent extent;
    uint source_keys_at;
} push;
#include "../sort/compare.glsl"

#define SOURCE_KEY(index) LOADED(source_keys, push.source_keys_at + index)
DEFINE_CUT(cut, SOURCE_KEY, SOURCE_KEY)

// With a `less` that is no order, a tile's two cuts can cross, and keys would be lost. Each is left
// at the job's meeting, and whoever comes second checks them. A segment in which any cross is only
// copied from then on.
void meet(uint index, uint leader, uint own, bool starts) {
#ifdef VKP_CUSTOM
    uint other = atomicExchange(jobs[index].meeting, own);
    if (other != NOBODY) {
        atomicExchange(jobs[index].meeting, NOBODY);
        if ((starts ? other - own : own - other) > TILE) {
            atomicOr(jobs[leader].disordered, 1u);
        }
    }
#endif
}

void main() {
    uint index = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (index >= extent_len()) {
        return;
    }
    Job job;
    job.first = jobs[index].first;
    job.begin = jobs[index].begin;
    job.end = jobs[index].end;
    if (rounds_of(job) < push.rounds_left) {
        return;
    }
    uint run = TILE << (rounds_of(job) - push.rounds_left);
    uint first = job.begin + (job.first - job.begin) / (2u * run) * (2u * run);
    uint middle = min(first + run, job.end);
    uvec2 ends = uvec2(middle, min(middle + run, job.end));
    uint a = first + cut(uvec2(first, middle), ends - uvec2(first, middle), job.first - first);
    uvec2 own = uvec2(a, middle + job.first - a);
    jobs[index].from = own;
    if (job.first > first && index > 0u) {
        jobs[index - 1u].to = own;
        meet(index - 1u, leader_of(index, job), a, false);
    }
    if (job.first + TILE < ends.y) {
        meet(index, leader_of(index, job), a, true);
    } else {
        jobs[index].to = ends;
    }
}
