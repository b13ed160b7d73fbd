// What is known so far of a row's k-th key. Encoded, the best keys are the least.
struct Threshold {
    // Its upper bits, and zeros.
    uvec2 prefix;
    // The places of the k that are left for keys with that prefix. At least 1.
    uint left;
};

// A tile's slot holds under one in this many of its keys.
const uint SLOT_SHARE = 8u;
