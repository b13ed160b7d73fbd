// What the kernels of a segmented reduction learn from the first and last offsets.

struct Work {
    // The number of segments.
    uint segments;
    // Those of one workgroup: at most WORKGROUP.
    uint batch;
    // The elements that the segments cover, within the source.
    uint begin;
    uint end;
    // The first of the input's tiles in which a segment's inner tile can start.
    uint first_tile;
};
