// Composes the maps x -> scale * x + shift, modulo 2^32. It does not commute.

struct Result {
    uint scale;
    uint shift;
};
#define Element Result

Result identity() {
    return Result(1u, 0u);
}

Result load(Element element, uint index) {
    return element;
}

Result combine(Result first, Result second) {
    return Result(second.scale * first.scale, second.scale * first.shift + second.shift);
}
