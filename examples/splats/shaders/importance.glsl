// The most opaque splat first, and among equally opaque ones the largest.
struct Key {
    uint opacity;
    float size;
    uint index;
};

bool less(Key a, Key b) {
    return a.opacity != b.opacity ? a.opacity > b.opacity : a.size > b.size;
}
