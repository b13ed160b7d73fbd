// The distance of each point that is within reach. The parameters are too large for push constants.
#define Element vec2
#define Key float
struct Params { mat4 unused; vec2 from; float reach; };

Key key(Element point, uint index, Params params) { return distance(point, params.from); }

bool keep(Element point, uint index, Params params) { return key(point, index, params) <= params.reach; }
