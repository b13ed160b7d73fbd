#define Part float
#define Parts vec2
#define Loaded vec2
#define Stored float
#include "labelled.glsl"
