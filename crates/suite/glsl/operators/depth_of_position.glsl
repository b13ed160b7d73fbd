// As `depth.glsl`, for just the splats' positions.
struct Position {
    float position[3];
};
#define Element Position
#include "depth.glsl"
