// The sum and the least of some particles' scaled masses, with padding in each type.
struct Element { bool live; vec3 position; float mass; };
struct Result { float sum; float least; uint count; };
struct Params { float scale; vec2 unused; };

Result identity() { return Result(0.0, 1e30, 0u); }

Result load(Element particle, uint index, Params params) {
    float mass = params.scale * particle.mass;
    return particle.live ? Result(mass, mass, 1u) : identity();
}

Result combine(Result a, Result b) {
    return Result(a.sum + b.sum, min(a.least, b.least), a.count + b.count);
}
