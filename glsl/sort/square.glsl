// Enumeration sort sees its keys as a square, row by row. The cells past the last key count as
// greater than all, so they never move and need not exist.

// The least side whose square holds `len`. Vulkan's sqrt may be off in its last places.
uint side_of(uint len) {
    uint side = uint(sqrt(float(len)));
    side += uint(side * side < len);
    side += uint(side * side < len);
    return max(side, 1u);
}
