// The lengths of the rows. With a `push.row_len`, the given length counts all values, and rows of
// that many cut it up. Without one, it is the length of every row.

uint longest_row(uint len) {
    return push.row_len == 0u ? len : min(len, push.row_len);
}

uint len_of_row(uint row, uint len) {
    return longest_row(len - min(row * push.row_len, len));
}

uint len_of_all_rows(uint len) {
    return push.row_len == 0u ? len * push.rows : len;
}
