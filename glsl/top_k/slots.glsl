// At first all of a tile's keys are candidates. Once they are few they lie in the tile's slot in
// scratch, in their order, and the input is not read again.
// The includer declares slot_keys and slot_indices.

// A slot holds under one in this many of its tile's keys.
const uint SLOT_SHARE = 8u;
// The last of a slot's indices is their number, or NOT_FEW.
const uint SLOT = TILE / SLOT_SHARE;
const uint NOT_FEW = ~0u;

Candidates candidates_of(uint tile, uint len) {
    Candidates of = all_keys_of(tile, len);
    uint few = push.select.step > 0u ? slot_indices[tile * SLOT + SLOT - 1u] : NOT_FEW;
    of.in_slot = few != NOT_FEW;
    of.len = of.in_slot ? few : of.len;
    return of;
}

Key key_at(Candidates of, uint element) {
    return of.in_slot ? slot_keys[of.tile * SLOT + element] : stored_key(of, element);
}

uint index_at(Candidates of, uint element) {
    return of.in_slot ? slot_indices[of.tile * SLOT + element] : of.first + element;
}
