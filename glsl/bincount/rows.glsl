// The lengths of the rows. With a `push.row_len`, the given length counts all values, and rows of
// that many cut it up. Without one, it is the length of every row.

// The weights of each value, where a pass takes them one by one. It then sees that many times the
// values and the bins: weight `j` of a value in bin `b` belongs to bin `b * WIDTH + j`.
layout(constant_id = 29) const uint WIDTH = 1;

uint given_terms() {
    return given_len() * WIDTH;
}

uint longest_row(uint len) {
    return push.row_len == 0u ? len : min(len, push.row_len);
}

// The most that any row can have, for this capacity.
uint room_of_row() {
    return longest_row(push.len * WIDTH);
}

uint len_of_row(uint row, uint len) {
    return longest_row(len - min(row * push.row_len, len));
}

uint len_of_all_rows(uint len) {
    return push.row_len == 0u ? len * push.rows : len;
}
