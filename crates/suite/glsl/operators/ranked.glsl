// A 64-bit key from all that an operator can reach: the element, its index, another buffer, and the
// last of many parameters. It has no `keep`.
#define Element float
#define Key uvec2
#define Extra uint

struct Params {
    uvec4 factors[16];
};

Key key(Element element, uint index, Params params) {
    return Key(vkp_extra(index) * params.factors[15].w, uint(element));
}
