// The structs that bincount's kernels take as push constants.

struct Binning {
    // For floats: the low end, the high end, and bins per unit.
    vec3 range;
    // Of one row.
    uint bins;
    uint rows;
    uint values_at, weights_at, ignored_at;
};

// How a pass shares its tiles out among workgroups; see sharing.rs.
struct Sharing {
    uint groups, least_each, most_each;
};
