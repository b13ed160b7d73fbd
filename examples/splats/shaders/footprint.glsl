// The tiles of the screen that a splat touches: from `first` up to, and without, `end`.
struct Footprint {
    uvec2 first;
    uvec2 end;
    float depth;
    uint tiles;
};
