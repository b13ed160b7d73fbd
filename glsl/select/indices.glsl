// The indices of a gather or a scatter. Each names an element of the other array.
// Follows the push constants `extent`, `order_at` and `named_row_len`, and NAMED_LEN, the length of
// that array.

// Whether an index has two words.
layout(constant_id = 3) const bool WIDE_INDICES = false;
// Whether the indices are in rows, and each counts from the start of the same row of that array.
layout(constant_id = 4) const bool IN_ROWS = false;

layout(binding = 2) readonly buffer Order { uint order[]; };

// No array has an element with this number.
const uint NOWHERE = ~0u;

// The element that index number `which` names. It is NAMED_LEN or more if there is none.
uint named_by(uint which) {
    uint at = push.order_at + (WIDE_INDICES ? 2u * which : which);
    uint index = order[at];
    if (WIDE_INDICES) {
        // A negative index has a high word too.
        index = order[at + 1u] == 0u ? index : NOWHERE;
    }
    if (!IN_ROWS) {
        return index;
    }
    uint row = which / push.extent.row_len, first = row * push.named_row_len;
    bool has_row = row < ceil_div(NAMED_LEN, push.named_row_len);
    return has_row && index < min(push.named_row_len, NAMED_LEN - first) ? first + index : NOWHERE;
}
