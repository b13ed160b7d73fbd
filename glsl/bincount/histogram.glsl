// Accumulates a workgroup's tiles of one row, by way of its private histogram.
// A step gives amount_of, merge and commit, and may name a BEGIN_STEP; a source gives load_tile.

// Whether an invocation joins neighbouring items of one bin before it touches memory.
layout(constant_id = 5) const bool MERGE = true;

uint slot_of(uint bin) {
    return DIRECT ? bin : (bin * 0x9E3779B1u >> 16) % SLOTS;
}

void clear_slots() {
    for (uint word = gl_LocalInvocationIndex; word < SLOT_WORDS; word += WORKGROUP) {
        slots[word] = word < TAGS ? 0u : ABSENT;
    }
#if COUNTS_IGNORED
    if (gl_LocalInvocationIndex == 0u) {
        workgroup_ignored = 0u;
    }
#endif
    barrier();
}

// Each invocation offers one of its items, from all over the tile. Whichever offer a slot keeps,
// the sums are the same; a hot bin is offered most often.
void claim_slots() {
    uint offer = ABSENT;
    UNROLLED_FOR(item, ITEMS) {
        offer = item == gl_LocalInvocationIndex % ITEMS ? item_bins[item] : offer;
    }
    if (offer < IGNORED) {
        atomicExchange(slots[TAGS + slot_of(offer)], offer);
    }
    barrier();
}

void add_items(uint first_bin) {
    uvec4 amounts[ITEMS];
    UNROLLED_FOR(item, ITEMS) {
        // Any bin will do for an item that has none, and without a branch the loads overlap.
        amounts[item] = amount_of(item, first_bin, item_bins[item] < IGNORED ? item_bins[item] : 0u);
    }
    uvec4 sum = uvec4(0u);
    UNROLLED_FOR(item, ITEMS) {
        uint bin = item_bins[item];
        sum = merge(sum, amounts[item]);
        if (!MERGE || item == ITEMS - 1u || item_bins[min(item + 1u, ITEMS - 1u)] != bin) {
            if (bin < IGNORED) {
                if (DIRECT || slots[min(TAGS + slot_of(bin), SLOT_WORDS - 1u)] == bin) {
                    commit(true, slot_of(bin), sum);
                } else {
                    commit(false, first_bin + bin, sum);
                }
            }
            sum = uvec4(0u);
        }
    }
}

void flush_slots(uint first_bin) {
    for (uint slot = gl_LocalInvocationIndex; slot < SLOTS; slot += WORKGROUP) {
        uvec4 sum = uvec4(0u);
        UNROLLED_FOR(limb, LIMBS) {
            sum[limb] = slots[limb * SLOTS + slot];
        }
        // A slot that no bin claimed holds zero, which commits nothing.
        commit(false, first_bin + (DIRECT ? slot : slots[min(TAGS + slot, SLOT_WORDS - 1u)]), sum);
    }
}

// Takes one tile unless DIRECT. The items' bins count from `first_bin` of the output.
void accumulate(uint row, uint first_bin, uint first_tile, uint end_tile, uint len) {
    uint ignored_here = 0u;
#ifdef BEGIN_STEP
    BEGIN_STEP(first_bin);
#endif
    clear_slots();
    for (uint tile = first_tile; tile < end_tile; ++tile) {
        load_tile(row, tile, len);
        if (!DIRECT) {
            claim_slots();
        }
        add_items(first_bin);
        ignored_here += count_ignored();
    }
#if COUNTS_IGNORED
    if (ignored_here != 0u) {
        atomicAdd(workgroup_ignored, ignored_here);
    }
#endif
    barrier();
    flush_slots(first_bin);
#if COUNTS_IGNORED
    if (gl_LocalInvocationIndex == 0u && workgroup_ignored != 0u) {
        atomicAdd(ignored[push.binning.ignored_at], workgroup_ignored);
    }
#endif
}
