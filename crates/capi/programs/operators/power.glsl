// The scaled power of each frequency.
#define Stored vec2
#define Output float
#define Params float

Output store(Stored number, uvec3 at, uint item, Params gain) { return gain * dot(number, number); }
