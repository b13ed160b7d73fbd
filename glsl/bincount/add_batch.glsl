// How one invocation adds a run. Needs `uvec2 load_term(uint index, uint end)`.

// The loads that an invocation keeps in flight.
const uint BATCH = 8u;

uvec2 add_batch(uvec2 sum, uint first, uint end, bool hardware) {
    uvec2 batch[BATCH];
    bool tame = hardware && may_start_from(sum);
    UNROLLED_FOR(i, BATCH) {
        batch[i] = load_term(first + i, end);
    }
    UNROLLED_FOR(i, BATCH) {
        tame = tame && is_tame(batch[i]);
    }
    if (tame) {
        UNROLLED_FOR(i, BATCH) {
            sum = add_numbers(sum, batch[i]);
        }
        return without_negative_zero(sum);
    }
    [[dont_unroll]] for (uint index = first; index < min(first + BATCH, end); ++index) {
        sum = add_one(sum, batch[0], hardware);
        // Shifted rather than indexed, so that the batch stays in registers.
        UNROLLED_FOR(i, BATCH - 1u) {
            batch[i] = batch[i + 1u];
        }
    }
    return sum;
}
