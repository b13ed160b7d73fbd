#define Part double
#define Parts dvec2
#define Loaded double
#define Stored dvec2
#include "labelled.glsl"
