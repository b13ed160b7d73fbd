// The lengths of the rows, which cut up the extent's values. A whole input is one row.

// The weights of each value, where a pass takes them one by one as terms. It then sees that many
// times the values and the bins: weight `j` of a value in bin `b` belongs to bin `b * WIDTH + j`.
layout(constant_id = 29) const uint WIDTH = 1;

// All lengths below count terms.
uint all_terms() {
    return extent_len() * WIDTH;
}

uint first_of_row(uint row) {
    return row * push.extent.row_len * WIDTH;
}

uint longest_row(uint len) {
    return min(len, push.extent.row_len * WIDTH);
}

// The most that any row can have.
uint capacity_of_row() {
    return longest_row(push.extent.capacity * WIDTH);
}

uint len_of_row(uint row, uint len) {
    return longest_row(len - min(first_of_row(row), len));
}
