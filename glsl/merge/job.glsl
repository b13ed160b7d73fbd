// The work of one workgroup: a tile of the output. A segment's tiles are neighbours in the list.
struct Job {
    // Where the tile's elements start and end in each of the two inputs. Equal for nothing to do.
    uvec2 from;
    uvec2 to;
    // The tile's first element, and its segment.
    uint first;
    uint begin;
    uint end;
    // See cuts.comp. Only the `disordered` of a segment's first job counts.
    uint meeting;
    uint disordered;
};

const uint NOBODY = 4294967295u;
