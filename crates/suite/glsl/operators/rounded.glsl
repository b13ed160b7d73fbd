// A summary of floats, whose sums show how they were grouped. It is so large that a leaf of the
// scan's tree holds only one.
#define Element float

struct Result {
    float sum;
    float sum_of_sizes;
    float first;
    float last;
    uint count;
};

Result identity() {
    return Result(0.0, 0.0, 0.0, 0.0, 0u);
}

Result load(Element element, uint index) {
    return Result(element, abs(element), element, element, 1u);
}

Result combine(Result earlier, Result later) {
    precise float sum = earlier.sum + later.sum;
    precise float sum_of_sizes = earlier.sum_of_sizes + later.sum_of_sizes;
    float first = earlier.count != 0u ? earlier.first : later.first;
    float last = later.count != 0u ? later.last : earlier.last;
    return Result(sum, sum_of_sizes, first, last, earlier.count + later.count);
}
