// What the kernels of a segmented reduction learn from the first and last offsets.

struct Work {
    // All of them, and those of one workgroup: at most WORKGROUP.
    uint segments, batch;
    // The elements that the segments cover, within the source.
    uint begin, end;
};
