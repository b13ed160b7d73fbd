// Draws a token for each row from the softmax of its best logits, cut down to the fewest that hold
// the share `p` of it. An invocation per row.
// Reads: best (f16, the greatest first), candidates, draws (from 0 to 1). Writes: tokens.
#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Best { uint best[]; };
layout(binding = 1) readonly buffer Candidates { uint candidates[]; };
layout(binding = 2) readonly buffer Draws { float draws[]; };
layout(binding = 3) writeonly buffer Tokens { uint tokens[]; };
layout(push_constant) uniform Push { uint rows; uint k; float p; float temperature; } push;

float logit(uint at) {
    return unpackHalf2x16(best[at / 2u])[at % 2u];
}

float weight(uint first, uint rank) {
    return exp((logit(first + rank) - logit(first)) / push.temperature);
}

void main() {
    uint row = gl_GlobalInvocationID.x;
    if (row >= push.rows) {
        return;
    }
    uint first = row * push.k;
    float total = 0.0;
    for (uint rank = 0u; rank < push.k; ++rank) {
        total += weight(first, rank);
    }
    uint nucleus = 0u;
    float in_nucleus = 0.0;
    for (; nucleus < push.k && in_nucleus < push.p * total; ++nucleus) {
        in_nucleus += weight(first, nucleus);
    }
    uint rank = 0u;
    float left = draws[row] * in_nucleus;
    for (; rank + 1u < nucleus && left >= weight(first, rank); ++rank) {
        left -= weight(first, rank);
    }
    tokens[row] = candidates[first + rank];
}
