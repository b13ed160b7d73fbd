// By layer, and within one back to front. Keys that differ only in their tag tie.
struct Key {
    int layer;
    float depth;
    uint tag;
};

bool less(Key a, Key b) {
    return a.layer != b.layer ? a.layer < b.layer : a.depth > b.depth;
}
