// The live particle that is nearest to a plane. Its types need padding of every kind.

// Names that the kernels use too.
#define WORKGROUP 64u
const uint TILE = 1u;
uint sums = WORKGROUP / 64u;

struct Element {
    bool live;
    vec3 position;
};

struct Plane {
    vec3 normal;
    int offsets[2];
};

struct Params {
    bool with_the_dead;
    Plane plane;
};

struct Result {
    float distance;
    uint index;
    uint candidates;
};

Result identity() {
    return Result(1e30, ~0u, 0u);
}

Result load(Element particle, uint index, Params params) {
    float offset = params.plane.offsets[0] - params.plane.offsets[1];
    float distance = abs(dot(particle.position, params.plane.normal) - offset);
    return particle.live || params.with_the_dead ? Result(distance, index, TILE * sums) : identity();
}

Result combine(Result a, Result b) {
    Result nearer = b.distance < a.distance ? b : a;
    return Result(nearer.distance, nearer.index, a.candidates + b.candidates);
}
