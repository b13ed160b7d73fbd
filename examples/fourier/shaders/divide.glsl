// Divides each mode by its eigenvalue of the Laplacian, as the forward transform stores it.
#define Stored vec2
#define Output vec2
// The eigenvalues along x, and then from `first_of_y` on those along y.
#define Extra float
struct Params { uint first_of_y; };

Output store(Stored mode, uvec3 at, uint item, Params params) {
    float eigenvalue = vkp_extra(at.x) + vkp_extra(params.first_of_y + at.y);
    // Any constant may be added to a solution. This picks the one whose mean is zero.
    return at.xy == uvec2(0) ? vec2(0) : mode / eigenvalue;
}
