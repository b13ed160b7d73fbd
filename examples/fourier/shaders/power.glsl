// Stores the power of each frequency, which takes half the room of its complex number.
#define Stored vec2
#define Output float

Output store(Stored point, uvec3 at, uint frame) {
    return dot(point, point);
}
